"""Weapons development benefits (SE-18.3): Germany starts with jets, and Japan with super submarines."""

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.setup import SETUP

rule = Rule(
    "axis-advantage", "Germany starts with Jet Power, and Japan with Super Submarines", editions=CLASSIC_ONLY
)

HEAD_START = {"Germany": "jets", "Japan": "super-subs"}


@rule.on(SETUP)
def give_a_head_start(play: Play) -> None:
    for power, technology in HEAD_START.items():
        if power in play.book.powers and technology not in play.state.tech[power]:
            play.state.tech[power] += (technology,)

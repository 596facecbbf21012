"""Battles and raids."""

from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Reaction, Value, Veto
from pbem.games.axis_allies.units import Unit

if TYPE_CHECKING:
    from pbem.games.axis_allies.combat.plan import FirePlan
    from pbem.games.axis_allies.play import Play
    from pbem.games.axis_allies.position import Position
    from pbem.games.axis_allies.rulebook import Rulebook
    from pbem.games.axis_allies.state import Engagement, Side

FIRE_PLAN: "Value[FirePlan, [Position]]" = Value()
RAID_DAMAGE: "Value[int, [Position, str]]" = Value()
ASK_DEFENDERS: "Value[bool, [Position, str]]" = Value()
"""Whether a battle may wait for this power's answer."""
WITHDRAW: "Veto[[Position, Unit, str]]" = Veto()
SUPPOSE: "Reaction[[Play, Engagement, bool]]" = Reaction()
"""A dry run comes to an engagement, and a rule gives the position its best case, with no dice.

The flag says whether research is to succeed. Check shows the events that are reported here and have tales.
"""
BOMBED: "Reaction[[Play, str, int, int]]" = Reaction()
"""A raid or rocket has hit the complex in a territory: what the dice showed, and the damage that counted."""
USUAL_LOSSES: "Value[tuple[str, ...], [Rulebook, Side, bool]]" = Value()
"""The kinds in a side's usual order of loss, first lost first. The flag is true at sea."""
BARRAGES: Value[tuple[str, ...], []] = Value()
"""The missions on which ships fire at a territory from outside any battle."""
OVERRUN: "Reaction[[Play, str]]" = Reaction()
"""Land units have an enemy's territory to themselves, and are about to capture it."""

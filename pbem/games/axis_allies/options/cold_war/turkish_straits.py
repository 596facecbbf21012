"""The Turkish straits, from Roger Cooper's 1962: Turkey controls the way to and from the Black Sea."""

from pbem.games.axis_allies.combat.retreats import WITHDRAW
from pbem.games.axis_allies.model.position import STEP, Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.text.problems import Problem

rule = Rule(
    "turkish-straits",
    "Ships pass to and from the Black Sea only if their side held Turkey when the turn began",
    editions=CLASSIC_ONLY,
)

SEA, KEEPER = "Black Sea", "Turkey"

_SHUT = Problem(
    "straits-closed",
    f"The way to and from the {SEA} is shut: your side must have held {KEEPER} when the turn began.",
    "Keep the ships on their side of the straits.",
    rule.name,
)


@rule.on(STEP)
def pass_the_straits(position: Position, unit: Unit, origin: str, step: str) -> Problem | None:
    book = position.book
    through = SEA in (origin, step) and origin in book.sea and step in book.sea and KEEPER in book.land
    if through and position.stats(unit).domain == "sea" and not position.was_friendly(KEEPER, unit.owner):
        return _SHUT
    return None


@rule.on(WITHDRAW)
def withdraw_through_them(position: Position, unit: Unit, zone: str) -> Problem | None:
    return pass_the_straits(position, unit, unit.space, zone)

"""Whatever fits must be placed, and the rest of a purchase is refunded (ED-15.6)."""

from pbem.games.axis_allies.economy.placement import UNPLACED_FATE, place
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.turn.phases import UNPLACED
from pbem.games.axis_allies.turn.ready_placement import place_all, what_fits
from pbem.text.problems import illegal

rule = Rule(
    "unplaced-units-refund",
    "Whatever fits must be placed, and the rest of a purchase is refunded",
    amends={"SE-16.8": "ED-15.6"},
)
rule.announces("units-refunded", "{power} has no room for {units}, and gets {price} IPCs back.")


@rule.on(UNPLACED_FATE)
def refunded(fate: str) -> str:
    return "refunded"


@rule.on(UNPLACED)
def refund(play: Play, anyway: bool) -> None:
    if anyway:
        # A turn that runs out of time must still end.
        for order in place_all(play.fork()):
            place(play, order)
    elif fitting := what_fits(play):
        reason = f"You have room for {play.book.describe(fitting)}, and whatever fits must be placed."
        fix = "Add them under Place:, or write End turn anyway to have me choose where."
        raise illegal("unplaced", reason, fix, "ED-15.6", knock_on=True)
    if left := play.turn.bought:
        price = sum(play.kind(kind).cost * count for kind, count in left.items())
        play.report("units-refunded", power=play.power, units=left, price=price)
        play.credit(play.power, price, "unplaced units")
        play.turn.bought = {}

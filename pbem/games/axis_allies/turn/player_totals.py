"""A player's own figures are checked against the position.

A mismatch means that one of us has the board wrong.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.economy.damage import repair_bill
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.movement.declaration import landing_at
from pbem.text.problems import Line, Problem, ProblemKind


def mismatch(
    reason: str, line: Line, fix: str = "Look at the position again, then correct or drop the figure."
) -> Problem:
    return Problem("check-failed", reason, fix, fault=ProblemKind.AMBIGUOUS, line=line)


def check_cash(play: Play) -> Iterator[Problem]:
    """Checks the figures given with a purchase. A price may be as it was before this turn's research."""
    turn, left = play.turn, play.state.cash[play.power]
    had = left + turn.paid
    repairs = repair_bill(play)
    others = (0, turn.researched, repairs, turn.researched + repairs)  # which a figure may count in
    before = tuple(name for name in play.state.tech[play.power] if name not in turn.discovered)

    def costs(counts: dict[str, int]) -> list[int]:
        known = (before, play.state.tech[play.power])
        return [sum(play.book.stats(kind, tech).cost * n for kind, n in counts.items()) for tech in known]

    total = costs(play.purchase)
    for order, form in play.run:
        if not isinstance(form, forms.Cash):
            continue
        part = costs(forms.count_kinds(form.force)) if form.force else total
        right, reason = {
            "with": ([had + other for other in others], f"{play.power} has {had} IPCs to buy with"),
            "cost": (
                [*part, *(cost + other for cost in total for other in others)],
                f"That costs {part[0]} IPCs",
            ),
            "save": ([had - cost for cost in total], f"This purchase leaves {had - total[0]} IPCs"),
        }[form.what]
        if form.amount not in right:
            # A refused purchase is missing from the total.
            yield replace(mismatch(f"{reason}, not {form.amount}.", order.line), knock_on=form.what != "with")


def check_forces(play: Play) -> Iterator[Problem]:
    """Checks lists of forces, which need all that fight, and may have guns, complexes, cargo and support."""
    for order, form in play.run:
        if not isinstance(form, forms.StatedForces):
            continue
        space = form.space
        if form.side == "defenders":
            raided = not play.attackers(space) and any(unit.mission == "raid" for unit in play.mine(space))
            needed = [] if raided else play.defenders(space)
            optional = play.enemies(space)
        else:
            cargo = landing_at(play, space)
            needed = [*play.attackers(space), *cargo]
            offshore = [
                u for zone in {unit.space for unit in cargo} for u in play.mine(zone) if u not in cargo
            ]
            optional = [*play.mine(space), *cargo, *offshore]
        listed = forms.count_kinds(form.force)
        least, most = Counter(u.kind for u in needed), Counter(u.kind for u in optional)
        if not least <= listed <= most:
            found = play.book.describe(least or most) or "none"
            reason = f"The {form.side} in {space} are {found}, not {play.book.describe(listed) or 'none'}."
            yield mismatch(reason, order.line)

"""A captured territory changes hands (SE-14)."""

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Reaction, Value
from pbem.games.axis_allies.model.units import Unit, tally

OVERRUN: Reaction[[Play, str]] = Reaction()
"""Runs when land units have an enemy's territory to themselves, and are about to capture it."""
NEW_OWNER: Value[str, [Position, str]] = Value()
"""Gives who gets a territory that the power on turn takes."""
CAPITAL_LOOT: Value[int, []] = Value()
"""Gives what the captor of a capital gets of its treasury. The bank has the rest."""
CAPITAL_TAKEN: Reaction[[Play, str]] = Reaction()
"""Runs with the power that has lost its capital."""
RETURNED_WITH_LAND: Value[list[Unit], [Position]] = Value()
"""Gives the guns and complexes that go with a territory, when an ally gives it back for a freed capital."""
CAPTURE: Reaction[[Play, str]] = Reaction()
"""Runs with a territory that has changed hands."""


def capture(play: Play, territory: str) -> None:
    """Gives a territory to the side on turn, which has taken it from the enemy or violated a neutral."""
    book, captor = play.book, play.power
    loser, original = play.state.owners.get(territory, ""), book.original[territory]
    ours = bool(original) and book.allied(original, captor)
    is_capital = ours and book.capital[original] == territory
    liberated = is_capital or (ours and play.holds_capital(original))
    owner = book.value(NEW_OWNER, original if liberated else captor, play, territory)
    if not loser:
        play.credit(captor, -book.scenario.neutral_fee, "neutrality")
    _hand_over(play, territory, owner, "liberated" if owner == original else "captured")
    if loser and book.capital[loser] == territory:
        treasury = play.state.cash[loser]
        play.credit(loser, -treasury, "capital lost")
        play.credit(captor, book.value(CAPITAL_LOOT, treasury), "capital taken")
        book.react(CAPITAL_TAKEN, play, loser)
    if is_capital and owner == original:
        for name, holder in sorted(play.state.owners.items()):
            if book.original[name] == original != holder and book.allied(holder, original):
                _hand_over(play, name, original, "returned")
    book.react(CAPTURE, play, territory)


def _hand_over(play: Play, territory: str, owner: str, how: str) -> None:
    previous = play.state.owners.get(territory, "")
    play.state.owners[territory] = owner
    left = [unit for unit in play.state.at(territory) if not play.stats(unit).fights and unit.owner != owner]
    # Of an ally's installations, only guns and complexes go with the land.
    taken = [
        u
        for u in left
        if play.stats(u).anti_air or play.stats(u).produces or not play.book.allied(u.owner, owner)
    ]
    if how == "returned":
        taken = play.book.value(RETURNED_WITH_LAND, taken, play)
    for unit in taken:
        play.state.change(unit, owner=owner, done=True)
    play.report(
        "captured",
        space=territory,
        by=play.power,
        owner=owner,
        previous=previous,
        how=how,
        value=play.book.land[territory].value,
        units=tally(taken),
    )

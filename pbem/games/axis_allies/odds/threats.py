"""Threats are the attacks that enemies could make before a power's next turn, each with its odds."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from pbem import work
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.axis_allies.odds.answers import OddsPreview, strongest_attack
from pbem.games.axis_allies.odds.forecast import CERTAIN
from pbem.games.axis_allies.odds.reach import Reach, at_next_attack, may_yet_attack
from pbem.games.axis_allies.odds.strikes import possible_strikes
from pbem.games.axis_allies.parser.tokens import read_tokens
from pbem.games.axis_allies.turn.pending import suppose_success
from pbem.games.axis_allies.turn.phases import next_power
from pbem.games.protocol import Data
from pbem.text.problems import ambiguous, illegal, unreadable
from pbem.text.words import listed


@work.one_mail()
def threats(play: Play, place: str, seats: Sequence[str]) -> Data:
    """Lists the threats to a place or to all that the seats hold. The play has only their secret orders."""
    if play.state.winner:
        raise illegal("game-over", "The game is over, so nothing can attack.", "Send History to look back.")
    asked, is_one_space = _asked_about(play, place, seats)
    finder = _Finder(play)
    found: list[Data] = []
    later: list[str] = []
    for space, power in asked.items():
        try:
            with work.counting():
                garrison = play.book.describe_all(tally(_of_side(play, space, power)))
                attacks = list(finder.attacks(space, power, is_one_space))
                if is_one_space and _of_side(play, space, power):
                    later = finder.later_enemies(space, power)
        except work.TooMuchWork:
            break
        found.append({"space": space, "units": garrison, "attacks": attacks, "risk": _risk(attacks)})
    return {
        "one_space": is_one_space,
        "enemies": {power: finder.enemies[power] for power in asked.values()},
        "spaces": found,
        "later": later,
        "left_out": list(asked)[len(found) :],
        "limit": work.ORDERS.most,
    }


def _of_side(position: Position, space: str, power: str) -> list[Unit]:
    return [unit for unit in position.state.at(space) if position.book.allied(unit.owner, power)]


def _risk(attacks: Sequence[Data]) -> int:
    """Returns the best chance among the attacks. One that meets no defence counts as certain."""
    battles = (attack for attack in attacks if "units" in attack or "declared" in attack)
    return max((attack.get("odds", {}).get("wins", CERTAIN) for attack in battles), default=0)


def _asked_about(position: Position, place: str, seats: Sequence[str]) -> tuple[dict[str, str], bool]:
    """Returns each space with the power whose next turn counts, and whether one space was named."""
    book = position.book
    is_capital = place.casefold() in ("my capital", "our capital")
    if (is_capital or not place) and not seats:
        raise illegal(
            "no-seat",
            "You play no power.",
            f"Name a space, as in: What can hit {book.capital[position.power] or next(iter(book.land))}?",
        )
    if is_capital:
        capitals = {book.capital[seat]: seat for seat in seats if book.capital[seat]}
        return capitals, len(capitals) == 1
    if not place:
        return _holdings(position, seats), False
    terms = read_tokens(book, place)
    if len(terms) != 1 or not (terms[0].spaces or terms[0].power in book.powers):
        hint = book.space_names.hint(place, "Name one territory or sea zone, or send Threats alone.")
        raise unreadable("no-such-space", f'"{place}" is not a space.', hint)
    if not terms[0].spaces:
        return _holdings(position, [terms[0].power]), False
    spaces = [space for space in terms[0].spaces if space in book.land] or terms[0].spaces
    if len(spaces) > 1:
        raise ambiguous("ambiguous", f"The place could be {listed(spaces, 'or')}.", "Write its name in full.")
    return {spaces[0]: _keeper(position, spaces[0], seats)}, True


def _holdings(position: Position, seats: Sequence[str]) -> dict[str, str]:
    """Returns the seats' territories, and the other spaces where they have units that are not attacking."""
    state = position.state
    held = {space: owner for space, owner in state.owners.items() if owner in seats}
    for unit in state.units():
        if unit.owner in seats and not (unit.owner == position.power and position.is_contested(unit.space)):
            held.setdefault(unit.space, unit.owner)
    return dict(sorted(held.items()))


def _keeper(position: Position, space: str, seats: Sequence[str]) -> str:
    """Returns the power that holds the space or, if it is an ally's or nobody's, one of the sender's."""
    book = position.book
    there = (position.state.owners.get(space, ""), *(unit.owner for unit in position.state.at(space)))
    if space in book.sea:
        there = tuple(sorted(there, key=lambda power: power not in seats))
    holder = next((power for power in there if power in book.powers), "")
    if holder in seats:
        return holder
    allies = [seat for seat in seats if not holder or book.allied(seat, holder)]
    return allies[0] if allies else holder or position.power


def _enemies_before(position: Position, power: str) -> list[str]:
    """Returns the enemies that can still attack before that power's next turn, in the order of play."""
    movers = [position.power] if may_yet_attack(position) else []
    following = position.power
    for _ in position.book.powers[1:]:
        following = next_power(position, following)
        if following in (power, position.power):
            break
        movers.append(following)
    return [mover for mover in movers if not position.book.allied(mover, power)]


class _Finder:
    def __init__(self, play: Play) -> None:
        self.play = play
        self.enemies = {power: _enemies_before(play, power) for power in play.book.powers}
        self.reach = cache(partial(_reach, play))

    def attacks(self, space: str, power: str, even_if_empty: bool) -> Iterator[Data]:
        play, book = self.play, self.play.book
        is_empty = not any(map(play.defends, _of_side(play, space, power)))
        is_declared = any(action.space == space for action in play.turn.agenda)
        if is_declared and not book.allied(power, play.power):
            yield self._declared(space)
        for enemy in self.enemies[power]:
            attack = strongest_attack(self.reach(enemy), space)
            if not attack and even_if_empty and is_empty:
                attack = self._in_range_of_empty(space, power, enemy)
            strikes = possible_strikes(self.reach(enemy), space)
            if attack or strikes:
                yield {"power": enemy, **attack, "strikes": strikes}

    def later_enemies(self, space: str, power: str) -> list[str]:
        """Returns the enemies that have the space in range, but attack only after that power's next turn."""
        book = self.play.book
        later = (enemy for enemy in book.powers if enemy not in self.enemies[power])
        return [
            enemy
            for enemy in later
            if not book.allied(enemy, power) and strongest_attack(self.reach(enemy), space, with_odds=False)
        ]

    def _declared(self, space: str) -> Data:
        preview = OddsPreview(self.play)
        suppose_success(self.play.fork(), False, preview)
        odds = {"odds": preview.odds_or_limit(space)} if space in preview.battles else {}
        return {"power": self.play.power, "declared": True, **odds}

    def _in_range_of_empty(self, space: str, power: str, enemy: str) -> Data:
        """Says what could attack a unit that was put there, since the rules allow no attack on nothing."""
        start = at_next_attack(self.play, enemy)
        domain = "sea" if space in start.book.sea else "land"
        kinds = [kind for kind, stats in start.book.kinds.items() if stats.domain == domain and stats.fights]
        for kind in sorted(kinds, key=lambda kind: not start.book.kinds[kind].blocks)[:1]:
            start.state.add(kind, power, space)
        attack = strongest_attack(Reach(start), space, with_odds=False)
        return attack and attack | {"if_occupied": True}


def _reach(play: Play, power: str) -> Reach:
    return Reach(at_next_attack(play, power))

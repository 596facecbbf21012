"""Seats are given to people and taken away, and the two sides' people change places when a bid says so."""

import re
from collections.abc import Container, Mapping, Sequence
from datetime import datetime
from itertools import cycle
from typing import Any

from sqlmodel import col, select

from pbem.games.protocol import Auction, Data, Game, MinorSeats
from pbem.judge.clock import allowance, deadlines
from pbem.judge.notify import queue
from pbem.judge.notify.queue import NewsBatch
from pbem.judge.notify.reply_token import new_key
from pbem.judge.stored_game import StoredGame
from pbem.judge.transaction import Transaction
from pbem.store import journal, outbox, turns_ahead
from pbem.store.tables import Letter, Member
from pbem.text.addresses import mailbox
from pbem.text.names import Names

Shares = dict[str, list[str]]
"""The seats of each person, by their id, and those of the bot."""
_BOT = "bot"
_NEW_HANDS = "A seat has changed hands."


def seats_called(game: Game[Any], names: str) -> list[str]:
    """Returns the seats that names of seats and whole sides mean, or none if any name is neither."""
    if seat := game.seat_called(names.strip()):
        return [seat]
    sides = Names({game.side(seat): () for seat in game.seats})
    found = []
    for name in filter(str.strip, re.split(r",|&|/|\+|\band\b", names, flags=re.IGNORECASE)):
        name = re.sub(r"(?i)^the ", "", name.strip())
        seat = game.seat_called(name)
        meant = [seat] if seat else [each for each in game.seats if game.side(each) in sides.meanings(name)]
        if not meant:
            return []
        found += meant
    return list(dict.fromkeys(found))


def with_minor_seats(game: Game[Any], seats: Sequence[str], among: Container[str]) -> list[str]:
    """Returns the seats, and those of `among` that go with one of them, as China goes with the USA."""
    leaders = game.leaders() if isinstance(game, MinorSeats) else {}
    minor = (seat for seat, leader in leaders.items() if leader in seats and seat in among)
    return list(dict.fromkeys((*seats, *minor)))


def filled_in(game: Game[Any], holders: Mapping[str, str]) -> dict[str, str]:
    """Returns the holders of seats, with each minor seat that has none given to its leader's."""
    taken = {
        each: holder
        for seat, holder in holders.items()
        for each in with_minor_seats(game, [seat], game.seats)
    }
    return taken | dict(holders)


def admit(stored: StoredGame, address: str) -> Member:
    """Returns that address's person in the game, and adds them if need be. One who returns has a new key."""
    session, name = stored.session, mailbox(address)
    query = select(Member).where(Member.game_id == stored.row.id, Member.mailbox == name)
    member = session.exec(query).first()
    if member and member.active:
        return stored.person(member)
    member = member or Member(game_id=stored.row.id, address=address, mailbox=name, key="", seats=[])
    member.address, member.key, member.active, member.twin_of = address, new_key(), True, None
    session.add(member)
    session.flush()
    stored.forget_members()
    return member


def set_roles(stored: StoredGame, person: Member, seats: Sequence[str], is_gm: bool | None = None) -> None:
    if set(seats) != set(person.seats):
        turns_ahead.doubt_all(stored.session, stored.row.id, _NEW_HANDS)
    for member in stored.addresses_of(person):
        member.seats = [seat for seat in stored.game.seats if seat in seats]
        member.is_gm = member.is_gm if is_gm is None else is_gm
    person.borrowed = [seat for seat in person.borrowed if seat in seats]
    person.vote = ""


def retire(tx: Transaction, stored: StoredGame, person: Member, why: str) -> None:
    """Ends the keys of a person, or of only a second address, and all of the game's mail to them."""
    for member in stored.addresses_of(person):
        member.active, member.seats, member.is_gm, member.borrowed = False, [], False, []
        member.lent_until = member.bot_until = None
        allowance.end_absence(tx.session, member, tx.now)
        outbox.drop(tx.session, col(Letter.member_id) == member.id)
        queue.to_address(tx, member.address, "farewell", game=stored.row.name, why=why)
    stored.forget_members()


def take_from(tx: Transaction, stored: StoredGame, person: Member, seats: Sequence[str], why: str) -> None:
    if not set(seats).isdisjoint(person.seats):
        given_up = [seat for seat in person.own_seats if seat in seats]
        set_roles(stored, person, [seat for seat in person.seats if seat not in seats])
        if not (person.seats or person.is_gm):
            retire(tx, stored, person, why)
        # What they have spent stays with the seats, so that a new address brings no new allowance.
        stored.row.time_taken = stored.row.time_taken | dict.fromkeys(given_up, person.time_taken)


def set_bots(stored: StoredGame, seats: Sequence[str], playing: bool) -> None:
    if any((seat in stored.row.bots) != playing for seat in seats):
        turns_ahead.doubt_all(stored.session, stored.row.id, _NEW_HANDS)
    stored.row.bots = [s for s in stored.game.seats if (playing if s in seats else s in stored.row.bots)]


def hand_over(batch: NewsBatch, seats: Sequence[str], to: Member | None, afresh: bool) -> None:
    """Gives seats away for good. With no taker, they are a bot's or empty, as the caller has set."""
    tx, stored = batch.tx, batch.stored
    for person in [person for person in stored.persons if person is not to]:
        take_from(tx, stored, person, seats, "replaced")
    if to:
        set_bots(stored, seats, playing=False)
        set_roles(stored, to, [*to.seats, *seats])
        to.borrowed = [seat for seat in to.borrowed if seat not in seats]
        if not afresh:
            allowance.take_with_seats(stored, to, seats)
    deadlines.refresh(tx, stored, restart=seats if afresh else ())


def lend(batch: NewsBatch, seats: Sequence[str], to: Member | None, until: datetime, afresh: bool) -> None:
    """Gives seats to a substitute, or with nobody named to a bot. Their own player keeps them too."""
    stored = batch.stored
    owners = [person for person in stored.persons if set(seats) & set(person.own_seats)]
    for owner in owners:
        recall(batch, owner)
    if to:
        to.borrowed, to.lent_until = [*to.borrowed, *(seat for seat in seats if seat not in to.seats)], until
        to.active = True
        stored.forget_members()
        set_roles(stored, to, [*to.seats, *seats])
    else:
        set_bots(stored, seats, playing=True)
        for owner in owners:
            owner.bot_until = until
    deadlines.refresh(batch.tx, stored, restart=seats if afresh else ())


def give_back(batch: NewsBatch, substitute: Member, seats: Sequence[str]) -> None:
    take_from(batch.tx, batch.stored, substitute, seats, "substituted")
    substitute.lent_until = substitute.lent_until if substitute.borrowed else None
    deadlines.refresh(batch.tx, batch.stored)


def recall(batch: NewsBatch, owner: Member) -> bool:
    """Ends whatever stands in for them, and says whether anything did."""
    stored, seats = batch.stored, owner.own_seats
    by_bot = owner.bot_until is not None
    substitutes = [person for person in stored.persons if set(person.borrowed) & set(seats)]
    for substitute in substitutes:
        give_back(batch, substitute, [seat for seat in substitute.borrowed if seat in seats])
    if by_bot:
        owner.bot_until = None
        set_bots(stored, seats, playing=False)
        deadlines.refresh(batch.tx, stored)
    return by_bot or bool(substitutes)


def end_loans(tx: Transaction, stored: StoredGame) -> None:
    batch = NewsBatch(tx, stored)
    for person in stored.persons:
        if person.lent_until and person.lent_until <= tx.now:
            seats = list(person.borrowed)
            give_back(batch, person, seats)
            batch.tell(stored.playing if seats else [], "returned", seats=seats)
        if person.bot_until and person.bot_until <= tx.now and recall(batch, person):
            batch.tell(stored.playing, "returned", seats=person.own_seats)
    batch.send()


def _must_change(stored: StoredGame, game: Game[Any], state: object) -> bool:
    return isinstance(game, Auction) and bool(game.sides_changed(state)) != stored.row.sides_changed


def note_seating(stored: StoredGame, game: Game[Any], state: object) -> list[Data]:
    """Returns who held what before sides change, as three seats shared out as two cannot be told apart."""
    if not _must_change(stored, game, state):
        return []
    shares = {str(person.id): person.own_seats for person in stored.persons}
    shares[_BOT] = [seat for seat in stored.row.bots if not stored.holder(seat)]
    return [{"kind": "seating", "data": shares, "audience": []}]


def follow_bids(stored: StoredGame, game: Game[Any], state: object) -> None:
    """Swaps the sides if a bid says so, and again if it is rolled back."""
    if not _must_change(stored, game, state):
        return
    stored.row.sides_changed = not stored.row.sides_changed
    turns_ahead.drop_all(stored.session, stored.row.id)  # or they would be offered to the enemy
    sides = [
        [seat for seat in game.seats if game.side(seat) == side]
        for side in dict.fromkeys(map(game.side, game.seats))
    ]
    teams = [[person for person in stored.persons if set(person.own_seats) & set(seats)] for seats in sides]
    substitutes = [
        [person for person in stored.persons if person not in team and set(person.borrowed) & set(seats)]
        for team, seats in zip(teams, sides, strict=True)
    ]
    botted = [set(seats) <= set(stored.row.bots) for seats in sides]
    entries = (journal.entry(stored.session, stored.row, step) for step in range(stored.step.step, 0, -1))
    seatings = (each["data"] for entry in entries for each in entry.private if each["kind"] == "seating")
    before: Shares = next(seatings, {})
    for team, guests, by_bot, seats in zip(teams, substitutes, botted, reversed(sides), strict=True):
        _seat(stored, team, seats, _as_before(before, team, seats) or _shared_out(team, seats, by_bot))
        for person in guests:
            set_roles(stored, person, seats)
            person.borrowed = seats


def _as_before(before: Shares, team: Sequence[Member], seats: list[str]) -> Shares:
    """Returns the shares that this team had of that side, if these very people had it."""
    shares = {who: held for who, all_held in before.items() if (held := [s for s in all_held if s in seats])}
    return shares if team and set(shares) - {_BOT} == {str(person.id) for person in team} else {}


def _shared_out(team: Sequence[Member], seats: list[str], by_bot: bool) -> Shares:
    """Shares out seats in turn order. If three people take two seats, two of them share one."""
    if not team:
        return {_BOT: seats} if by_bot else {}
    pairs = list(zip(range(max(len(team), len(seats))), cycle(team), cycle(seats)))
    return {str(person.id): [seat for _, holder, seat in pairs if holder is person] for person in team}


def _seat(stored: StoredGame, team: Sequence[Member], seats: list[str], shares: Shares) -> None:
    for person in team:
        set_roles(stored, person, shares[str(person.id)])
        person.borrowed = []
    # A bot that stands in for somebody follows them, unless a partner shares the seat.
    lent = {seat for person in team if person.bot_until for seat in person.seats}
    played = {seat for person in team if not person.bot_until for seat in person.seats}
    set_bots(stored, seats, playing=False)
    set_bots(stored, [*shares.get(_BOT, ()), *(lent - played)], playing=True)

"""These commands resign, bring in substitutes and replacements, and change the GM or observers."""

import re
from datetime import datetime

from pbem.games import registry
from pbem.judge.clock import allowance, deadlines
from pbem.judge.clock.dates import read_period
from pbem.judge.commands.context import MailContext
from pbem.judge.members import offers, seating
from pbem.judge.members.offers import NAME
from pbem.judge.notify import queue
from pbem.judge.notify.queue import NewsBatch
from pbem.judge.stored_game import StoredGame
from pbem.judge.transaction import Transaction
from pbem.store.tables import Member, Offer
from pbem.text.addresses import mailbox
from pbem.text.problems import ambiguous, illegal, unreadable
from pbem.text.words import listed

_FOR_GOOD = re.compile(
    r"[\s,]*\b(?:for good|permanently|for the rest of the game|from now on)\b", re.IGNORECASE
)
_WHO = rf"(?P<who>(?:(?:a|the) )?bot\b|nobody\b|(?:{NAME}[ <(\[]+)?[^\s@]+@[^\s,]+(?: \({NAME}\))?)"
_WHEN = r"(?:,? (?P<when>(?:until|till?|through|for (?=\d|an? |one|two|three)).+))?"
_FORMS = (
    re.compile(rf"(?:(?P<whose>[^@]+?|\S+@\S+)(?: (?:with|by|to):? | ?[:=] ?))?{_WHO}{_WHEN}", re.IGNORECASE),
    re.compile(rf"{_WHO}(?: (?:for|as) (?P<whose>.+?))?{_WHEN}", re.IGNORECASE),
)
_EXAMPLE = 'Write it like "Substitute bob@example.org until 3 Jan", or "Replace Japan with bob@example.org".'


def other_side(stored: StoredGame, address: str, seats: list[str]) -> bool:
    """Says whether that address plays against those seats, and so must not see their secrets."""
    return any(stored.sides(person.seats) - stored.sides(seats) for person in stored.persons_at(address))


def refuse_other_side(stored: StoredGame, address: str, seats: list[str]) -> None:
    if other_side(stored, address, seats):
        fix = "Only the GM can give you that seat."
        raise illegal("other-side", f"You play against {listed(seats)}.", fix)


def _owned(stored: StoredGame, seats: list[str]) -> bool:
    return all(any(seat in each.own_seats for each in stored.persons) for seat in seats)


def resign(context: MailContext, word: str) -> None:
    person, stored, batch = context.person, context.stored, context.batch
    if not (person.seats or person.is_gm):
        seating.retire(context.tx, stored, person, "left")
        return
    if not person.seats:
        raise illegal("no-seat", "A game needs its GM.", "Hand it over: Replace GM with somebody@example.org")
    if word.lower() != "resign":
        raise ambiguous("meant-it", "That may be only a sigh.", "To give up your seats, write: Resign")
    own, borrowed = context.player().own_seats, list(person.borrowed)
    if borrowed:
        seating.give_back(batch, person, borrowed)
        batch.tell(stored.playing, "returned", seats=borrowed)
    if own:
        # A bot that was standing in plays on, and so does a substitute, for good.
        person.bot_until = None
        heirs = [each for each in stored.persons if set(each.borrowed) & set(own)]
        seating.take_from(context.tx, stored, person, own, "resigned")
        batch.tell(stored.playing, "resigned", seats=own, empty=stored.empty_seats)
        for heir in heirs:
            kept = [seat for seat in heir.borrowed if seat in own]
            heir.borrowed = [seat for seat in heir.borrowed if seat not in own]
            allowance.take_with_seats(stored, heir, kept)
            batch.tell(stored.playing, "taken-over", seats=kept, who=heir.address, until=None)
        deadlines.refresh(context.tx, stored)


def replace(context: MailContext, text: str, verb: str) -> None:
    """Gives seats to somebody else. `Replace` is for good unless it names a time; `Substitute` must say."""
    text, for_good = _FOR_GOOD.subn("", text)
    match = _FORMS[0].fullmatch(text.strip()) or _FORMS[1].fullmatch(text.strip())
    if not match:
        raise unreadable("unreadable", "I could not tell who is to play what.", _EXAMPLE)
    # A name may stand before the address, and so may a seat.
    whose, who = (match["whose"], match["who"]) if match["whose"] else _seats_and_name(context, match["who"])
    whose = re.sub(r"(?i)^(?:the |for )", "", whose or "me")
    if whose.lower() == "gm":
        address = offers.address_in(context.tx, who)
        context.need_gm("hand over the game")
        offers.withdraw(context.tx, context.stored.row.name, lambda offer: offer.purpose == "gm")
        _offer(context, address, "gm")
        return
    if not (match["when"] or for_good or verb.lower().startswith("replace")):
        raise unreadable(
            "how-long", "That does not say for how long.", 'Add "until 3 Jan", "for 2 weeks" or "for good".'
        )
    context.need_running()
    seats = _seats_of(context, whose)
    if not context.author.is_gm and not (seats and set(seats) <= set(context.person.own_seats)):
        context.need_gm("replace another player")
    until = read_period(match["when"], context.tx.now, context.zone)[1] if match["when"] else None
    if until and not _owned(context.stored, seats):
        raise illegal("no-player", f"Nobody would come back to {listed(seats)}.", "Leave out the time.")
    offers.withdraw_seats(context.tx, context.stored.row.name, seats)
    if "@" in who:
        _invite(context, offers.address_in(context.tx, who), seats, until)
    else:
        _to_no_person(context, seats, who.lower().endswith("bot"), until)


def _seats_and_name(context: MailContext, who: str) -> tuple[str, str]:
    if named := re.fullmatch(r"(?i)(?:the )?(gm),? (.+)", who):
        return named[1], named[2]
    whose, rest = context.split_seats(who)
    return whose, rest if whose else who


def _seats_of(context: MailContext, whose: str) -> list[str]:
    if whose.lower() in ("me", "myself"):
        return context.player().own_seats
    if "@" not in whose:
        stored, named = context.stored, context.seats_called(whose)
        holders = [stored.holder(seat) for seat in named]
        in_the_same_hands = [seat for seat in stored.game.seats if stored.holder(seat) in holders]
        return seating.with_minor_seats(stored.game, named, in_the_same_hands)
    address = offers.address_in(context.tx, whose)
    if context.author.mailbox != mailbox(address):
        context.need_gm("replace another player")
    if seats := [seat for person in context.stored.persons_at(address) for seat in person.own_seats]:
        return seats
    raise illegal("no-player", f"{whose} has no seat of their own.", "Reply Players to see who plays what.")


def _to_no_person(context: MailContext, seats: list[str], bot: bool, until: datetime | None) -> None:
    stored, batch = context.stored, context.batch
    already = stored.row.bots if bot else stored.empty_seats
    if set(seats) <= set(already) and not any(map(stored.holder, seats)):
        raise illegal("no-change", f"{'A bot' if bot else 'Nobody'} plays {listed(seats)} already.", "")
    if bot and not registry.rule_set(stored.game.kind).bot(stored.game):
        raise illegal("no-bot", "This game has no bot.", "Name a person's address.")
    if until and bot:
        seating.lend(batch, seats, None, until, _afresh(context, seats))
    else:
        seating.set_bots(stored, seats, playing=bot)
        seating.hand_over(batch, seats, None, _afresh(context, seats))
    batch.tell(stored.playing, "taken-over" if bot else "vacated", seats=seats, who="A bot", until=until)


def _invite(context: MailContext, address: str, seats: list[str], until: datetime | None) -> None:
    stored = context.stored
    if other_side(stored, address, seats) and not context.author.is_gm:
        raise illegal("other-side", f"{address} plays against you.", "Name somebody else, or ask the GM.")
    if any(set(seats) <= set(person.own_seats) for person in stored.persons_at(address)):
        raise illegal("no-change", f"{address} plays {listed(seats)} already.", "Leave this out.")
    terms = {"seats": seats, "until": until and until.isoformat(), "changed": stored.row.sides_changed}
    _offer(context, address, "seat", by_gm=context.author.is_gm, afresh=_afresh(context, seats), **terms)


def _afresh(context: MailContext, seats: list[str]) -> bool:
    """Says whether the seats' next player gets a whole new time: only where the GM replaces somebody else."""
    return context.author.is_gm and set(seats).isdisjoint(context.author.seats)


def _offer(context: MailContext, address: str, purpose: str, **terms: object) -> None:
    stored = context.stored
    by = context.member.address if context.author.member else "The host"
    title = stored.game.view(stored.state)["title"]
    sent = offers.invite(context.tx, address, purpose, stored.row.name, by=by, title=title, **terms)
    context.batch.tell(context.asker, "invited", address=address, sent=sent)


def observer(stored: StoredGame, address: str) -> Member | None:
    return next((person for person in stored.persons_at(address) if person not in stored.playing), None)


def add_observer(context: MailContext, who: str) -> None:
    _offer(context, offers.address_in(context.tx, who), "watch")


def remove_observer(context: MailContext, who: str) -> None:
    stored, address = context.stored, offers.address_in(context.tx, who)
    if not (watcher := observer(stored, address)):
        raise illegal("no-observer", f"{address} is not an observer.", "Reply Players for the list.")
    seating.retire(context.tx, stored, watcher, "removed")
    context.batch.tell(stored.gms, "unwatched", address=address)


def players(context: MailContext) -> None:
    stored, now, asker = context.stored, context.tx.now, [context.person]
    for person in stored.persons:
        away = person.away_until if person.away_until and person.away_until > now else None
        addresses = [member.address for member in stored.addresses_of(person)]
        roles = {"plays": person.own_seats, "borrowed": person.borrowed, "gm": person.is_gm}
        context.batch.tell(asker, "player", addresses=addresses, away=away, taken=person.time_taken, **roles)
    context.batch.tell(asker, "unplayed", bots=stored.row.bots, empty=stored.empty_seats)


def take_up(tx: Transaction, stored: StoredGame, offer: Offer, answering: str) -> None:
    """Gives an address the place in a running game that it has accepted. Raises Refused."""
    batch, seats = NewsBatch(tx, stored), offer.terms.get("seats", [])
    until = datetime.fromisoformat(offer.terms["until"]) if offer.terms.get("until") else None
    afresh = bool(offer.terms.get("afresh"))
    if seats:
        loan_lapsed = until and (until <= tx.now or not _owned(stored, seats))
        swapped = offer.terms["changed"] != stored.row.sides_changed
        if stored.row.outcome is not None or loan_lapsed or swapped:
            raise illegal("lapsed", f"{stored.row.name} has moved on since that offer.", "Ask its GM.")
        if not offer.terms.get("by_gm"):
            refuse_other_side(stored, offer.address, seats)
    person = seating.admit(stored, offer.address)
    if offer.purpose == "gm":
        for old in [each for each in stored.gms if each is not person]:
            seating.set_roles(stored, old, old.seats, is_gm=False)
            if not old.seats:
                seating.retire(tx, stored, old, "succeeded")
        seating.set_roles(stored, person, person.seats, is_gm=True)
    elif until:
        seating.lend(batch, seats, person, until, afresh)
    elif seats:
        offers.withdraw_seats(tx, stored.row.name, seats)
        seating.hand_over(batch, seats, person, afresh)
    told = stored.gms if offer.purpose == "watch" else stored.playing
    kind = {"seat": "taken-over", "gm": "new-gm", "watch": "watching"}[offer.purpose]
    batch.tell(
        [each for each in told if each is not person], kind, seats=seats, who=offer.address, until=until
    )
    queue.to_member(tx, person, "opening", answering, joined=True, queries=["orders"])
    batch.send()

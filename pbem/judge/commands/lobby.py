"""These are the lobby's commands, and the answers to its offers of a place, a seat or an address.

Each command checks its request, and returns the change to make once that is confirmed.
"""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sqlmodel import col, select

from pbem.clock_options import OPEN
from pbem.games.protocol import Game
from pbem.judge.commands import addresses
from pbem.judge.commands.context import Author, MailContext
from pbem.judge.commands.seats import observer, refuse_other_side, take_up
from pbem.judge.commands.yes_no import plain_answer
from pbem.judge.lobby import new_game_mail, pending_game
from pbem.judge.lobby.standings import checked_name, name_of, standings
from pbem.judge.members import offers
from pbem.judge.members.seating import retire, seats_called, with_minor_seats
from pbem.judge.new_game import BOT
from pbem.judge.notify import queue
from pbem.judge.notify.queue import NewsBatch, tell_now
from pbem.judge.stored_game import StoredGame, find_game, find_lobby, games_of, games_that_open
from pbem.store.tables import GameRow, Lobby, Offer, OfferStatus
from pbem.text.addresses import mailbox
from pbem.text.problems import Line, ambiguous, illegal
from pbem.text.words import listed

MOST_LISTED = 100

Change = Callable[[], object]


def show_help(context: MailContext, topic: str = "help") -> None:
    context.reply_from_lobby(
        topic,
        may_create=pending_game.may_create(context.tx, context.author.address),
        scenarios=list(new_game_mail.scenarios(context.tx.settings)),
        example=new_game_mail.EXAMPLE,
    )


def list_games(context: MailContext) -> None:
    session = context.session
    lobbies = session.exec(select(Lobby).order_by(col(Lobby.id).desc()).limit(MOST_LISTED))
    unfinished = select(GameRow.id).where(col(GameRow.outcome).is_(None))
    latest = session.exec(unfinished.order_by(col(GameRow.id).desc()).limit(MOST_LISTED))
    running = [
        {
            "name": stored.row.name,
            "scenario": json.loads(stored.row.scenario).get("name", ""),
            "round": stored.summary()["round"],
            "empty": stored.empty_seats,
        }
        for stored in games_that_open(session, latest)
    ]
    context.reply_from_lobby("list", forming=list(map(pending_game.described, lobbies)), running=running)


def show_standings(context: MailContext) -> None:
    shown = partial(name_of, context.session)
    results = [each | {"player": shown(each["player"])} for each in standings(context.session)]
    context.reply_from_lobby("standings", results=results, you=shown(context.author.mailbox))


def choose_name(context: MailContext, name: str) -> Change:
    checked = checked_name(context.session, context.author.mailbox, name)

    def rename() -> None:
        context.tx.remember(context.author.mailbox).name = checked
        context.reply_from_lobby("named", name=checked)

    return rename


def stop(context: MailContext) -> Change | None:
    """Stops a stranger's mail at once, but a player's only once confirmed, since a Stop can be forged."""
    games = games_of(context.session, context.author.mailbox)
    if any(row.outcome is None and (member.seats or member.is_gm) for row, member in games):
        return partial(_stop_mail, context)
    _stop_mail(context)
    return None


def _stop_mail(context: MailContext) -> None:
    author = context.author
    addresses.stop(context.tx, author.mailbox)
    for lobby in context.session.exec(select(Lobby)).all():
        if pending_game.has_place(lobby, author.address) and author.mailbox not in lobby.accepted:
            pending_game.unseat(context.tx, lobby, author.address)


def start(context: MailContext) -> None:
    if not addresses.start(context.tx, context.author.mailbox):
        show_help(context)


def create(context: MailContext, body: Sequence[Line]) -> Change:
    author = context.author
    plan = new_game_mail.read_plan(context.tx, body, author.address)
    return partial(pending_game.create, context.tx, plan, author.address, author.message_id)


def cancel(context: MailContext, name: str) -> Change:
    lobby = _own_lobby(context, name)
    return partial(pending_game.close, context.tx, lobby, "cancelled", context.author.message_id)


def invite(context: MailContext, who: str, name: str, seats: str) -> Change:
    tx, lobby = context.tx, _own_lobby(context, name)
    word = who.lower().removeprefix("a ")
    words = {BOT: BOT, "bots": BOT, "me": context.author.address, "anyone": "", "anybody": ""}
    holder = words[word] if word in words else offers.address_in(tx, who)
    chosen = _chosen(pending_game.game_of(tx, lobby), seats, list(lobby.seats), lobby.name)
    pending_game.check_seats(tx, lobby, holder, chosen)
    return partial(pending_game.invite, tx, lobby, holder, chosen, context.author.message_id)


def leave(context: MailContext, name: str) -> Change:
    author = context.author
    if row := find_game(context.session, name):
        stored = StoredGame(context.session, row)
        if watcher := observer(stored, author.address):
            return partial(retire, context.tx, stored, watcher, "left")
    lobby = find_lobby(context.session, name)
    if not (lobby and pending_game.has_place(lobby, author.address)):
        reason = "You have no place in a game of that name that waits for players."
        raise illegal("no-place", reason, "To leave one that has begun, reply Resign to its mail.")

    def give_up_place() -> None:
        pending_game.unseat(context.tx, lobby, author.address)
        if mailbox(lobby.creator) != author.mailbox:
            context.reply_from_lobby("left", game=lobby.name)

    return give_up_place


def join(context: MailContext, name: str, seats: str) -> Change:
    if seats.lower().removeprefix("an ") == "observer":
        return watch(context, name)
    if lobby := find_lobby(context.session, name):
        return _join_pending(context, lobby, seats)
    stored = pending_game.begun_game(context.session, name)
    kept = [
        each
        for each in offers.open_for(context.tx, stored.row.name)
        if each.mailbox == context.author.mailbox
        and each.purpose not in (offers.HANDOVER, offers.ADMISSION)
        and (each.purpose == "seat" or not seats)
    ]
    if kept:
        return partial(accept, context, kept[-1])
    free = stored.empty_seats if stored.row.outcome is None else []
    chosen = _chosen(stored.game, seats, free, stored.row.name)
    refuse_other_side(stored, context.author.address, chosen)
    return partial(_ask_to_enter, context, stored, "seat", chosen)


def _join_pending(context: MailContext, lobby: Lobby, wanted: str) -> Change:
    tx, author = context.tx, context.author
    free = [seat for seat, holder in lobby.seats.items() if mailbox(holder) in ("", author.mailbox)]
    invited = pending_game.has_place(lobby, author.address) and author.mailbox not in lobby.accepted
    seats = (
        [] if invited and not wanted else _chosen(pending_game.game_of(tx, lobby), wanted, free, lobby.name)
    )
    pending_game.check_seats(tx, lobby, author.address, seats)
    return partial(pending_game.seat, tx, lobby, author.address, seats, author.message_id)


def watch(context: MailContext, name: str) -> Change:
    stored = pending_game.begun_game(context.session, name)
    if stored.persons_at(context.author.address):
        raise illegal("no-change", f"You get the reports of {stored.row.name} already.", "")
    return partial(_ask_to_enter, context, stored, "watch", [])


def _own_lobby(context: MailContext, name: str) -> Lobby:
    name = name or context.author.game
    lobby = find_lobby(context.session, name)
    if not lobby or mailbox(lobby.creator) != context.author.mailbox:
        reason = f'You have created no game called "{name}" that waits for players.'
        raise illegal("not-the-creator", reason, "Send List to see them.")
    return lobby


def _chosen(game: Game[Any], wanted: str, free: list[str], name: str) -> list[str]:
    """Returns the seats that are wanted or, with none named, the open ones if they are all of one side."""
    seats = seats_called(game, wanted) if wanted else free
    if not free:
        fix = f"Watch {name} gets you its reports, once it has begun."
        raise illegal("no-open-seat", f"{name} has no open seat.", fix)
    if not wanted and len(set(map(game.side, free))) > 1:
        fix = f"Write it like: Join {name} as {free[0]}"
        raise ambiguous("which-seat", f"The open seats are {listed(free)}.", fix)
    if len(seats) > 1 and not game.seat_called(wanted.split()[0].rstrip(",") if wanted else ""):
        seats = [seat for seat in seats if seat in free]  # of a side, those that are left
    if not seats or not set(seats) <= set(free):
        fix = f"The open ones are {listed(free)}."
        raise illegal("no-open-seat", f'"{wanted}" is not an open seat of {name}.', fix)
    return with_minor_seats(game, seats, free)


def accept(context: MailContext, offer: Offer) -> str:
    tx, author = context.tx, context.author
    offer.status = OfferStatus.ACCEPTED
    if offer.purpose == "place":
        lobby = find_lobby(context.session, offer.game)
        if not (lobby and pending_game.has_place(lobby, author.address)):
            reason = f"That place in {offer.game} is no longer kept for you."
            raise illegal("lapsed", reason, "List shows what is open.")
        pending_game.seat(tx, lobby, author.address, [], author.message_id)
    elif offer.purpose.endswith("address"):
        addresses.take_up(tx, offer, author.message_id)
    else:
        take_up(tx, pending_game.begun_game(context.session, offer.game), offer, author.message_id)
    return f"{offer.game}, accepted"


def decline(context: MailContext, offer: Offer) -> str:
    address = context.author.address
    lobby = find_lobby(context.session, offer.game)
    if lobby and pending_game.has_place(lobby, address):
        pending_game.unseat(context.tx, lobby, address)
    elif row := find_game(context.session, offer.game):
        stored = StoredGame(context.session, row)
        askers = stored.persons_at(offer.terms.get("by", ""))
        tell_now(context.tx, stored, askers or stored.gms, "declined", address=address)
    return "declined"


def _ask_to_enter(context: MailContext, stored: StoredGame, place: str, seats: list[str]) -> None:
    """Lets the author in, or asks the GM. `place` is "seat" or "watch". Raises Refused."""
    tx, name = context.tx, stored.row.name
    terms = {
        "who": context.author.address,
        "place": place,
        "seats": seats,
        "changed": stored.row.sides_changed,
    }
    gms = [member for member in stored.members if member.is_gm]
    if stored.status.options.get(OPEN) == "on" or context.author.mailbox in [gm.mailbox for gm in gms]:
        _let_in(context, name, terms)
        return
    if not any(_same_request(each, terms) for each in offers.open_for(tx, name)):
        asked = [offers.make(tx, gm.address, offers.ADMISSION, name, **terms) for gm in gms]
        sent = [queue.with_offer(tx, offer, offers.ADMISSION) for offer in asked]
        if not any(sent):
            reason = f"The GM of {name} must agree to that, and I cannot write to them just now."
            raise illegal("no-gm", reason, "Try again tomorrow, or ask them to invite you.")
    context.reply_from_lobby("gm-asked", game=name, seats=seats)


def _same_request(offer: Offer, terms: dict[str, Any]) -> bool:
    if offer.purpose != offers.ADMISSION:
        return False
    return mailbox(offer.terms["who"]) == mailbox(terms["who"]) and offer.terms["seats"] == terms["seats"]


def _let_in(context: MailContext, game: str, terms: dict[str, Any]) -> None:
    if not set(terms["seats"]) <= set(pending_game.begun_game(context.session, game).empty_seats):
        raise illegal("lapsed", "That seat is no longer empty.", "Nothing has changed.")
    place = {"seats": terms["seats"], "changed": terms["changed"]}
    accept(context, offers.make(context.tx, context.author.address, terms["place"], game, **place))


def take_gms_answer(gm: MailContext, offer: Offer, text: str) -> str:
    """Acts on the GM's reply, and says what became of it. Raises Refused."""
    tx, stored = gm.tx, pending_game.begun_game(gm.session, offer.game)
    still_gm = any(person.is_gm for person in stored.persons_at(gm.author.address))
    if not still_gm or offer not in offers.open_for(tx, offer.game):
        gm.reply_from_lobby("admission-settled", game=offer.game, who=offer.terms["who"])
        return "nothing is open"
    answer = plain_answer(text)
    if answer is None:
        queue.with_offer(tx, offer, offers.ADMISSION, gm.author.message_id, again=True)
        return "neither yes nor no"
    # The GM's other addresses were asked too.
    offers.withdraw(tx, offer.game, lambda each: _same_request(each, offer.terms))
    offer.status = OfferStatus.ACCEPTED if answer else OfferStatus.DECLINED
    context = MailContext(tx, Author(address=offer.terms["who"]))
    if answer:
        _let_in(context, offer.game, offer.terms)
        return f"{offer.game}, admitted"
    context.reply_from_lobby("gm-declined", game=offer.game)
    batch = NewsBatch(tx, stored)
    batch.tell(stored.gms, "turned-down", address=context.author.address)
    batch.send(gm.author.mailbox, gm.author.message_id)
    return f"{offer.game}, turned down"

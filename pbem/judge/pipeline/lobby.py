"""Some mail is for the club, not a game. A From line proves nothing, so a change waits for a reply."""

import re

from pbem.games.protocol import Data
from pbem.judge.commands import resends
from pbem.judge.commands.context import Author, Ignored, MailContext
from pbem.judge.commands.lobby import accept, decline, show_help, take_gms_answer
from pbem.judge.commands.segment import Request, find_request, find_stop, split_into_blocks
from pbem.judge.commands.yes_no import yes_or_no
from pbem.judge.lobby import pending_game
from pbem.judge.members import offers
from pbem.judge.notify import queue
from pbem.judge.notify.reply_token import to_hand_back
from pbem.judge.pipeline.identify import Identity
from pbem.judge.steps.entry import problem_data
from pbem.judge.stored_game import StoredGame, find_game, find_lobby, games_of
from pbem.judge.transaction import Transaction
from pbem.mail.incoming import Incoming
from pbem.store import correspondents
from pbem.store.tables import GameRow, Mail, Member, Offer, OfferStatus
from pbem.text.addresses import mailbox
from pbem.text.problems import Refused

MOST_GAMES = 3


def answer(tx: Transaction, mail: Mail, identity: Identity) -> str:
    """Answers mail for the club, and returns a note. Returns nothing for a game's mail. Raises Ignored."""
    incoming, member, offer = identity.incoming, identity.member, identity.offer
    if not incoming or (offer and offer.purpose == offers.HANDOVER):
        return ""
    holder = member or offer
    address = holder.address if holder else incoming.sender
    author = Author(address=address, message_id=incoming.message_id, game=offer.game if offer else "")
    context = MailContext(tx, author)
    try:
        if offer and not incoming.refusal:
            return _answer_reply(context, offer, incoming.text)
        if note := _answer_request(context, identity, incoming):
            return note
    except Refused as refusal:
        context.reply_from_lobby(
            "refused", problems=list(map(problem_data, refusal.problems)), text=context.text
        )
        return f"refused: {', '.join(problem.code for problem in refusal.problems)}"
    if not member:
        known = _prompt_again(tx, mail.id, incoming)
        raise Ignored("it has no key, and was handed back" if known else "it has no key")
    if not member.active:
        game = tx.session.get_one(GameRow, member.game_id).name
        queue.to_address(tx, address, "farewell", incoming.message_id, game=game, why="old-key")
        raise Ignored("its key no longer works")
    return ""


def _answer_request(context: MailContext, identity: Identity, incoming: Incoming) -> str:
    member = identity.member
    request = find_request(incoming.text, "" if member else incoming.subject)
    proven = bool(identity.offer or (member and member.active))
    if not request or not _is_meant(context, request, proven) or _about_a_game(context, request, member):
        return ""
    # "Stop!" above more talk may be only banter, so it is asked about.
    return _run(context, request, proven and (request.verb != "stop" or _only_signed(request)))


def _is_meant(context: MailContext, request: Request, proven: bool) -> bool:
    """Tells a request from "Watch your flank!" and "Join our webinar"."""
    session, name = context.session, request.parts.get("name", "")
    if request.verb in ("join", "watch", "leave"):
        if find_lobby(session, name) or find_game(session, name) or pending_game.nearest_game(session, name):
            return True
        return not proven and bool(request.parts.get("seats")) and len(name.split()) < 3
    if request.verb == "name":  # much spam begins so
        return correspondents.is_known(session, context.author.mailbox)
    return request.verb != "invite" or bool(find_lobby(session, name or context.author.game))


def _about_a_game(context: MailContext, request: Request, member: Member | None) -> bool:
    """Says whether orders stand below a word for the club, which must not swallow them."""
    if member and member.active and request.verb == "help":
        return True
    # "Scenario: AA50" could pass for a purchase of guns.
    lines = (line.text for line in request.below if not line.text.lower().startswith("scenario:"))
    below = "\n".join(lines).strip()
    games = games_of(context.session, context.author.mailbox) if below else []
    # The lines of a new game, and some signatures, look like faulty orders.
    faults_count = bool(member) and request.verb not in ("new", "stop")
    return any(
        _has_orders(StoredGame(context.session, row), own, below, faults_count)
        for row, own in games
        if own is member or (not member and row.outcome is None)
    )


def _has_orders(stored: StoredGame, member: Member, text: str, faults_count: bool) -> bool:
    author = Author(tuple(member.seats), member=member)
    blocks = split_into_blocks(text, stored, author, disputing=True)
    if blocks.actions or blocks.motion:
        return True
    reading = author.read(stored, blocks.game_text)
    return bool(reading.orders or reading.said or (faults_count and reading.problems))


def _only_signed(request: Request) -> bool:
    """Says whether no more than a sign-off and a name follow a request."""
    below = [line.text for line in request.below if line.text]
    return len(below) <= 2 and all(len(text.split()) <= 2 or text.startswith("Sent from") for text in below)


def _run(context: MailContext, request: Request, proven: bool) -> str:
    """Runs a request. Unless a key has `proven` the address, a change is only offered. Raises Refused."""
    context.text = request.text
    with context.all_or_nothing():
        change = request.run(context)
        if change and not proven:
            offer = offers.make(context.tx, context.author.address, "request", text=request.text)
            queue.with_offer(context.tx, offer, "invitation", context.author.message_id)
            return f"{request.verb}, to be confirmed"
        if change:
            change()
    return request.verb


def _answer_reply(context: MailContext, offer: Offer, text: str) -> str:
    """Answers a mail that carried an offer's key. Raises Refused."""
    if offer.purpose == offers.ADMISSION:
        with context.all_or_nothing():
            return take_gms_answer(context, offer, text)
    request = find_stop(text) or find_request(text)
    stands = offer.status == OfferStatus.OPEN
    stops = bool(request and request.verb == "stop")
    yes = yes_or_no(text) if stands else None
    # "Join g1" is a yes to a seat in a running game.
    agreeing = yes and offer.purpose != "place" and not stops
    if request and not agreeing and _is_meant(context, request, proven=True):
        context.tx.remember(offer.mailbox).confirmed |= not stops
        return _run(context, request, proven=True)
    if not stands or offer.created < context.tx.now - offers.LIFETIME:
        show_help(context, "help" if offer.purpose == "member" else "settled")
        return "nothing is open"
    if yes is None:
        queue.with_offer(context.tx, offer, "invitation", context.author.message_id, again=True)
        return "neither yes nor no"
    return _settle(context, offer, yes)


def _settle(context: MailContext, offer: Offer, yes: bool) -> str:
    offer.status = OfferStatus.ACCEPTED if yes else OfferStatus.DECLINED
    context.tx.remember(offer.mailbox).confirmed |= yes
    request = find_request(offer.terms["text"]) if yes and offer.purpose == "request" else None
    if request:
        return _run(context, request, proven=True)
    with context.all_or_nothing():
        return accept(context, offer) if yes else decline(context, offer)


def _prompt_again(tx: Transaction, mail_id: int, incoming: Incoming) -> bool:
    """Hands a mail with no key back unread, in the game that it names or those that wait, if it has any."""
    every = games_of(tx.session, mailbox(incoming.sender))
    words = f"{incoming.subject}\n{incoming.text[:500]}".casefold()
    running = [member for row, member in every if row.outcome is None]
    awaited = [each for each in running if any(d.seat in each.seats for d in tx.deadlines(each.game_id))]
    titled = [
        member
        for row, member in every
        if re.search(rf"(?<!\w){re.escape(row.folded_name)}(?!\w)", words)
        and (f"[{row.folded_name}]" in words or row.outcome is None)
    ]
    latest = [member for _, member in every[-1:]]
    for member in (titled or awaited or running or latest)[-MOST_GAMES:]:
        details: Data = {"number": mail_id, "text": to_hand_back(incoming.text), "why": incoming.refusal}
        queue.to_member(tx, member, resends.KEYLESS_TEMPLATE, incoming.message_id, **details)
    return bool(every)

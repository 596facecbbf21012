"""A new game gets its row, its members, its first step and its opening letters."""

import json
import re
import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlmodel import Session

from pbem.games import registry
from pbem.games.protocol import Auction, BadSetup, Data, Game
from pbem.judge.members import seating
from pbem.judge.notify import queue
from pbem.judge.replayable.builder import public
from pbem.judge.seeds import new_chain
from pbem.judge.steps.commit import follow
from pbem.judge.steps.entry import StepDice, write
from pbem.judge.stored_game import StoredGame, find_game, find_lobby
from pbem.judge.transaction import Transaction
from pbem.record.dice.source import LoggedDice, ScriptedDice
from pbem.record.entry import Setup, Status, Step
from pbem.store.tables import GameRow
from pbem.text.addresses import mailbox, parse_address
from pbem.text.names import Names
from pbem.text.words import listed

BOT = "bot"
_NAME = re.compile(r"[^\W_](?:[\w .#'-]{0,38}[^\W_])?")


def check_name(session: Session, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise BadSetup(
            f"{name!r} cannot name a game: use up to 40 letters, digits, spaces, dots and hyphens."
        )
    if find_game(session, name) or find_lobby(session, name):
        raise BadSetup(f"There is a game called {name} already.")


def check_players(game: Game[Any], holders: Mapping[str, str], scenario: Data) -> None:
    """Raises BadSetup unless those holders can play. A seat that is still open has an empty holder."""
    bots = [seat for seat, holder in holders.items() if holder.lower() == BOT]
    if bots and not registry.rule_set(game.kind).bot(game):
        raise BadSetup(f"There is no bot for {scenario.get('name')}: give {listed(bots)} an address.")
    places = {(mailbox(holder), game.side(seat)) for seat, holder in holders.items() if "@" in holder}
    if len(places) > len(dict(places)) and isinstance(game, Auction):
        opening = game.setup(ScriptedDice({"attacker": 1, "defender": 1}, {})).state
        if game.sides_changed(opening) is not None:
            raise BadSetup("With bids, nobody can hold seats on both sides.")


def start_game(
    tx: Transaction,
    name: str,
    scenario: Data,
    players: Sequence[tuple[str, str]],
    gm: str,
    options: Mapping[str, str],
) -> GameRow:
    """Starts a game. `players` pairs each seat with an address, or with "bot". Raises BadSetup."""
    session = tx.session
    check_name(session, name)
    game = registry.create(scenario, options, [seat for seat, _ in players])
    holders = _holders(game, players)
    check_players(game, holders, scenario)
    bots = [seat for seat, holder in holders.items() if holder.lower() == BOT]
    row = GameRow(
        name=name,
        folded_name=name.casefold(),
        created=tx.now,
        scenario=json.dumps(scenario, default=str),
        seats=list(game.seats),
        bots=bots,
        seed=secrets.token_bytes(32),
    )
    session.add(row)
    session.flush()
    write(session, row, _opening(row, game, options, tx.now), [])
    stored = StoredGame(session, row)
    for seat, holder in holders.items():
        if seat not in bots:
            person = seating.admit(stored, _address(tx, holder, seat))
            person.seats = [*person.seats, seat]
    seating.admit(stored, _address(tx, gm, "the GM")).is_gm = True
    follow(tx, stored, stored.step, game, stored.state)
    for member in stored.members:
        queue.to_member(tx, member, "opening")
    return row


def _opening(row: GameRow, game: Game[Any], options: Mapping[str, str], now: datetime) -> Step:
    draw = StepDice(row, new_chain(row, 1), ())
    dice = LoggedDice(draw, 1)
    outcome = game.setup(dice)
    return Step(
        kind="opening",
        game=row.name,
        step=0,
        previous="",
        base=0,
        time=now.isoformat(timespec="seconds"),
        rules_version=game.version,
        setup=Setup(scenario=row.scenario, seats=row.seats, commitment=draw.before.commitment),
        events=public(outcome.events),
        state=game.dump(outcome.state),
        status=Status(options=dict(options)),
        decisions={decision.id: 0 for decision in game.decisions(outcome.state)},
        **draw.fields(dice),
    )


def _holders(game: Game[Any], players: Sequence[tuple[str, str]]) -> dict[str, str]:
    names = Names(dict.fromkeys(game.seats, ()))
    holders = {}
    for typed, holder in players:
        if not (found := names.meanings(typed)):
            raise BadSetup(f"This game has no seat called {typed}. Its seats are {listed(game.seats)}.")
        if found[0] in holders:
            raise BadSetup(f"{found[0]} is given two players.")
        holders[found[0]] = holder.strip()
    holders = seating.filled_in(game, holders)
    if missing := [seat for seat in game.seats if seat not in holders]:
        raise BadSetup(f"Nobody plays {listed(missing)}. Give each seat an address, or {BOT}.")
    return {seat: holders[seat] for seat in game.seats}


def _address(tx: Transaction, typed: str, role: str) -> str:
    try:
        address = parse_address(typed)
    except ValueError as error:
        raise BadSetup(f"For {role}: {error}.") from None
    if mailbox(address) == mailbox(tx.settings.address or ""):
        raise BadSetup(f"{address} is the judge's own mailbox, so it cannot be {role}.")
    return address

"""What can be checked of an entry with hashes alone, whatever the game's rules are."""

import re
from collections.abc import Sequence
from datetime import datetime

from pbem.audit.rejudge import derivation
from pbem.dice import beacon, chain
from pbem.dice.source import Purpose
from pbem.judge.decrees import read_decree
from pbem.judge.history import History
from pbem.record import FORMAT, GM, DiceLog, LoggedRoll, Sealed, Step, Throw, orders_hash

_HASH = re.compile(r"[0-9a-f]{64}")
_MOST_SIDES = 2**32


class Wrong(Exception):
    """The text says what, in words that follow "Step 12: "."""


def _need(holds: object, otherwise: str) -> None:
    if not holds:
        raise Wrong(otherwise)


def check_place(step: Step, number: int, before: Sequence[Step], hash_before: Sequence[str]) -> None:
    """That it is the next entry of this journal."""
    _need(step.step == number, f"the entry here is step {step.step}, so one was dropped, added or moved")
    _need(step.previous == "".join(hash_before), "it does not follow from the entry before it")
    _need(1 <= step.format <= FORMAT, "its format is unknown")
    opening = (step.kind == "opening", step.setup is not None, not before)
    _need(all(opening) or not any(opening), "a record has one opening, at its start")
    _need(0 <= step.base < max(number, 1), "it starts from a step that has not happened")
    try:
        datetime.fromisoformat(step.time)
    except ValueError:
        raise Wrong("its time is no time") from None
    for last in before:
        _need(step.game == last.game, "it is of another game")
        changed = step.rules_version != last.rules_version
        _need(changed == (step.kind == "rules"), "the rules version changes only in an entry that says so")
        _need(not step.acts or step.kind in ("orders", "ruling"), f"a {step.kind} changes no position")
        _need(
            bool(step.ruling) == bool(step.reason) == (step.kind == "ruling"),
            "a ruling, and only a ruling, has lines and a reason",
        )
        _need((step.kind == "freeze") == bool(step.status.frozen), "only a freeze waits for the beacon")


def check_orders(history: History, step: Step, sealed: dict[str, Sealed]) -> None:
    """`sealed` is every order so far, and gains this step's."""
    refs = [order.ref for order in step.sealed]
    _need(
        refs == [f"{step.step}.{n}" for n in range(1, len(refs) + 1)],
        "its orders are not numbered in sequence",
    )
    sealed |= {order.ref: order for order in step.sealed}
    for order in step.revealed:
        _need(
            sealed.get(order.ref) == order.sealed(), f"the order {order.ref} is not the one that was sealed"
        )
    own = [order.ref for order in _sealed_for(history, step)]
    lines = [
        order for order in step.revealed if order.seat == GM and order.ref in own and step.kind == "ruling"
    ]
    _need([order.text for order in lines] == step.ruling, "its ruling is not the one that was sealed")
    given = [ref for act in step.acts if not act.replays for ref in act.orders]
    _need(
        step.kind == "freeze" or given == own[len(lines) :], "its acts are not of the orders that it sealed"
    )
    used = {ref for act in step.acts for ref in act.used}
    _need(
        used | {order.ref for order in lines} == {order.ref for order in step.revealed},
        "it does not reveal just what it uses",
    )
    in_force = {
        *(history.at(step.base).held if step.step else ()),
        *(ref for act in step.acts for ref in act.orders),
    }
    _need(used | set(step.held) <= in_force, "it uses or holds an order that was not in force")


def _sealed_for(history: History, step: Step) -> list[Sealed]:
    """After a freeze, the orders are those that it sealed."""
    last = history.at(step.step - 1) if step.step else None
    if last and last.status.frozen:
        _need(not step.sealed, "it takes new orders while they are frozen")
        return last.sealed
    return step.sealed


def check_dice(history: History, step: Step) -> None:
    before = (
        history.at(step.step - 1).dice
        if step.step
        else DiceLog(chain=1, commitment=step.setup.commitment if step.setup else "")
    )
    sealed, throw = orders_hash(_sealed_for(history, step)), step.throw
    _check_beacon(history, step, sealed)
    if not throw:
        _need(step.dice == before, "its count of links and rolls changes, though it rolls nothing")
        return
    _need(throw.orders_hash == sealed, "its dice are not rolled for its orders")
    numbers = [roll.number for roll in throw.rolls]
    _need(
        numbers and numbers == list(range(before.rolls_made + 1, before.rolls_made + 1 + len(numbers))),
        f"its rolls do not follow on from roll {before.rolls_made}",
    )
    _check_link(history, step, throw, before)
    check_faces(step)
    for roll in throw.rolls:
        _check_kept(history, step, roll)


def _check_link(history: History, step: Step, throw: Throw, before: DiceLog) -> None:
    new = any(roll.kept < len(roll.faces) for roll in throw.rolls)
    shown = before.links_shown + new
    _need(
        (throw.chain, throw.link_number, bool(throw.link)) == (before.chain, shown * new, new),
        f"it does not take link {shown} of chain {before.chain}",
    )
    if new:
        earlier = (history.at(n).throw for n in reversed(range(step.step)))
        last = (
            next((each.link for each in earlier if each and each.link), "")
            if before.links_shown
            else before.commitment
        )
        _need(
            _HASH.fullmatch(throw.link) and chain.link_before(throw.link) == last,
            "its link does not lead back to the commitment",
        )
    after = before.model_copy(update={"links_shown": shown, "rolls_made": throw.rolls[-1].number})
    if shown == chain.LINKS:
        after = after.model_copy(
            update={"chain": before.chain + 1, "links_shown": 0, "commitment": step.dice.commitment}
        )
    _need(step.dice == after, "its count of links and rolls, or its commitment, is wrong")


def purpose_of(roll: LoggedRoll) -> Purpose:
    try:
        purpose = Purpose(**roll.purpose)  # type: ignore[arg-type]
    except TypeError:
        raise Wrong(f"roll {roll.number} has no known purpose") from None
    _need(purpose.data() == roll.purpose, f"roll {roll.number} has no known purpose")
    return purpose


def check_faces(step: Step) -> None:
    for roll in step.rolls:
        _need(
            1 <= roll.sides <= _MOST_SIDES and 0 <= roll.kept <= len(roll.faces) > 0,
            f"roll {roll.number} is no roll of dice",
        )
        for die, face in list(enumerate(roll.faces, 1))[roll.kept :]:
            proof = step.throw.beacon.signature if step.throw and step.throw.beacon else ""
            _need(
                step.throw and _HASH.fullmatch(step.throw.link) and re.fullmatch("([0-9a-f]{2})*", proof),
                "its link is malformed",
            )
            derived = derivation(step, roll.number, purpose_of(roll), roll.sides, die).face
            _need(face == derived, f"die {die} of roll {roll.number} shows {face}, but derives as {derived}")


def _check_kept(history: History, step: Step, roll: LoggedRoll) -> None:
    if not (roll.kept or roll.reuses or roll.ruled):
        return
    found = history.find_roll(roll.reuses, history.at(step.step - 1)) if step.step else None
    if not found:
        raise Wrong(f"roll {roll.number} keeps the faces of a roll that was never made")
    ruled = {(d.number, d.die): d.face for d in map(read_decree, step.ruling) if d.verb == "die"}
    faces = [ruled.get((roll.reuses, die), face) for die, face in enumerate(found[1].faces, 1)][
        : len(roll.faces)
    ]
    _need(
        roll.faces[: roll.kept] == faces, f"roll {roll.number} does not have the faces of roll {roll.reuses}"
    )


def _check_beacon(history: History, step: Step, sealed: str) -> None:
    if frozen := step.status.frozen:
        _need(frozen.orders_hash == sealed, "it does not freeze its own orders")
        _need(
            frozen.due > datetime.fromisoformat(step.time).timestamp(),
            "it names a round of the beacon that was already out",
        )
        quicknet = beacon.Beacon()
        _need(
            frozen.key != quicknet.key or frozen.due == quicknet.due(frozen.round),
            "its round is not due when it says",
        )
    last = history.at(step.step - 1).status if step.step else None
    proof = step.throw.beacon if step.throw else None
    if last and last.frozen:
        _need(
            proof and proof.round == last.frozen.round,
            f"it is not rolled with round {last.frozen.round} of the beacon",
        )
        _need(
            proof and beacon.is_genuine(last.frozen.key, proof.round, proof.signature),
            "the beacon's signature is false",
        )
    else:
        needed = last and last.options.get(beacon.OPTION) == "on" and step.throw and step.throw.link
        _need(not proof and not needed, "it was not frozen before it was rolled with the beacon")

"""Checking an export, with no database and no network. It stops at the first thing that is wrong."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from pydantic import ValidationError

from pbem.audit.proofs import Wrong, check_dice, check_faces, check_orders, check_place
from pbem.audit.rejudge import Differs, rejudge
from pbem.canonical import canonical_json, digest
from pbem.dice import beacon
from pbem.games.protocol import BadSetup, Data, Game, Order
from pbem.judge.changes import changes
from pbem.judge.history import History, make_game
from pbem.record import FORMAT, Sealed, Status, Step

_SET_BY_THE_JUDGE = {"dispute": "disputed", "proposal": "proposal", "freeze": "frozen"}


@dataclass
class Findings:
    steps: list[Step] = field(default_factory=list)
    hashes: list[str] = field(default_factory=list)
    wrong: str = ""
    unverified: list[str] = field(default_factory=list)  # steps of older rules that today's judge differently
    unproven: list[str] = field(default_factory=list)  # beacon steps that a host could have foreseen

    @property
    def passed(self) -> bool:
        return not (self.wrong or self.unverified)


class _Export(History):
    def __init__(self, steps: list[Step]) -> None:
        self.steps = steps

    def at(self, step: int) -> Step:
        return self.steps[step]

    def orders(self, refs: Sequence[str]) -> tuple[Order, ...]:
        return ()

    def rules(self, options: Mapping[str, str]) -> Game[Any]:
        setup = self.steps[0].setup
        assert setup
        return make_game(setup.scenario, tuple(sorted(options.items())), tuple(setup.seats))


def verify(lines: Iterable[str], heads: Sequence[str] = ()) -> Findings:
    """`heads` are hashes from reports, each of which the record must hold."""
    findings, sealed = Findings(), dict[str, Sealed]()
    export = _Export(findings.steps)
    for number, line in enumerate(filter(str.strip, lines)):
        try:
            step, recorded = _read(line)
            check_place(step, number, findings.steps[-1:], findings.hashes[-1:])
            findings.steps.append(step)
            findings.hashes.append(recorded)
            check_orders(export, step, sealed)
            check_dice(export, step)
            _judge(export, step, findings)
        except Wrong as wrong:
            findings.wrong = f"Step {number} (entry {number + 1} of the file): {wrong}."
            return findings
        _note_unproven(export, step, findings)
    if not findings.steps:
        findings.wrong = "The file holds no record."
    elif lost := [head for head in heads if head.lower() not in findings.hashes]:
        findings.wrong = (
            f"The head {lost[0]} is not in this record, which ends at step {findings.steps[-1].step}: "
            "it was cut short or rewritten since that report, or is of another game."
        )
    return findings


def _read(line: str) -> tuple[Step, str]:
    try:
        body = json.loads(line, object_pairs_hook=_no_repeats)
        recorded = body.pop("hash")
        hashed = digest(body)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Wrong("this is not a journal entry in JSON with its hash") from None
    if isinstance(body.get("format"), int) and body["format"] > FORMAT:
        raise Wrong(f"it is in format {body['format']}, and this pbem reads up to {FORMAT}: upgrade it")
    try:
        step = Step.model_validate(body)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Wrong(f"its field {'.'.join(map(str, fault['loc']))} is malformed ({fault['msg']})") from None
    if hashed != recorded:
        raise Wrong(f"it does not have the hash that it claims, so it was changed{_how(step)}")
    return step, recorded


def _no_repeats(pairs: list[tuple[str, Any]]) -> Data:
    """A key given twice could show one thing to a reader and another to us."""
    if len(data := dict(pairs)) != len(pairs):
        raise ValueError("a repeated key")
    return data


def _how(step: Step) -> str:
    """What the entry itself can tell of the change."""
    own = {order.ref: order for order in step.sealed}
    if changed := [
        order.ref for order in step.revealed if own.get(order.ref, order.sealed()) != order.sealed()
    ]:
        return f": the order {changed[0]} is not the one that was sealed"
    try:
        check_faces(step)
    except Wrong as wrong:
        return f": {wrong}"
    return ""


def _judge(export: _Export, step: Step, findings: Findings) -> None:
    try:
        today = export.rules(step.status.options).version
    except (BadSetup, ValueError, AttributeError) as error:
        raise Wrong(f"its scenario or options make no game ({error})") from None
    judged = f"Step {step.step} was judged by rules version {step.rules_version}"
    if step.rules_version > today:
        findings.unverified.append(f"{judged}, and this pbem has {today}: upgrade it.")
        return
    try:
        _compare(export, step)
    except Differs as differs:
        if step.rules_version == today:
            raise Wrong(f"judged again, {differs}") from None
        findings.unverified.append(f"{judged}. Under version {today}, {differs}.")


def _compare(export: _Export, step: Step) -> None:
    try:
        found = rejudge(export, step)
    except Differs:
        raise
    except Exception as error:  # a forged entry can hold anything at all
        raise Differs(f"it cannot be carried out ({type(error).__name__}: {error})") from None
    if found["rolls"] != step.rolls:
        same = sum(
            1
            for _ in takewhile(lambda pair: pair[0] == pair[1], zip(found["rolls"], step.rolls, strict=False))
        )
        number = (step.rolls or found["rolls"])[0].number + same
        raise Differs(f"roll {number} is not the roll that the rules call for")
    if "status" in found:
        allowed = {
            name: getattr(step.status, name) for name in [_SET_BY_THE_JUDGE.get(step.kind, "")] if name
        }
        status: Status = found["status"].model_copy(update=allowed)
        found |= {"status": status.model_dump(), "acts": _story(found["acts"])}
    recorded = {"status": step.status.model_dump(), "acts": _story(step.acts)}
    for name in ("state", "events", "base", "decisions", "acts", "status"):
        theirs = recorded.get(name, getattr(step, name))
        if name in found and canonical_json(found[name]) != canonical_json(theirs):
            raise Differs(_difference(export, step, name, found[name]))


def _story(acts: Sequence[Any]) -> list[Any]:
    return [[act.line, act.notes, act.replays] for act in acts]


def _difference(export: _Export, step: Step, name: str, found: Any) -> str:
    if name != "state":
        return f"its {name} {'is' if name in ('base', 'status') else 'are'} not as recorded"
    game = export.rules(step.status.options)
    try:
        rows = changes(game.summary(game.load(step.state)), game.summary(game.load(found)))
    except Exception:  # as above
        rows = []
    detail = f" ({rows[0][0]}: {rows[0][1]} in the record, {rows[0][2]} by the rules)" if rows else ""
    return f"the position comes out differently{detail}"


def _note_unproven(export: _Export, step: Step, findings: Findings) -> None:
    if not (step.throw and step.throw.beacon and (frozen := export.at(step.step - 1).status.frozen)):
        return
    if step.throw.beacon.unproven:
        findings.unproven.append(f"Step {step.step}: the notice of its freeze left after the beacon's round.")
    if frozen.key != beacon.QUICKNET_KEY:
        findings.unproven.append(
            f"Step {step.step}: its beacon is not drand quicknet, but has the key {frozen.key[:16]}..."
        )

"""A roll from its beginnings: the orders, the link, each die derived, and the battle fought again."""

from dataclasses import dataclass

from pbem.audit.proofs import purpose_of
from pbem.audit.rejudge import Differs, derivation, rejudge
from pbem.canonical import canonical_json
from pbem.dice import chain
from pbem.games.protocol import Data
from pbem.games.reading.names import Names
from pbem.games.reading.words import listed, tokens
from pbem.judge.table import Table
from pbem.record import LoggedRoll, Step

_LOOK_AROUND = 60  # steps, for the rest of a battle that paused


class NoSuchRoll(Exception):
    """The text says so to whoever asked."""


@dataclass(frozen=True, slots=True)
class Replay:
    step: Step
    space: str  # empty for all of the step
    dice: list[Data]
    events: list[Data]  # as judged again now
    link_before: str
    differs: str  # how that is not what was recorded
    overruled: bool

    @property
    def rolls(self) -> dict[int, LoggedRoll]:
        return {roll.number: roll for roll in self.step.rolls}

    @property
    def key(self) -> str:
        throw = self.step.throw
        return chain.key(throw.link, throw.beacon.signature if throw.beacon else "") if throw else ""

    @property
    def agrees(self) -> bool:
        return not self.differs and all(
            die["derived"] == die["logged"] for roll in self.dice for die in roll["dice"]
        )


def replays(table: Table, wanted: str) -> list[Replay]:
    """For a roll's number, or the latest battle in a space; with neither, the latest step that rolled."""
    step, roll = _find(table, wanted)
    space = str(roll.purpose.get("space", "")) if wanted else ""
    steps = [step]
    if space:
        nearby = map(
            table.at,
            range(max(step.step - _LOOK_AROUND, 0), min(step.step + _LOOK_AROUND, table.step.step) + 1),
        )
        standing = {each.step for each in table.timeline(table.step)}
        along = [each for each in nearby if any(_same_battle(other, roll) for other in each.rolls)]
        steps = [each for each in along if each.step in standing] if step.step in standing else steps
    return [replay_step(table, each, space, roll) for each in steps]


def _same_battle(one: LoggedRoll, other: LoggedRoll) -> bool:
    return all(one.purpose.get(name) == other.purpose.get(name) for name in ("space", "turn"))


def _find(table: Table, wanted: str) -> tuple[Step, LoggedRoll]:
    last = table.step
    if wanted.isdecimal():
        if found := table.find_roll(int(wanted[:10]), last):
            return found
        raise NoSuchRoll(f"There is no roll {wanted[:10]}: the game has had {last.dice.rolls_made}.")
    rolls = [(step, roll) for step in table.timeline(last) for roll in reversed(step.rolls)]
    spaces = list(dict.fromkeys(str(roll.purpose["space"]) for _, roll in rolls if "space" in roll.purpose))
    names, words = Names(dict.fromkeys(spaces, ())), tokens(wanted)
    cut = names.shortened(words, 0) if words and words[0][0].isalnum() else (0, ())
    meant = [space for space in table.game.spaces_called(wanted) if space in spaces] or list(
        cut[1] * (cut[0] == len(words))
    )
    if rolls and not wanted:
        return rolls[0]
    if len(meant) == 1:
        return next((step, roll) for step, roll in rolls if roll.purpose.get("space") == meant[0])
    where = f"Dice have been rolled at {listed(spaces[:12])}." if spaces else "Name a roll by its number."
    raise NoSuchRoll(
        f'I cannot tell which roll "{wanted}" means. {where}' if rolls else "No die has been rolled yet."
    )


def replay_step(table: Table, step: Step, space: str = "", like: LoggedRoll | None = None) -> Replay:
    try:
        events, differs = rejudge(table, step)["events"], ""
        if canonical_json(events) != canonical_json(step.events):
            differs = "the rules now give another result"
    except Differs as error:
        events, differs = step.events, str(error)
    rolls = [roll for roll in step.rolls if not space or (like and _same_battle(roll, like))]
    return Replay(
        step,
        space,
        [
            {"roll": roll, "dice": [_die(table, step, roll, n) for n in range(1, len(roll.faces) + 1)]}
            for roll in rolls
        ],
        [
            event
            for event in (step.events if differs else events)
            if not space or event["data"].get("space") == space
        ],
        chain.link_before(step.throw.link) if step.throw and step.throw.link else "",
        differs,
        all(each.step != step.step for each in table.timeline(table.step)),
    )


def _die(table: Table, step: Step, roll: LoggedRoll, die: int) -> Data:
    logged = roll.faces[die - 1]
    if die > roll.kept:
        made = derivation(step, roll.number, purpose_of(roll), roll.sides, die)
        return {
            "die": die,
            "logged": logged,
            "derived": made.face,
            "draw": f"{made.draw:08x}",
            "message": made.message,
        }
    found = table.find_roll(roll.reuses, step)
    before = found[1].faces[die - 1] if found else 0
    ruled = die in roll.ruled
    return {
        "die": die,
        "logged": logged,
        "derived": logged if ruled else before,
        "ruled": ruled,
        "before": before,
    }

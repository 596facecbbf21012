"""Groups a mail's lines into passages, each of which has been read as orders or may be guessed at."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbem.games.protocol import Order, Reading
from pbem.games.wif.guessing.cues import CORRECTS
from pbem.games.wif.guessing.rewording import FIELD
from pbem.text.lines import is_courtesy, may_continue, tidy, without_bullet
from pbem.text.problems import Line
from pbem.text.words import said

# A stop after one or two letters is taken for an abbreviation's, as in "N. Atl", unless they are capitals.
_SENTENCE_END = re.compile(
    r"(?:(?<=[!?;])|(?<=[\d)]\.)|(?<=\w\w\w\.)|(?<=\w\w\.)(?= [A-Z\d])| /(?= \S+ \S)) "
    rf"(?!(?i:{CORRECTS}))"
)
_TELEGRAM_STOP = re.compile(r"(?<=[A-Z\d]) STOP(?! (?:IN|AT)\b)\b")


@dataclass
class Passage:
    number: int  # of its first line
    rows: list[str]
    orders: list[Order]  # none unless all of it was read

    @property
    def line(self) -> Line:
        return Line(self.number, " ".join(self.rows))

    @property
    def numbers(self) -> range:
        return range(self.number, self.number + len(self.rows))


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(_TELEGRAM_STOP.sub(";", without_bullet(text)))


def passages(lines: Sequence[str], reading: Reading) -> list[Passage]:
    """Returns the passages in sequence. Lines that a mail program broke are joined again."""
    found: list[Passage] = []
    for passage in _as_read([tidy(line) for line in lines], reading):
        last = found[-1] if found and found[-1].numbers.stop == passage.number else None
        if last and not (last.orders and passage.orders) and _runs_on(last, passage):
            last.rows += passage.rows
            last.orders = []
        else:
            found.append(passage)
    return found


def _runs_on(above: Passage, below: Passage) -> bool:
    end, start = above.rows[-1], below.rows[0]
    if FIELD.match(start) and not above.orders and not (end.endswith(":") or is_courtesy(end)):
        return True
    is_row = "|" in end or end.endswith(":") or is_courtesy(end) or (above.orders and start[0].isupper())
    return may_continue(end, start) and not is_row


def _as_read(rows: Sequence[str], reading: Reading) -> Iterator[Passage]:
    """Yields each order with the lines that it takes, and each line of chat or of a refusal by itself."""
    faulty = [problem.line for problem in reading.problems if problem.line]
    starts = {line.number: line for line in (*reading.chat, *faulty, *(it.line for it in reading.orders))}
    for number, line in sorted(starts.items()):
        end = number
        while end < len(rows) and end + 1 not in starts and _is_part(rows[end], line):
            end += 1
        orders = [order for order in reading.orders if order.line.number == number]
        if orders and line not in faulty:
            yield Passage(number, list(rows[number - 1 : end]), orders)
        else:
            yield from (Passage(at, [rows[at - 1]], []) for at in range(number, end + 1))


def _is_part(row: str, line: Line) -> bool:
    first_word = re.search(r"\w+", without_bullet(row))
    return bool(first_word and first_word[0] in line.text and said(row) is None)

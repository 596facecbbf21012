"""What a player wrote is separated from what their client quoted.

Our own mails are full of order lines, so a quote must never pass as new text; and no order may be lost
in silence. What could be either is set aside, where the judge can offer it.
"""

import re
from dataclasses import dataclass
from itertools import chain, takewhile

from pbem.mail.html_text import html_lines
from pbem.mail.limits import MAX_LINE_LENGTH, MAX_LINES, PastLimit
from pbem.mail.lines import BodyLine, LineSource
from pbem.mail.quote_headers import (
    OUTLOOKS_RULE,
    attribution,
    has_address,
    header_block,
    is_banner,
    is_forward_banner,
    may_be_an_attribution,
)

CUT_LINE = "=== Write your reply above this line ==="
END_LINE = "=== End of the mail from the judge ==="

_RULE = re.compile(r"[-_=]{5,}")
_HALF_AN_ARROW = re.compile(r"\w ?(?:--?|==?|[\u2013\u2014])$")
_FULL_LINE = 60  # clients wrap at 65 to 78 columns
_HEADER_LINES = 14
_MOST_INSIDE = 150  # lines; more than that is a quoted mail, and no turn that was typed in the wrong place
# The first line of a game's mail, below the cut line. A game's name may have spaces.
_MASTHEAD = re.compile(r"[\w .#'\u2019-]{1,40}, round \d+")
_OTHER_MARK = re.compile(r" *(?:[|:#%]|[A-Za-z]{1,12}>)(?= )")
_LIKELY_MARK = re.compile(r" *(?:[:}]|\|(?!.*\|)) (?=\w)")  # a table's row has a second pipe

_DISTINCTIVE = 20  # letters and digits; a shorter line, such as "End turn", may be ours and typed too

_PICTURES = re.compile(
    r"(?:\s*[\[<](?:cid:|image|map of |close-up of )[^\]>]*[\]>]|\s*<[\w -]+\.png>)+\s*", re.IGNORECASE
)
"""Clients leave this of a picture in plain text."""


def _pattern(mark: str) -> re.Pattern[str]:
    """Finds a mark even where a client has wrapped it, restyled its rules or run it into other text."""
    words = r"[\s>]{1,12}".join(mark.strip("= ").split())
    return re.compile(rf"(?:[=*_]{{1,8}}+\s?)?{words}(?:[\s>]{{0,4}}=[=*_]{{0,8}})?")


_MARKS = {CUT_LINE: _pattern(CUT_LINE), END_LINE: _pattern(END_LINE)}


@dataclass(frozen=True, slots=True)
class SplitReply:
    text: list[str]
    signature: list[str]
    unsure: list[str]  # it may or may not be a quote
    inside: list[str]  # it is in the quote, but is no part of our mail
    quote: list[str]  # our mail, where it was quoted with no marks or nothing else was written
    forwarded: bool


def split_reply(body: list[BodyLine]) -> SplitReply:
    """Sorts a body's lines by who may have written them, or raises PastLimit."""
    return _Splitter(_settle_insets(_isolate_marks(_mark_quotes(body)))).run()


def without_marks(text: str) -> str:
    """Returns words that we pass on, changed so that they cannot make a mark and end a quote early."""
    for mark in _MARKS:
        text = re.sub(r"\W+".join(mark.strip("= ").split()), lambda found: found[0].lower(), text)
    return text


def _mark_quotes(body: list[BodyLine]) -> list[BodyLine]:
    """Reads the `>` marks, and mends what hard wrapping did to them."""
    cut = next((n for n, line in enumerate(body) if _MARKS[CUT_LINE].search(line.text)), -1)
    body = _with_other_marks_read(body, cut)
    marked = [*map(_is_marked, body), False]
    overflows = _where_quotes_overflow(body, marked, cut)
    lines: list[BodyLine] = []
    for n, (text, source) in enumerate(body):
        above = body[n - 1].text.rstrip() if n else ""
        text = text.rstrip()
        if n and marked[n] and n != cut and source is LineSource.OWN and _can_go_on(lines[-1]):
            ends_name = _ends_attribution(above, text)
            if ends_name or (not marked[n + 1] and _is_wrapped_arrow(above, text, n < cut)):
                gap = "" if ends_name or _HALF_AN_ARROW.search(above[-5:]) else " "
                lines[-1] = BodyLine(lines[-1].text + gap + text.lstrip(), lines[-1].source)
                continue
        in_quote = n in overflows and lines[-1].source is LineSource.QUOTED
        overflow = in_quote and _overflowed(above, text, below=body[n + 1].text)
        lines.append(BodyLine(text, LineSource.QUOTED if marked[n] or overflow else source))
    return lines


def _with_other_marks_read(body: list[BodyLine], cut: int) -> list[BodyLine]:
    """Reads marks such as `|`. Only the cut line shows for certain that they quote."""
    if cut < 0:
        marks = (_LIKELY_MARK.match(line.text) if line.source is LineSource.OWN else None for line in body)
        return [
            BodyLine(line.text[mark.end() :], LineSource.INSET) if mark else line
            for line, mark in zip(body, marks, strict=True)
        ]
    other = _OTHER_MARK.match(body[cut].text)
    if not other:
        return body
    pattern = re.compile(f"^{re.escape(other[0])}")
    return [line._replace(text=pattern.sub(">", line.text)) for line in body]


def _is_marked(line: BodyLine) -> bool:
    text = line.text.strip()
    return line.source is LineSource.QUOTED or (text.startswith(">") and not is_banner(text))


def _where_quotes_overflow(body: list[BodyLine], marked: list[bool], cut: int) -> range:
    """Returns where Outlook, which wraps a quote after marking it, may have left the overflow unmarked."""
    banner = next((n for n in range(cut) if marked[cut] and is_banner(body[n].text.lstrip("> "))), len(body))
    return range(banner + 1, max((n for n in range(len(body)) if marked[n]), default=0))


def _can_go_on(line: BodyLine) -> bool:
    return line.source is LineSource.OWN and len(line.text) <= MAX_LINE_LENGTH


def _ends_attribution(above: str, text: str) -> bool:
    return above.count("<") > above.count(">") and len(text) < 30 and text.endswith(":")


def _is_wrapped_arrow(above: str, text: str, before_cut: bool) -> bool:
    if not re.match(r"> ?\w", text) or _MARKS[END_LINE].search(text):
        return False
    if _HALF_AN_ARROW.search(above[-5:]):
        return True
    return len(above) >= _FULL_LINE and above[-1] not in ".:!?" and (before_cut or " > " in above)


def _overflowed(above: str, text: str, below: str) -> bool:
    return (
        bool(text.strip() and below.strip())
        and len(above) <= 78
        and len(above) + 1 + len(text.split()[0]) > 72
    )


def _isolate_marks(lines: list[BodyLine]) -> list[BodyLine]:
    """Gives each cut line and end line a line of its own, exactly as we wrote it."""
    for mark, pattern in _MARKS.items():
        isolated: list[BodyLine] = []
        pending, first_word = lines[::-1], mark.split()[1]
        while pending:
            text, source = pending.pop()
            if first_word not in text and not (pending and first_word in pending[-1].text):
                isolated.append(BodyLine(text.rstrip(), source))
                continue
            if pending and len(text) < 200 and not pattern.fullmatch(pending[-1].text.lstrip("> ")):
                across = pattern.search(f"{text}\n{pending[-1].text[:200]}")
                if across and across.start() < len(text) < across.end():
                    text += " " + pending.pop().text
            before, *afters = pattern.split(text)
            if before.strip("> ") or not afters:
                isolated.append(BodyLine(before.rstrip(), source))
            for after in afters:
                isolated += [BodyLine(piece, source) for piece in (mark, after.strip()) if piece]
        lines = isolated
    return lines


def _settle_insets(lines: list[BodyLine]) -> list[BodyLine]:
    """Takes insets for the quote if they look like it, and for the player's own if the quote is elsewhere."""
    insets = [n for n, line in enumerate(lines) if line.source is LineSource.INSET]
    if not insets:
        return lines
    above = next((line.text.strip() for line in reversed(lines[: insets[0]]) if line.text), "")
    held = [n for n in insets if lines[n].text in _MARKS]
    if held or attribution([above], before_quote=True):
        # Insets well above the cut line are indented orders.
        start = held[0] if held and lines[held[0]].text == CUT_LINE else 0
        while start and (lines[start - 1].source is LineSource.INSET or not lines[start - 1].text):
            start -= 1
    elif any(line.source is LineSource.QUOTED or line.text == CUT_LINE for line in lines):
        start = len(lines)
    else:
        return lines
    for n in insets:
        lines[n] = BodyLine(lines[n].text, LineSource.QUOTED if n >= start else LineSource.OWN)
    return lines


class _Splitter:
    def __init__(self, lines: list[BodyLine]) -> None:
        self._lines = lines
        self._bare = [line.text.strip() for line in lines]
        self._text: list[str] = []
        self._signature: list[str] = []
        self._aside: list[str] = []
        self._skipped: set[int] = set()  # the lines of a quote that has no marks
        self._quote: list[str] = []
        self._into = self._text
        self._since_quote = 0
        unmarked = [n for n, line in enumerate(lines) if line.source is not LineSource.QUOTED]
        self._last_cut = max((n for n in unmarked if self._bare[n] == CUT_LINE), default=-1)
        self._last_end = max((n for n in unmarked if self._bare[n] == END_LINE), default=-1)
        self._last_quoted = max((n for n in range(len(lines)) if self._is_quoted(n)), default=-1)
        self._next_filled = list(range(len(lines) + 1))
        for n in reversed(range(len(lines))):
            if not self._bare[n]:
                self._next_filled[n] = self._next_filled[n + 1]

    def run(self) -> SplitReply:
        n = 0
        while n < len(self._lines):
            n = self._step(n)
            if len(self._text) > 2 * MAX_LINES:  # so far past it that no trimming would help
                raise PastLimit(MAX_LINES, "lines of new text")
        quoted = [
            line.text.lstrip("> ") if self._is_quoted(n) or n in self._skipped else ""
            for n, line in enumerate(self._lines)
        ]
        if CUT_LINE in quoted and not (self._quote or any(self._text)):
            self._quote = [*takewhile(END_LINE.__ne__, quoted[quoted.index(CUT_LINE) :])]
        inside, at_our_mail = _beside_our_mail(quoted)
        if at_our_mail and any(self._text):  # the rest of a turn, perhaps, and so not to be passed over
            self._aside += inside
        above_ours = (line.lstrip("> ") for line in takewhile(CUT_LINE.__ne__, self._bare))
        return SplitReply(
            text=_trimmed(self._text),
            signature=_trimmed(self._signature),
            unsure=_trimmed(self._aside),
            inside=_trimmed(inside),
            quote=_trimmed(self._quote),
            forwarded=any(map(is_forward_banner, above_ours)),
        )

    def between_introductions(self) -> list[list[str]]:
        """Returns the lines above the first introduction to a quote, then those below each."""
        runs: list[list[str]] = [[]]
        n = 0
        while n < len(self._lines):
            end, _ = self._introduction(n)
            if end > n:
                runs.append([])
            elif self._bare[n] not in _MARKS:
                runs[-1].append(self._bare[n])
            n = max(end, n + 1)
        return runs

    def _step(self, n: int) -> int:
        text, source = self._lines[n]
        if source is LineSource.QUOTED:
            return self._resume(n + 1)
        if self._bare[n] == CUT_LINE:
            return self._skip_unmarked(n)
        if self._bare[n] == END_LINE:
            # The top of the quote was deleted, so nothing shows where the player's words stop.
            self._aside += _above_masthead(self._text[self._since_quote :])
            del self._text[self._since_quote :]
            return self._resume(n + 1)
        end, has_headers = self._introduction(n)
        if end > n:
            return self._after_introduction(end, has_headers)
        if self._may_open_a_quote(n):
            self._into = self._aside
        elif self._bare[n] == "--":
            self._into = self._aside if self._into is self._aside else self._signature
        else:
            (self._aside if source is LineSource.INSET else self._into).append(text)
        return n + 1

    def _may_open_a_quote(self, n: int) -> bool:
        """Says whether a line that is no sure introduction has text above it, and no other quote below."""
        line = self._bare[n]
        is_last = max(self._last_quoted, self._last_cut, self._last_end) < n
        if not (is_last and (line == OUTLOOKS_RULE or may_be_an_attribution(line))):
            return False
        below = self._next_filled[n + 1]
        return any(self._text) and self._introduction(below)[0] == below

    def _resume(self, n: int) -> int:
        self._into = self._text
        self._since_quote = len(self._text)
        return n

    def _after_introduction(self, n: int, has_headers: bool) -> int:
        while self._into and (not self._into[-1] or _RULE.fullmatch(self._into[-1].strip())):
            self._into.pop()
        if n == len(self._lines) or self._is_quoted(n):
            return self._resume(n)
        if max(self._last_cut, self._last_end) >= n:
            return self._skip_unmarked(n)
        if not has_headers and self._last_quoted > n:
            return self._resume(n)  # typed between the attribution and its quote
        if has_headers and self._text:
            return self._skip(n, len(self._lines))  # a reply above somebody else's mail
        if _MASTHEAD.fullmatch(self._bare[n]) and self._text:
            return len(self._lines)  # our mail, with both of its marks trimmed away
        # Somebody else's mail, or orders below a quote that was deleted.
        self._into = self._aside
        return n

    def _skip(self, start: int, end: int) -> int:
        self._skipped.update(range(start, end))
        return end

    def _skip_unmarked(self, n: int) -> int:
        if self._last_cut >= n:
            end = self._last_end + 1 if self._last_end > self._last_cut else len(self._lines)
            self._quote = self._bare[self._last_cut : end]
        if self._last_end < max(n, self._last_cut):
            return self._skip(n, len(self._lines))
        # In a quote of the player's own earlier reply, what follows our mail may be that reply's orders.
        nested = self._last_cut > n and any(self._introduction(k)[0] > k for k in range(n, self._last_cut))
        self._resume(n)
        if nested:
            self._into = self._aside
        return self._skip(n, self._last_end + 1)

    def _introduction(self, start: int) -> tuple[int, bool]:
        """Returns where the introduction to a quote ends, and whether it has a banner or headers."""
        n = start
        has_headers = False
        for _ in range(4):
            if n == len(self._lines) or not self._bare[n] or self._starts_quote(n):
                break
            window = self._window(n)
            before_quote = self._starts_quote(self._next_filled[n + len(window)])
            headers = 1 if is_banner(window[0]) else header_block(window, before_quote)
            length = headers or self._attribution(n, window)
            if not length:
                break
            has_headers = has_headers or headers > 0
            n = self._next_filled[n + length]
        return n, has_headers

    def _attribution(self, n: int, window: list[str]) -> int:
        for length in range(1, min(3, len(window)) + 1):
            before_quote = self._starts_quote(self._next_filled[n + length])
            if attribution(window[:length], before_quote):
                # Above the real quote, a line that only sounds like one is the player's.
                quote_follows = max(self._last_quoted, self._last_cut) > n > 0
                return length if before_quote or not quote_follows or has_address(window[:length]) else 0
        return 0

    def _window(self, n: int) -> list[str]:
        ahead = range(n, min(n + _HEADER_LINES, len(self._lines)))
        return [self._bare[k] for k in takewhile(lambda k: not self._starts_quote(k), ahead)]

    def _is_quoted(self, n: int) -> bool:
        return self._lines[n].source is LineSource.QUOTED

    def _starts_quote(self, n: int) -> bool:
        return n < len(self._lines) and (self._is_quoted(n) or self._bare[n] == CUT_LINE)


def _beside_our_mail(quoted: list[str]) -> tuple[list[str], bool]:
    """Returns the quoted lines above our mail's first words or, if there are none, below its end.

    Also says whether some stand right at the cut line, where an earlier reply would have an introduction.
    """
    above = _above_masthead(quoted)
    if len(above) == len(quoted) and (CUT_LINE in quoted or END_LINE in quoted):
        above = quoted[: quoted.index(CUT_LINE)] if CUT_LINE in quoted else []
    runs = _between_introductions(above)
    if any(map(any, runs)):
        return [*chain(*runs)], CUT_LINE in quoted and any(runs[-1])
    below = quoted[quoted.index(END_LINE) + 1 :] if END_LINE in quoted else []
    return [*chain(*_between_introductions(below))], False


def _between_introductions(lines: list[str]) -> list[list[str]]:
    lines = _trimmed(lines)
    if len(lines) > _MOST_INSIDE or any(len(line) > MAX_LINE_LENGTH for line in lines):
        return []
    # The cut line vouches for an attribution above it.
    return _Splitter([*map(BodyLine, lines), BodyLine(CUT_LINE)]).between_introductions()


def _above_masthead(lines: list[str]) -> list[str]:
    return list(takewhile(lambda line: not _MASTHEAD.fullmatch(line.strip()), lines))


def _trimmed(lines: list[str]) -> list[str]:
    filled = [n for n, line in enumerate(lines) if line]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def typed_inside(quote: str, text: str, html: str) -> list[str]:
    """Returns the lines of `Incoming.quote` that our mail, with this text and HTML, did not have there.

    A line of ours that the player edited is among them, and so may be a piece of one that they cut short.
    So ask about them; do not play them.
    """
    lines = [line for line in quote.split("\n") if not _PICTURES.fullmatch(line)]
    seen = "".join(line.text for line in html_lines(html))
    return min(_added(lines, _letters(text)), _added(lines, _letters(seen)), key=len)


def _added(lines: list[str], sent: str) -> list[str]:
    added = []
    place = 0
    for line in lines:
        letters = _letters(line)
        if sent.startswith(letters, place):
            place += len(letters)
            continue
        found = sent.find(letters, place) if len(letters) >= _DISTINCTIVE else -1
        if found >= 0:
            place = found + len(letters)  # the player deleted what lay between
        else:
            added.append(line)
    return added


def _letters(text: str) -> str:
    """Returns what survives wrapping and a change of charset."""
    return re.sub(r"[^A-Za-z0-9]", "", text)

"""A list, a table or a filled-in form under a heading is rewritten as orders, a line for each."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from pbem.games.tabletop.language import LONGEST_ORDER
from pbem.text.lines import tidy, without_bullet


class Heading(NamedTuple):
    pattern: str
    verb: str  # with none, the heading itself opens the order
    is_one_order: bool = False  # and not one for each item
    of_countries: bool = False  # and not of units


HEADINGS = (
    Heading(r"conquer\w*|conquests?|surrender\w*", "Conquer", of_countries=True),
    Heading(r"liberat\w+", "Liberate", of_countries=True),
    Heading(r"declar\w+ (?:of )?war|dows?", "Declare war on", of_countries=True),
    Heading(r"activat\w+", "Activate", of_countries=True),
    Heading(r"replenish\w*", "Replenish"),
    Heading(r"refits?|repairs?", "Refit"),
    Heading(r"deplet\w+|step loss(?:es)?|flip\w*|damaged", "Deplete"),
    Heading(r"loss(?:es)?|lost|elim\w*|casualties|dead|destroyed", "Eliminate"),
    Heading(r"free units?", "Free unit:"),
    Heading(r"buil[dt]\w*|buy\w*|purchas\w+|production|construction", "Build"),
    Heading(r"defen[cs]e|defend\w*", "Defend with", is_one_order=True),
    Heading(r"interdict\w*|convoys?", "Interdict convoys with", is_one_order=True),
    Heading(r"intercept\w*|scrambl\w+", "Intercept with", is_one_order=True),
    Heading(r"raid|bombing|mission|nsb|attack|assault|combat|battle", "", is_one_order=True),
)

# What each label of a form, or each column of a table, makes of its value.
FIELDS = {
    r"qty|quantity|no\.?|number|count|#": "{}",
    r"units?|types?|items?|aircraft|bombers?|fighters?|(?:air |ground )?support|air|gs": "{}",
    r"(?:cost|price|eps?)(?: each| ea\.?| per unit)?": "at {} each",
    r"(?:strength|str)(?: each| ea\.?)": "strength {} each",
    r"strength|str": "strength {}",
    r"total strength": "total strength {}",
    r"range|distance|hexes": "at {} hexes",
    r"target|place|hex|location": "on {}",
    r"country": "in {}",
    r"escorts?": "escorted by {}",
    r"escort (?:value|duty)": "escort {}",
    r"drm|modifier": "modifier {}",
    r"ss(?: units?)?": "{} SS",
    r"attack(?:er|ers|ing)?": "attacker {}",
    r"defen(?:der|ders|ding|ce|se)": "defender {}",
    r"odds|factors|time|when|supply|status|fate|action|result|nation|notes?": "{}",
}
_VERB_OF_COLUMN = {"at {} each": "Build", "at {} hexes": "Intercept"}  # for a table with no heading
_NOT_A_HEADING = re.compile(
    r"\b(?:no|not|\w+n't|if|next|last|later|plan\w*|your?|his|their|enemy)\b|\?", re.I
)
_NOTHING = re.compile(r"none|nil|no|n/a|0|-*|in supply|supplied", re.IGNORECASE)
_YEAR = re.compile(r"\b19[345]\d\b")
_CELLS = re.compile(r" *[|\t] *| {2,}")
_TYPE_COUNT_PRICE = re.compile(r"([^|]*[a-z][^|]*)\|x? ?(\d+)\|(\d+) ?eps?(?: each)?", re.IGNORECASE)
_COUNT_LAST = re.compile(r"^((?:\d+-\d+ )?[A-Za-z][\w-]*)(?: ?[.:=]+ ?| - | )(\d)$")
_RULE = re.compile(r"[-=+|: ]{3,}")
_MOST_LINES = 300  # in which lists are sought
_LONGEST_HEADING = 8  # words


def _field(label: str) -> str:
    return next((it for pattern, it in FIELDS.items() if re.fullmatch(pattern, label, re.IGNORECASE)), "")


def _filled(label: str, value: str) -> str:
    return "" if _NOTHING.fullmatch(value) else _field(label).format(value)


def _cells(line: str) -> list[str]:
    return _CELLS.split(line.strip(" |\t"))


def _heading(line: str) -> Heading | None:
    """Returns the heading that a line is, if it is short and has no figure but a year."""
    if len(line.split()) > _LONGEST_HEADING or _NOT_A_HEADING.search(line):
        return None
    if re.search(r"\d", _YEAR.sub("", line)):
        return None
    return next((it for it in HEADINGS if re.search(rf"\b(?:{it.pattern})\b", line, re.IGNORECASE)), None)


def _without_tables(lines: Sequence[str]) -> list[str]:
    """Returns the lines with each table's rows as items, and any heading below a table put above it."""
    plain = [_unlabelled_row(line) or without_bullet(tidy(line)) for line in lines]
    end = 0
    for at, line in enumerate(lines):
        labels = _cells(line)
        if at < end or len(labels) < 2 or not all(_field(it) or it.lower() == "total" for it in labels):
            continue
        end = at + 1
        while end < len(lines) and (_RULE.fullmatch(lines[end]) or len(_cells(lines[end])) == len(labels)):
            plain[end] = "" if _RULE.fullmatch(lines[end]) else _row(labels, _cells(lines[end]))
            end += 1
        above = next(filter(None, reversed(plain[:at])), "")
        below = next((n for n in range(end, len(lines)) if plain[n]), at)
        if _heading(above):
            plain[at] = ""
        elif below > at and _heading(plain[below]):
            plain[at], plain[below] = plain[below], ""
        else:
            plain[at] = next((verb for label in labels if (verb := _VERB_OF_COLUMN.get(_field(label)))), "")
    return plain


def _unlabelled_row(line: str) -> str:
    """Returns a row of a type, a count and a price as an item, or nothing for any other line."""
    row = _TYPE_COUNT_PRICE.fullmatch("|".join(_cells(line)))
    return row.expand(r"\2 \1 at \3 each") if row else ""


def _row(labels: Sequence[str], cells: Sequence[str]) -> str:
    order = list(FIELDS)

    def rank(pair: tuple[str, str]) -> int:
        return next(n for n, pattern in enumerate(order) if re.fullmatch(pattern, pair[0], re.IGNORECASE))

    pairs = sorted((pair for pair in zip(labels, cells, strict=True) if _field(pair[0])), key=rank)
    return " ".join(filter(None, (_filled(*pair) for pair in pairs)))


def as_orders(
    typed: Sequence[str], is_item: Callable[[str], bool], is_country: Callable[[str], bool]
) -> Iterator[dict[int, str]]:
    """Yields the new text of each list's lines, by their numbers, its heading first.

    `is_item` says whether a line names units and does nothing with them.
    """
    lines = _without_tables([line[:LONGEST_ORDER] for line in typed[:_MOST_LINES]])
    at = 0
    while at < len(lines):
        items: dict[int, str] = {}
        if heading := _heading(lines[at]):
            items = dict(_items(lines, at + 1, heading, is_country if heading.of_countries else is_item))
        if heading and items:
            yield _rewritten(heading, lines, at, items)
        elif _is_row(typed[at]):
            yield {at + 1: lines[at]}
        at = max(items, default=at) + 1


def _is_row(line: str) -> bool:
    return "|" in line or "\t" in line.strip()


def _items(
    lines: Sequence[str], start: int, heading: Heading, is_item: Callable[[str], bool]
) -> Iterator[tuple[int, str]]:
    for at in range(start, len(lines)):
        label, colon, value = lines[at].partition(":")
        if heading.is_one_order and colon and value and _field(label):
            yield at, _filled(label, value.strip())
        elif is_item(lines[at]):
            yield at, _COUNT_LAST.sub(r"\2 \1", lines[at])
        elif any(lines[start : at + 1]):
            return


def _rewritten(heading: Heading, lines: Sequence[str], at: int, items: dict[int, str]) -> dict[int, str]:
    blank = takewhile(lambda n: n in items or not lines[n], range(at + 1, len(lines)))
    changes = dict.fromkeys((at, *blank), "")
    if heading.is_one_order:
        changes[at] = f"{heading.verb or lines[at].rstrip(':')} {', '.join(filter(None, items.values()))}"
    elif heading.of_countries:
        changes |= {n: f"{heading.verb} {item}" for n, item in items.items()}
    else:
        # "Rumanian losses" and "Lost out of supply" say something of every item.
        rest = re.sub(
            rf"(?i)\b(?:{heading.pattern})\b|\b(?:all|of the|above|below)\b(?! sup)|[:.!]", "", lines[at]
        )
        changes |= {n: f"{heading.verb} {item} {_YEAR.sub('', rest)}".strip() for n, item in items.items()}
    return {n + 1: line for n, line in changes.items()}

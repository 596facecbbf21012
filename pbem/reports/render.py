"""Templates to a subject, text and HTML."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pbem.games.reading.words import counted, listed
from pbem.mail.quotes import CUT_LINE, END_LINE
from pbem.reports.page import Page
from pbem.resources import shipped

WIDTH = 72
_COUNT = re.compile(r"\b(\d+) (?=[A-Za-z])")


class Rendered(NamedTuple):
    subject: str
    text: str
    html: str


@lru_cache(maxsize=512)  # every player's copy of a report has the same lines
def _fill(text: str, first: str = "", rest: str = "", width: int = WIDTH) -> str:
    """A count stays on the same line as what it counts."""
    glued = _COUNT.sub("\\1\0", text)
    wrapper = textwrap.TextWrapper(width, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(glued).replace("\0", " ")


def columns(rows: Sequence[Sequence[str]], line: int = WIDTH) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        start = "".join(f"{cell:<{width}}  " for cell, width in zip(row[:-1], widths, strict=False))
        yield _fill(row[-1], start, " " * len(start), line) or start.rstrip()


def _utc(unix_time: int) -> str:
    return f"{datetime.fromtimestamp(unix_time, UTC):%H:%M:%S} UTC"


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(shipped("templates")),
        autoescape=lambda name: bool(name and name.endswith(".html.j2")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    jinja.filters.update(fill=_fill, columns=columns, listed=listed, counted=counted, utc=_utc)
    jinja.globals.update(cut_line=CUT_LINE, end_line=END_LINE)
    return jinja


def render(template: str, context: dict[str, Any]) -> Rendered:
    jinja, page = environment(), Page()
    jinja.get_template(f"{template}.j2").render(context, page=page)
    text, html = (jinja.get_template(f"layout.{kind}.j2").render(page=page) for kind in ("txt", "html"))
    return Rendered(page.title, text + "\n", html)


def render_for_terminal(template: str, context: dict[str, Any]) -> str:
    return render(template, context).text.replace(CUT_LINE, "").replace(END_LINE, "").strip()

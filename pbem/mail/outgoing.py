"""One mail of ours is built. No value can add a header or raise.

The email package writes the parts, and is handed each header ready to send. Given a stranger's text, it would
decode an encoded word, line breaks and all, and it would garble a long Message-ID.
"""

import quopri
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.charset import Charset
from email.generator import BytesGenerator
from email.message import Message, MIMEPart
from email.policy import SMTP
from email.utils import format_datetime
from functools import lru_cache
from io import BytesIO
from itertools import groupby, repeat
from typing import NamedTuple

from pbem.text.addresses import parse_address

_POLICY = SMTP.clone(max_line_length=76, refold_source="none")
_LONGEST_LINE = 900  # SMTP allows 998, with the header's name
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


class Inline(NamedTuple):
    """The HTML shows this PNG by its content id."""

    name: str
    cid: str
    png: bytes


class Thread(NamedTuple):
    """This names the game that a mail belongs to, for clients that sort and filter."""

    name: str
    number: int
    first_id: str


@dataclass(frozen=True, slots=True)
class Outgoing:
    sender: str
    recipient: str
    raw: bytes = field(repr=False)  # it holds a key

    @staticmethod
    def of(message: Message) -> "Outgoing":
        raw = message.as_bytes(policy=message.policy.clone(linesep="\r\n"))
        return Outgoing(str(message.get("From", "")), str(message.get("To", "")), raw)


def compose(
    *,
    sender: str,
    to: str,
    subject: str,
    text: str,
    html: str | None,
    message_id: str,
    date: datetime,
    reply_to: str | None = None,
    in_reply_to: str | None = None,
    thread: Thread | None = None,
    pictures: Sequence[Inline] = (),
    files: Mapping[str, bytes] | None = None,
) -> Outgoing:
    """Returns the mail, without any address or id that is malformed. With no From or To it is not sent."""
    own = _message_id(message_id)
    answered = _message_id(in_reply_to or "")
    first = _message_id(thread.first_id) if thread else ""
    ancestors = [each for each in (first, answered) if each not in ("", own)]
    headers = {
        "From": _address(sender),
        "To": _address(to),
        "Reply-To": _address(reply_to or ""),
        "Subject": _encoded(subject),
        "Date": format_datetime(date if date.tzinfo else date.replace(tzinfo=UTC)),
        "Message-ID": own,
        "In-Reply-To": "".join(ancestors[-1:]),
        "References": "\n ".join(dict.fromkeys(ancestors)),
        "List-Id": _list_id(thread, sender) if thread else "",
        "Auto-Submitted": "auto-replied" if answered else "auto-generated",  # RFC 3834
        "X-Auto-Response-Suppress": "OOF, AutoReply, RN, NRN",  # not All: a bounce is worth having
        "MIME-Version": "1.0",
    }
    message = MIMEPart(_POLICY)
    for name, value in headers.items():
        if value:
            message.set_raw(name, value)
    _add_body(message, text, html, pictures)
    for name, content in (files or {}).items():
        # No file goes as text, or a reply that keeps the attachment would have it read as orders.
        kind = ("image", "png") if name.endswith(".png") else ("application", "octet-stream")
        message.add_attachment(content, *kind, filename=_file_name(name))
    for part in message.walk():
        if part.is_multipart():
            # No encoded content can hold "=_". A random boundary would differ from one try to the next.
            part.set_boundary(f"=_{part.get_content_subtype()}")
    raw = BytesIO()
    _Generator(raw, mangle_from_=False, policy=_POLICY).flatten(message)
    return Outgoing(headers["From"], headers["To"], raw.getvalue())


def _add_body(message: MIMEPart, text: str, html: str | None, pictures: Sequence[Inline]) -> None:
    _set_text(message, text, "plain")
    if html is None:
        return
    page = MIMEPart(_POLICY)
    _set_text(page, html, "html")
    if pictures:
        page.make_related()
        for picture in {each.cid: each for each in pictures}.values():
            page.attach(_picture_part(picture))
        page.set_param("type", "text/html")  # RFC 2387
    message.make_alternative()
    message.attach(page)


def _set_text(part: MIMEPart, text: str, subtype: str) -> None:
    lines = _NOT_TEXT.sub("\ufffd", text).encode().splitlines()
    part.set_raw("Content-Type", f'text/{subtype}; charset="utf-8"')
    part.set_raw("Content-Transfer-Encoding", "quoted-printable")
    part.set_payload(quopri.encodestring(b"\n".join(lines) + b"\n").decode())


@lru_cache(maxsize=8)  # everybody in a game is sent the same maps
def _picture_part(picture: Inline) -> MIMEPart:
    part, name = MIMEPart(_POLICY), _file_name(picture.name)
    part.set_content(picture.png, "image", "png", disposition="inline", filename=name, cid=f"<{picture.cid}>")
    return part


class _Generator(BytesGenerator):
    """A generator that writes a part at once. Line by line, that takes a tenth of the judge's time."""

    def _write_lines(self, lines: str) -> None:
        self.write(lines.replace("\r\n", "\n").replace("\n", "\r\n"))


def _file_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9.-]+", "-", name)


def _list_id(thread: Thread, sender: str) -> str:
    """Returns a List-Id (RFC 2919). The number keeps apart games whose names an id cannot tell apart."""
    label = "-".join([*re.findall(r"[a-z0-9]+", thread.name.lower()), str(thread.number)])
    domain = _address(sender).rpartition("@")[2].rstrip(">") or "localhost"
    return f"{_phrase(thread.name)} <{label}.pbem.{domain}>".strip()


def _phrase(text: str) -> str:
    name = text.replace('"', "").replace("\\", "").strip()[:60]
    if not name:
        return ""
    return f'"{name}"' if _is_plain(name) else " ".join(_encoded_words(name))


def _address(text: str) -> str:
    try:
        address = parse_address(text)
    except ValueError:
        return ""
    if "=?" in address:
        return ""
    name = _phrase(text.rpartition("<")[0])
    return f"{name} <{address}>" if name else address


def _message_id(text: str) -> str:
    found = _MESSAGE_ID.search(text if "<" in text else f"<{text.strip()}>")
    return found[0] if found and "=?" not in found[0] else ""


def _encoded(subject: str) -> str:
    """Encodes only the words that need it, so that a `[...]` token stays as it is, on one line."""
    words: list[str] = []
    for plain, run in groupby(_NOT_TEXT.sub(" ", subject).split(), _is_plain):
        text = " ".join(run)
        words += [text] if plain else _encoded_words(text)
    lines = [""]
    for piece in re.findall(r"\[[^\[\]]{0,200}\]\S*|\S+", " ".join(words)):
        if len(lines[-1]) + len(piece) > _LONGEST_LINE:
            lines.append("")
        lines[-1] += f" {piece}"
    return "\n".join(lines).strip()


def _is_plain(word: str) -> bool:
    return word.isascii() and word.isprintable() and "=?" not in word and len(word) < 500


def _encoded_words(text: str) -> list[str]:
    return [
        word for word in Charset("utf-8").header_encode_lines(_NOT_TEXT.sub(" ", text), repeat(75)) if word
    ]

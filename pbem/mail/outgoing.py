"""Building one mail of ours. No value can add a header or raise."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email import policy
from email.charset import Charset
from email.message import EmailMessage
from email.utils import format_datetime
from itertools import groupby, repeat

from pbem.mail.addresses import parse_address

# Headers are encoded here and stored raw. The email package would decode an encoded word in a
# stranger's text, line breaks and all, and it garbles a long Message-ID.
_POLICY = policy.SMTP.clone(max_line_length=76, refold_source="none", cte_type="7bit")
_LONGEST_LINE = 900  # SMTP allows 998, with the header's name
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def compose(
    *,
    sender: str,
    to: str,
    subject: str,
    text: str,
    html: str,
    message_id: str,
    date: datetime,
    reply_to: str | None = None,
    in_reply_to: str | None = None,
    files: Mapping[str, bytes] | None = None,
) -> EmailMessage:
    """An address or id that is no such thing is left out; `Sender` rejects a mail with no From or To."""
    headers = {
        "From": _address(sender),
        "To": _address(to),
        "Reply-To": _address(reply_to or ""),
        "Subject": _encoded(subject),
        "Date": format_datetime(date if date.tzinfo else date.replace(tzinfo=UTC)),
        "Message-ID": _message_id(message_id),
        "In-Reply-To": (answered := _message_id(in_reply_to or "")),
        "References": answered,
        "Auto-Submitted": "auto-replied" if answered else "auto-generated",  # RFC 3834
        "X-Auto-Response-Suppress": "OOF, AutoReply, RN, NRN",  # not All: a bounce is worth having
    }
    message = EmailMessage(_POLICY)
    for name, value in headers.items():
        if value:
            message.set_raw(name, value)
    message.set_content(_NOT_TEXT.sub("\ufffd", text), cte="quoted-printable")
    message.add_alternative(_NOT_TEXT.sub("\ufffd", html), subtype="html", cte="quoted-printable")
    for name, content in (files or {}).items():
        # Not as text, or a reply that keeps the attachment would have it read as orders.
        message.add_attachment(
            content, "application", "octet-stream", filename=re.sub(r"[^A-Za-z0-9.-]+", "-", name)
        )
    return message


def _address(text: str) -> str:
    try:
        address = parse_address(text)
    except ValueError:
        return ""
    if "=?" in address:
        return ""
    name = text.rpartition("<")[0].replace('"', "").replace("\\", "").strip()[:60]
    if not name:
        return address
    return f'"{name}" <{address}>' if _is_plain(name) else f"{' '.join(_encoded_words(name))} <{address}>"


def _message_id(text: str) -> str:
    found = _MESSAGE_ID.search(text if "<" in text else f"<{text.strip()}>")
    return found[0] if found and "=?" not in found[0] else ""


def _encoded(subject: str) -> str:
    """Only the words that need it are encoded, so a `[...]` token stays as it is, on one line."""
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

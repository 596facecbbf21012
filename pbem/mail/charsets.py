"""Bytes to text, whatever charset the mail claims."""

import codecs
import re
from contextlib import suppress

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Clients name the standard and send Windows' larger set.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_SEVEN_BIT = ("iso2022", "utf-7", "hz")
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\udfff\ufeff\ufffc]"
)
_SPACE = re.compile(r"[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_LINE_END = re.compile(r"\r\r?\n|[\r\x0b\x0c\x85\u2028\u2029]")


def decode(data: bytes, charset: str = "") -> str:
    """The bytes are believed before the label, which is often wrong or missing."""
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    even, odd = data[0:400:2], data[1:400:2]
    if max(even.count(0), odd.count(0)) > len(even) / 2:
        return data.decode("utf-16-be" if even.count(0) > odd.count(0) else "utf-16-le", "replace")
    name = _codec(charset)
    if data.isascii():
        candidates = [name] if name.startswith(_SEVEN_BIT) else []
    else:
        # Other charsets' accents are almost never valid UTF-8 by chance.
        candidates = ["utf-8"] if name.startswith("utf") else ["utf-8", name]
    for encoding in candidates:
        with suppress(ValueError, LookupError):
            return data.decode(encoding)
    return data.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)


def tidy(text: str) -> str:
    """One kind of line end and of space, and nothing that the writer could not see."""
    return _SPACE.sub(" ", _INVISIBLE.sub("", _LINE_END.sub("\n", text)))


def _codec(charset: str) -> str:
    try:
        name = codecs.lookup(charset[:40]).name
    except (LookupError, ValueError):
        return "ascii"
    if name in {"idna", "punycode", "unicode-escape", "raw-unicode-escape"}:  # Python's own, not charsets
        return "ascii"
    return _SUPERSETS.get(name, name)

"""Writes a picture as a PNG.

Pillow never filters the rows of a palette image. On a map, each row's difference from the one above is nearly
all zeros, and run-length coding of that is both smaller and quicker than what Pillow can be asked for.
"""

import struct
import zlib

import numpy as np

from pbem.reports.axis_allies.drawing import Plane

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _INDEXED, _UP = 8, 3, 2


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def encode(pixels: Plane, palette: bytes) -> bytes:
    height, width = pixels.shape
    rows = np.empty((height, width + 1), dtype=np.uint8)
    rows[:, 0] = _UP
    rows[0, 1:] = pixels[0]
    np.subtract(pixels[1:], pixels[:-1], out=rows[1:, 1:])
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, height, _BITS, _INDEXED, 0, 0, 0),
        b"PLTE": palette,
        b"IDAT": packer.compress(rows.data) + packer.flush(),
        b"IEND": b"",
    }
    return _SIGNATURE + b"".join(_chunk(kind, body) for kind, body in chunks.items())

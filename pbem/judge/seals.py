"""Salted hashes of orders. Every order is sealed as it comes, and revealed by the step that uses it."""

import hmac
from collections.abc import Sequence

from pbem.canonical import digest
from pbem.games.protocol import Order
from pbem.store.journal import Revealed, Sealed


def reveal(seed: bytes, order: Order) -> Revealed:
    # Derived and not drawn, so that the same mail after a crash has the same hash, and so the same dice.
    salt = hmac.digest(seed, f"salt {order.ref}".encode(), "sha256")[:16].hex()
    return Revealed(ref=order.ref, seat=order.seat, text=order.text, salt=salt)


def seal(order: Revealed) -> Sealed:
    return Sealed(ref=order.ref, seat=order.seat, hash=digest([order.salt, order.seat, order.text]))


def orders_hash(sealed: Sequence[Sealed]) -> str:
    return digest([order.hash for order in sealed])

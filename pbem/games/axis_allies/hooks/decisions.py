"""Decisions and standing orders that rules add.

An added order with no phase belongs to no turn. Any seat may send it at any time, and it is carried out as
it arrives, before the rest of its mail. `play.in_hand` has its seat. It is made public, unless its handler
adds it to `play.secrets`: there it stands, and goes into `play.used` whenever it is obeyed.
"""

from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Reaction, Value
from pbem.games.protocol import Decision

if TYPE_CHECKING:
    from pbem.games.axis_allies.play import Play
    from pbem.games.axis_allies.position import Position

DECISIONS: "Value[tuple[Decision, ...], [Position]]" = Value()
"""Open beside the turn, which goes on. Each is put to its seats along with their own next turn."""
DECISION_DUE: "Reaction[[Play, Decision]]" = Reaction()
"""One of its seats has sent orders for its turn, so it is settled first. Dice go on the agenda."""
CREDITED: "Reaction[[Play, str, int, str]]" = Reaction()
"""A power's cash has changed, by that amount and for that reason."""

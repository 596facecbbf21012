"""The bot gathers a purchase in a basket, which takes only what can be paid for and placed."""

from collections import Counter
from collections.abc import Callable

from pbem.games.axis_allies.bot.evaluation import Evaluation
from pbem.games.axis_allies.economy.buying import BUY
from pbem.games.axis_allies.economy.placement import PLACE, room_to_place
from pbem.games.axis_allies.model.units import Stats


class Basket:
    def __init__(self, board: Evaluation) -> None:
        self.board = board
        self.cash = board.state.cash[board.power]
        room = room_to_place(board)
        self.room = room and max(room - sum(board.turn.bought.values()), 0)  # some may have waited
        self.kinds: Counter[str] = Counter()

    def for_sale(self, suits: Callable[[Stats], object]) -> list[str]:
        """Returns the kinds that suit and can be had, the cheapest first."""
        kinds = (kind for kind in self.board.book.kinds if suits(self.board.kind(kind)))
        return sorted(filter(self._to_be_had, kinds), key=self.price)

    def cheapest(self, suits: Callable[[Stats], object]) -> str:
        """Returns the cheapest kind for sale that suits, or "" if there is none."""
        return next(iter(self.for_sale(suits)), "")

    def price(self, kind: str) -> int:
        return max(self.board.kind(kind).cost, 1)

    def _to_be_had(self, kind: str) -> bool:
        board = self.board
        placeable = any(not board.book.veto(PLACE, board, kind, site) for site in board.sites)
        return placeable and not board.book.veto(BUY, board, kind, 1)

    def take(self, kind: str) -> bool:
        if not kind or self.room == 0:
            return False
        if self.price(kind) > self.cash or self.board.book.veto(BUY, self.board, kind, self.kinds[kind] + 1):
            return False
        self.kinds[kind] += 1
        self.cash -= self.price(kind)
        self.room = self.room and self.room - 1
        return True

    def exchange(self, old: str, new: str) -> bool:
        """Puts one unit back for a dearer one, and says whether that could be done."""
        if not self.kinds[old] or not 0 < self.price(new) - self.price(old) <= self.cash:
            return False
        if self.board.book.veto(BUY, self.board, new, self.kinds[new] + 1):
            return False
        self.kinds += Counter({new: 1})
        self.kinds -= Counter({old: 1})
        self.cash -= self.price(new) - self.price(old)
        return True

"""Reads a line of moves, in any word order, as groups: some units, where they are, and where they go.

Words such as "from", "to" and "via" give the next place its part. A place with no such word is the origin
if there is none yet, and else the destination. A new group starts where a new force or origin does.
"""

from dataclasses import dataclass, field, replace

from pbem.games.axis_allies.model.forms import AIRCRAFT, ALL, Group
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.tokens import END, Token, shapes

EXAMPLE = "3 infantry, 1 armor from Karelia to Ukraine"

_ATTACKS = ("attack", "blitz", "strafe", "raid", "walk in")
_PARTS = {word: word for word in ("from", "in", "via", "land")} | {"that came from": "home"}
_PARTS |= dict.fromkeys(("to", ">", "unload", *_ATTACKS), "to")
_FLAGS = {*_ATTACKS, "by sea", "bridge", "and back", "land", "unload", "load", "home"}
_LINKS = ("on", "with", "load")
_PAUSES = (",", "and", ".", "/", "then")
_SILENT = (":", "(", ")", "!", "=", "sail")


@dataclass
class MoveGroup:
    force: list[Group] = field(default_factory=list)
    origin: Token | None = None
    route: list[Token] = field(default_factory=list)  # ends at the destination
    via: list[Token] = field(default_factory=list)
    landing: Token | None = None
    home: Token | None = None
    deck_owner: str = ""  # of the carrier that they land on, if it is named
    flags: set[str] = field(default_factory=set)
    linked: bool = False  # to the group before, as troops are to their transport
    headed: bool = False  # its first place had a colon, as a destination may
    placed: bool = False  # a place has come after its force
    perhaps_all: list[str] = field(default_factory=list)  # kinds that were read as one, and may be all


class _GroupReader:
    def __init__(self, phrase: Phrase) -> None:
        self.phrase = phrase
        self.moves = [MoveGroup()]
        self.part = ""  # of the next place
        self.last_part = ""
        self.paused = False

    def run(self) -> list[MoveGroup]:
        phrase = self.phrase
        while not phrase.done:
            if self._at_allied_deck() or phrase.at_group() or phrase.peek().word == "surviving":
                self._force()
            elif self._repeats_the_unit():
                count = phrase.need_number("a count")
                self.moves.append(MoveGroup([replace(self.moves[-1].force[0], count=count)]))
                self._expect_anything()
            elif phrase.at_place():
                self._place()
            elif not self._word(phrase.peek().word):
                raise phrase.puzzled("a unit" if phrase.peek().kind == "number" else "")
        if phrase.peek(-1).word in ("from", "to", ">", "via", "in", "with", "on", "and", "that came from"):
            raise phrase.puzzled("the name of a space")
        return self.moves

    def _expect_anything(self) -> None:
        self.part = ""
        self.paused = False

    def _start(self, move: MoveGroup) -> MoveGroup:
        self.moves.append(move)
        return move

    def _repeats_the_unit(self) -> bool:
        """Tells whether a count alone is next, as the 5 is in "3 inf from Kar and 5 from Cauc"."""
        move = self.moves[-1]
        counted = bool(self.phrase.peek().number) and self.phrase.peek(1).word == "from"
        return counted and self.paused and move.placed and len(move.force) == 1

    def _word(self, word: str) -> bool:
        move = self.moves[-1]
        if word in _PARTS:
            # "land in X" and "land on the carrier in X" are still about the landing.
            keeps = self.part == "land" and word in ("in", "to", ">")
            self.part = self.part if keeps or (word == "in" and self.part == "to") else _PARTS[word]
        elif word == "-":
            self.part = self.part or ("to" if self.phrase.peek(-1).kind == "place" else "")
        elif word in _LINKS:
            self.part = self.part if self.part in ("land", "to") and word == "on" else "link"
        elif word in _PAUSES:
            self.paused = True
        elif word not in (*_FLAGS, *_SILENT):
            return False
        move.flags |= {word} & _FLAGS
        self.phrase.step()
        return True

    def _force(self) -> None:
        phrase = self.phrase
        move = self.moves[-1]
        start = phrase.at
        if not phrase.at_group(owners=True):
            phrase.step()
            group = Group(AIRCRAFT, ALL)
        else:
            group = phrase.group()
        words = shapes(phrase.tokens[start : phrase.at])
        stats = phrase.book.kinds.get(group.kind)
        if stats and stats.deck and self._is_landed_on(start):
            move.flags |= {"on deck", "land"}
            move.deck_owner = group.owner
            self.part = "land"
            return
        if phrase.take("shot", "bombard"):
            coast = [phrase.step()] if phrase.at_place() and phrase.ends_after(1) else []
            flags = {"shot"} if "number" in words else {"shot", "uncounted"}
            self.moves += [MoveGroup([group], route=coast, flags=flags), MoveGroup()]
            self.part = ""
            return
        linked = self.part in ("link", "to", "via") and bool(move.force)
        if move.force and (move.placed or linked):
            move = self._start(MoveGroup(linked=linked))
        move.force.append(group)
        if "surviving" in words or "left" in words:
            move.flags.add("surviving")
        if "number" not in words:
            move.flags.add("uncounted")
            if _may_mean_all(phrase, start):
                move.perhaps_all.append(group.kind)
        self._expect_anything()

    def _at_allied_deck(self) -> bool:
        """Tells whether "UK carrier" is next, as a place to land, where UK would otherwise be a space."""
        phrase = self.phrase
        kinds = (phrase.book.kinds.get(kind) for kind in phrase.peek(1).units)
        is_a_deck = bool(phrase.peek().power) and any(kind and kind.deck for kind in kinds)
        return is_a_deck and self._is_landed_on(phrase.at)

    def _is_landed_on(self, start: int) -> bool:
        """Tells whether the carrier named from that token on is where the aircraft before it are to land."""
        move, kinds = self.moves[-1], self.phrase.book.kinds
        if not move.force or "land" in move.flags:
            return bool(move.force) and self.part in ("land", "link")
        flying = all(
            g.kind == AIRCRAFT or (g.kind in kinds and kinds[g.kind].domain == "air") for g in move.force
        )
        return flying and not move.route and self.phrase.tokens[start - 1].word in ("to", ">")

    def _place(self) -> None:
        token = self.phrase.step()
        move = self.moves[-1]
        still_via = self.last_part == "via" and self.paused and not self._force_is_next()
        part = self.part or ("via" if still_via else "")
        if part == "land" or self._is_landing_place(move, part):
            move.landing = token
        elif part == "home":
            move.home = token
        elif part in ("via", "to"):
            (move.via if part == "via" else move.route).append(token)
        elif part == "link" and move.force:
            move = self._start(MoveGroup(origin=token, linked=True, flags={"ship"}))
        else:
            move = self._origin(move, token, part)
        move.placed = bool(move.force) and part != "home"
        self.last_part = part
        self._expect_anything()

    def _is_landing_place(self, move: MoveGroup, part: str) -> bool:
        """Tells whether this is the last place before any other unit, as in "land 2 ftr Ukr Kar"."""
        if "land" not in move.flags or move.landing or not move.force or part not in ("", "in", "link"):
            return False
        kinds = (token.kind for token in self.phrase.rest if token.kind in ("unit", "place"))
        return next(kinds, "") != "place"

    def _origin(self, move: MoveGroup, token: Token, part: str) -> MoveGroup:
        """Files a place that no word has made a destination, and returns the group that it went to."""
        if move.origin is None and not (self.paused and move.placed):
            move.origin = token
            move.headed = not move.force and self.phrase.peek().word == ":"
        elif move.origin and move.headed and part == "from" and not move.route:
            move.origin, move.route = token, [move.origin]  # "Karelia: 4 inf from Russia"
        elif self._force_is_next() and move.force:
            move = self._start(MoveGroup(origin=token))
        elif not move.route and not self.paused and part != "from":
            move.route.append(token)
        elif not move.route and self.paused and {group.count for group in move.force} == {ALL}:
            move = self._start(MoveGroup(list(move.force), token))  # "everything in Kar and Cauc"
        else:
            self.phrase.at -= 1
            raise self.phrase.puzzled("")
        return move

    def _force_is_next(self) -> bool:
        later = self.phrase.ahead(0)
        later.skip(":", "-", "(")
        return later.at_group()


def _may_mean_all(phrase: Phrase, start: int) -> bool:
    """Tells whether the uncounted word just read has no plural, and is not bare shorthand for one unit."""
    token = phrase.peek(-1)
    if (
        not token.units
        or phrase.at > start + 2
        or phrase.book.plural(token.units[0]) != phrase.book.label(token.units[0])
    ):
        return False
    before = phrase.tokens[start - 1] if start else END
    has_an_article = (bool(start) and token.at > before.at + len(before.text.split())) or (
        not start and token.at > 0
    )
    is_the_word = token.text[:3] == token.units[0][:3]
    return is_the_word and (len(token.text) > 3 or before.kind == "place" or has_an_article)


def read_move_groups(phrase: Phrase, example: str = EXAMPLE) -> list[MoveGroup]:
    phrase.example = example
    return [move for move in _GroupReader(phrase).run() if move != MoveGroup()]

"""One line's words to a form."""

from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.orders.forms import Force, Group
from pbem.games.axis_allies.rulebook import Rulebook
from pbem.games.reading.problems import ambiguous, unreadable
from pbem.games.reading.words import Cursor, listed, tokens

MOVE = "3 infantry, 1 armor from Karelia to Ukraine"
VOYAGE = "transport from Japan SZ: load 2 infantry from Japan; unload 2 infantry in Manchuria"
RAID = "raid Germany with 1 bomber from United Kingdom"
ROCKET = "rocket from Karelia at Germany"
LAND = "land 2 fighters on carrier in Hawaii SZ"
PLACE = "5 infantry, 1 armor in Russia"
BUY = "Buy: 5 infantry, 1 armor"
CLAUSES = "Battle Ukraine: lose infantry, armor; retreat to Karelia after round 2"

_JOINERS = {"from", "to", "via", "in", "with", "at", "by", "on", "after", "if", "and"}
_STANCES = {
    "fight to the end": forms.Stance("fight to the end"),
    "kaac": forms.Stance("fight to the end"),
    "save air at all costs": forms.Stance("save air at all costs"),
    "saac": forms.Stance("save air at all costs"),
    "save air": forms.Stance("save air"),
    "sa": forms.Stance("save air"),
    "take at all costs": forms.Stance("take at all costs"),
    "taac": forms.Stance("take at all costs"),
}
_FIXED: dict[str, forms.Clause] = {
    **_STANCES,
    "no bombardment": forms.Bombard(),
    "ask me": forms.Ask(),
    "do not ask me": forms.Ask(wanted=False),
    "don't ask me": forms.Ask(wanted=False),
    "defaults": forms.Defaults(),
}
_SUBS = ("submarines", "submarine", "subs", "sub")


class Grammar(Cursor):
    def __init__(self, book: Rulebook, text: str) -> None:
        super().__init__(tokens(text))
        self.book = book

    def space(self, example: str) -> str:
        start = self.at
        found = self.book.space_names.take(self)
        if len(found) > 1:
            raise ambiguous("which-space", f"That could be {listed(found, 'or')}.", "Write the name in full.")
        if found and (not self.next.isalpha() or self.next in _JOINERS):
            return found[0]
        self.at = start
        if not (name := self._unknown_name()):
            raise self.puzzled("the name of a space", example)
        hint = self.book.space_names.hint(name, "The board in the latest report has every name.")
        raise unreadable("unknown-space", f'I know no space called "{name}".', hint)

    def _unknown_name(self) -> str:
        words = []
        for word in self.words[self.at :]:
            if word in _JOINERS or not (word.isalpha() or word == "-"):
                break
            words.append(word)
        return " ".join(words).replace(" - ", "-")

    def via(self, example: str) -> tuple[str, ...]:
        spaces = [self.space(example)] if self.take("via") else []
        while spaces and self.take(", and", ",", "and") and not self.done:
            spaces.append(self.space(example))
        return tuple(spaces)

    def group(self, example: str, default: int) -> Group:
        count = self.count()
        if count == 0:
            raise unreadable("zero-count", "An order cannot be for 0 units.", "Leave that part out.")
        owner = self.book.power_names.take(self)
        kinds = self.book.kind_names.take(self)
        if len(kinds) > 1:
            raise ambiguous("which-unit", f"That could be {listed(kinds, 'or')}.", "Write the unit in full.")
        if kinds:
            return Group(kinds[0], count or default, owner[0] if owner else "")
        if not self.next.isalpha() or self.next in _JOINERS:
            raise self.puzzled("a unit", example)
        hint = self.book.kind_names.hint(self.next, f"The units are {listed(self.book.kinds)}.")
        raise unreadable("unknown-unit", f'I know no unit called "{self.next}".', hint)

    def force(self, example: str, default: int = 1) -> Force:
        groups = [self.group(example, default)]
        while self.take(", and", ",", "and", "+") and not self.done:
            groups.append(self.group(example, default))
        return tuple(groups)

    def under(self, heading: str) -> forms.Form:
        match heading:
            case "research":
                return self.research()
            case "buy":
                return self.buy()
            case "place":
                return self.place()
        return self.movement(heading)

    def research(self) -> forms.Research:
        dice = 0 if self.take("none", "nothing") else self.count()
        if dice is None:
            raise self.puzzled("a number of dice", "Research: 2 dice")
        self.take("dice", "die", "dies")
        self.finish("Research: 2 dice")
        return forms.Research(dice)

    def buy(self) -> forms.Buy:
        force = () if self.take("nothing", "none") else self.force(BUY)
        self.finish(BUY)
        return forms.Buy(force)

    def place(self) -> forms.Place:
        force = self.force(PLACE)
        self.need("in", "at", "on", example=PLACE)
        form = forms.Place(force, self.space(PLACE), self.space(PLACE) if self.take("from") else "")
        self.finish(PLACE)
        return form

    def movement(self, phase: str) -> forms.Form:
        form: forms.Form
        if self.take("raid"):
            form, example = self._raid(phase), RAID
        elif self.take("rockets", "rocket"):
            form, example = self._rocket(phase), ROCKET
        elif self.take("land"):
            form, example = self._land(), LAND
        elif ":" in self.words[self.at :]:
            form, example = self._voyage(phase), VOYAGE
        else:
            form, example = self._move(phase), MOVE
        self.finish(example)
        return form

    def _after(self, word: str, example: str) -> str:
        self.need(word, example=example)
        return self.space(example)

    def _move(self, phase: str) -> forms.Move:
        force, origin, destination = self.force(MOVE), self._after("from", MOVE), self._after("to", MOVE)
        by_sea = self.take("by sea")
        via = self.via(MOVE)
        return forms.Move(phase, force, origin, destination, via, bool(by_sea or self.take("by sea")))

    def _raid(self, phase: str) -> forms.Raid:
        target = self.space(RAID)
        self.need("with", example=RAID)
        return forms.Raid(phase, target, self.force(RAID), self._after("from", RAID), self.via(RAID))

    def _rocket(self, phase: str) -> forms.Rocket:
        return forms.Rocket(phase, self._after("from", ROCKET), self._after("at", ROCKET))

    def _land(self) -> forms.Land:
        force = self.force(LAND)
        origin = self.space(LAND) if self.take("from") else ""
        self.need("on", example=LAND)
        self.take("the", "a")
        self.need("carrier", "carriers", example=LAND)
        return forms.Land(force, self._after("in", LAND), origin)

    def _voyage(self, phase: str) -> forms.Voyage:
        ship = self.group(VOYAGE, 1)
        if not self.book.kinds[ship.kind].carries or ship.count > 1:
            raise unreadable("unreadable", "A voyage is for one transport.", f"Write it like: {VOYAGE}")
        holding = self.force(VOYAGE) if self.take("with") else ()
        self.need("from", "in", example=VOYAGE)
        origin = self.space(VOYAGE)
        self.need(":", example=VOYAGE)
        legs = [self._leg()]
        while self.take(";") and not self.done:
            legs.append(self._leg())
        return forms.Voyage(phase, origin, tuple(legs), holding, ship.owner)

    def _leg(self) -> forms.Leg:
        match self.need("load", "sail", "unload", example=VOYAGE):
            case "load":
                return forms.Load(self.force(VOYAGE), self._after("from", VOYAGE))
            case "sail":
                return forms.Sail(self._after("to", VOYAGE), self.via(VOYAGE))
        force = self.force(VOYAGE)
        self.need("in", "into", "at", example=VOYAGE)
        return forms.Unload(force, self.space(VOYAGE))

    def starts_clause(self) -> bool:
        start = self.at
        self.count()
        found = (self.take(*_SUBS) and self.take("stay", "stays", "withdraw", "withdraws")) or ""
        self.at = start
        found = found or self.take("lose", "retreat", "bombard", *_FIXED)
        self.at = start
        return bool(found)

    def clauses(self) -> list[forms.Clause]:
        found = [self._clause()]
        while self.take(";") and not self.done:
            found.append(self._clause())
        self.finish(CLAUSES)
        return found

    def _clause(self) -> forms.Clause:
        if fixed := self.take(*_FIXED):
            return _FIXED[fixed]
        if self.take("lose"):
            return forms.Lose(self.force(CLAUSES, default=0))
        if self.take("retreat"):
            return self._retreat()
        if self.take("bombard with"):
            example = "bombard with 1 battleship from Japan SZ"
            return forms.Bombard(self.force(example), self.space(example) if self.take("from") else "")
        count = self.count() or 0
        if not self.take(*_SUBS):
            raise self.puzzled("a battle clause", CLAUSES)
        example = "subs withdraw to Red Sea after round 1"
        if self.need("withdraw", "withdraws", "stay", "stays", example=example).startswith("stay"):
            return forms.Subs(withdraw=False)
        to = self.space(example) if self.take("to") else ""
        return forms.Subs(True, to, self._round(example) if self.take("after") else 0, count)

    def _round(self, example: str) -> int:
        self.need("round", example=example)
        if not (number := self.count()):
            raise self.puzzled("the number of a round, from 1", example)
        return number

    def _retreat(self) -> forms.Retreat:
        to = self.space(CLAUSES) if self.take("to") else ""
        if self.take("after"):
            return forms.Retreat(to, "round", self._round(CLAUSES))
        if not self.take("if"):
            return forms.Retreat(to)
        example = "retreat if down to 3 units"
        theirs = self.take("defenders", "defender")
        self.need("down to", example=example)
        if (number := self.count()) is None:
            raise self.puzzled("a number of units", example)
        self.take("units", "unit")
        return forms.Retreat(to, "defenders" if theirs else "attackers", number)

"""A side starts a sub attack, and says which of its subs join (SSW-2)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbem.games.protocol import Data
from pbem.games.tabletop.forms import Form
from pbem.games.wif import sub_odds
from pbem.games.wif.impulses import give_impulse
from pbem.games.wif.names import CONVOY, UNSAID, CounterGroup, Groups, Spot, written
from pbem.games.wif.orders import AreaAnswer, ImpulseOrder, shares
from pbem.games.wif.parsing import WifLine
from pbem.games.wif.play import WifPlay, counts
from pbem.games.wif.state import OpenSubAttack, WifPiece
from pbem.games.wif.sub_combat import ask_for_aircraft
from pbem.text.problems import ambiguous, illegal
from pbem.text.words import clause, listed

_LEAD = "start|initiate|declare|launch|make|conduct|do|begin|open|run|resolve|strategic"
_VERB = "attacks?|warfare|ssw"
_ALL_SUBS = CounterGroup("sub", None)
_ANY_SUBS = (CounterGroup("sub", UNSAID), _ALL_SUBS)  # as in "Sub attack" and "subs attack", which pick none
_SHIPS = ("ship", "carrier", "asw", "aircraft")


@dataclass
class SubAttack(ImpulseOrder):
    opens = rf"(?=(?:(?:{_LEAD}|my|our|an?|all|both|and|x|\d+|{{_:unit}}) )*(?:{_VERB})(?!\S))"
    example = "Sub attack in North Atlantic with 2 Type VII, 1 Type IX"
    meaning = (
        "On the enemy's Convoy Section, in one area or several. If you name no subs, all in the sea box join"
    )

    areas: tuple[str, ...] = ()  # none, until the guesser has filled them in
    groups: Groups = (_ALL_SUBS,)

    def read(self, line: WifLine) -> None:
        line.take_all(_LEAD)
        line.take(r"(?<=_ )an?(?= (?:_ )?(?:{_:unit} )?attack(?!\S))")  # "a sub attack" counts no subs
        says_ssw = line.has("ssw")
        rest = line.split(_VERB)
        named, targets = self._take_units(line, rest)
        station = self._take_areas(line, rest)
        at_convoys = self._take_convoy_section(rest)
        to_each = rest.take("each")
        rest.take_all("all|again|both|on|against|combat|your|enemy")
        rest.finish(self.example)
        subs = tuple(group for group in named if group not in _ANY_SUBS)
        self.groups = line.speakers_own(subs or (_ALL_SUBS,))
        if station is not None:
            self.groups = tuple(replace(group, section=station) for group in self.groups)
        if self._counts_for_several and not to_each:
            reason = "That does not say which subs attack where."
            raise ambiguous("which-units", reason, "Give each area a line.")
        has_ships = bool(subs) and subs == named and line.has_only(subs, *_SHIPS)
        if not line.has_only(targets, "convoy point") or (has_ships and (targets or at_convoys)):
            raise line.incomplete("A sub attack is by subs, on convoys. Anything else is Naval combat.")
        if not (says_ssw or at_convoys or named or targets):
            raise line.incomplete("That does not say whether it is a sub attack or naval combat.")
        if not self.areas:
            line.guesses.append("It names no area, so I took it for each one where your subs can attack.")
        self.stake = f"sub attack in {listed(self.areas)}"

    def _take_units(self, line: WifLine, rest: WifLine) -> tuple[Groups, Groups]:
        """Takes the units on both sides of the verb, and returns the sender's own and the enemy's."""
        before = line.take_groups(UNSAID)
        has_with = rest.has(r"with (?:\S+ ){0,3}{_:unit}")
        targets = rest.take_targets() if has_with else ()
        after = rest.take_groups(UNSAID)
        others = tuple(
            it for it in after if line.has_only((it,), "convoy point") or (line.is_enemy(it) and not has_with)
        )
        return (*before, *(group for group in after if group not in others)), (*targets, *others)

    def _take_areas(self, line: WifLine, rest: WifLine) -> int | None:
        """Takes the areas, and returns the section that the subs are said to be in, if any."""
        own = rest.take_spot("from|with _ in")
        areas = [*line.take_areas(), *rest.take_areas(), *([own.place] if own else [])]
        self.areas = line.areas_only(list(dict.fromkeys(areas)))
        line.doubt_list(self.areas)
        rest.take("there" if areas else "everywhere|(?:all|every|each|both) (?:sea )?(?:areas?|zones?)")
        return own.section if own else None

    @property
    def _counts_for_several(self) -> bool:
        return len(self.areas) > 1 and any(group.count for group in self.groups)

    def _take_convoy_section(self, rest: WifLine) -> bool:
        if not rest.has("convoy|_ {_:section}|{_:section} (?:of |in )?_"):
            return False
        if rest.take_section() != CONVOY:
            fix = "To say which subs join, write it like: with 2 Type VII in section 3"
            raise illegal("no-convoys", "A sub attack is on the Convoy Section.", fix, "P-6")
        return True

    def __str__(self) -> str:
        each = " each" if self._counts_for_several else ""
        return f"Sub attack{clause('in', ', '.join(self.areas))}{clause('with', written(self.groups))}{each}"

    def parts(self, play: WifPlay, seats: Sequence[str]) -> Sequence[Form[WifPlay]]:
        """Returns an attack for each area. If the sender has several powers, the others commit their subs."""
        attacks = [replace(self, areas=(area,)) for area in self.areas] or [self]
        if len(seats) == 1 or self.groups == (_ALL_SUBS,):
            return attacks
        parts: list[Form[WifPlay]] = []
        for attack in attacks:
            for n, (seat, groups) in enumerate(
                shares(play, self.due(play, seats), self.groups, None).items()
            ):
                parts.append(CommitSubs(groups) if n else replace(attack, groups=groups))
                parts[-1].speaker = seat
        return parts

    def _area(self, play: WifPlay, seat: str) -> str:
        areas = self.areas or open_areas(play, seat)
        if len(areas) != 1:
            fix = (
                f"Name one of {listed(areas, 'or')}."
                if areas
                else "Your subs can attack nowhere as they stand."
            )
            raise ambiguous("which-area", "That does not name one sea area.", fix)
        return areas[0]

    def odds(self, play: WifPlay, seat: str) -> Data:
        if play.state.attack and self.areas in ((), (play.attack.area,)):
            return sub_odds.odds(play)
        area, side = self._area(play, seat), play.side_of(seat)
        if play.convoy_points(side, area) and not play.convoy_points(play.scenario.enemy(side), area):
            side = play.scenario.enemy(side)  # the convoy side asks what it has to fear
        if side != play.active:
            give_impulse(play, side)
        # Partners are taken to commit their subs.
        play.state.seats = []
        play.state.voyage = play.state.combat = play.state.question = None
        sailed = [sub for group in self.groups for sub in sub_odds.sail_there(play, group, area)]
        play.state.attack = OpenSubAttack(area=area, subs=[sub.id for sub in self._joining(play, side, area)])
        return sub_odds.odds(play) | {"sailed": counts(sailed), "supposed": ""}

    def carry_out(self, play: WifPlay, seat: str) -> None:
        play.enter_phase(seat, "sub warfare")
        area = self._area(play, seat)
        subs = self._joining(play, seat, area)
        if area in play.state.attacked:
            reason = f"{area} has had its sub attack in this impulse."
            raise illegal("attacked-already", reason, "Wait for the next.", "P-6")
        play.state.attacked.append(area)
        partners = [each for each in play.owners(play.box(play.active, area, "sub")) if each != seat]
        play.state.attack = OpenSubAttack(area=area, subs=[], partners=partners)
        _join(play, subs)
        convoy = play.convoy(play.inactive, area)
        play.tell_for("sub-attack", seat, space=area, subs=counts(subs), convoy=counts(convoy))
        _ask_for_subs(play)

    def _joining(self, play: WifPlay, seat: str, area: str) -> list[WifPiece]:
        """Returns the seat's subs that would attack. Raises Refused if there could be no such attack."""
        enemy = play.inactive
        boxed = play.box(play.active, area, "sub")
        if all(sub.face_down for sub in boxed):
            reason = f"A sub attack needs a face-up sub in the sea box of {area}, and you have none there."
            raise illegal("no-face-up-sub", reason, "Sail one there from a port.", "SSW-2", knock_on=True)
        if not play.convoy_points(enemy, area):
            reason = f"The {enemy} have no convoy point in the Convoy Section of {area}."
            raise illegal("no-convoys", reason, "Anything else is a matter for Naval combat.", "P-6")
        if self.groups == (_ALL_SUBS,):
            return play.owned(seat, _highest_first(boxed))
        return _named_subs(play, seat, self.groups, area)


def _highest_first(pieces: Sequence[WifPiece]) -> list[WifPiece]:
    return sorted(pieces, key=lambda piece: -(piece.section or 0))


def _named_subs(play: WifPlay, seat: str, groups: Groups, area: str) -> list[WifPiece]:
    boxed = play.box(play.active, area, "sub")
    among = _highest_first(play.at(seat, Spot(area)))
    subs = play.pick(groups, among, f"in {area}", boxed.__contains__, lambda piece: piece.counter)
    for sub in subs:
        if sub not in boxed:
            reason = f"Only subs in the sea box can join, and not {sub.counter} in {sub.spot}."
            raise illegal("cannot-join", reason, "Leave it out. Ships fight by Naval combat.", "SSW-2")
    return subs


def _join(play: WifPlay, subs: Sequence[WifPiece]) -> None:
    for sub in subs:
        sub.attacked = True
        play.attack.subs.append(sub.id)


def _ask_for_subs(play: WifPlay) -> None:
    """Asks the next partner that has subs in the sea box whether they join, and then the convoy side."""
    attack = play.attack
    if attack.partners:
        play.ask("commit", attack.partners.pop(0), attack.area)
    elif attack.subs:
        ask_for_aircraft(play)
    else:
        play.state.attacked.remove(attack.area)
        play.state.attack = None


@dataclass
class CommitSubs(AreaAnswer):
    opens = "commit"
    example = "Commit all subs"
    meaning = 'When a partner makes a sub attack where you have subs. Or name some, or "Commit nothing"'

    groups: Groups = (_ALL_SUBS,)

    def read(self, line: WifLine) -> None:
        self.groups = () if line.take("nothing|none|no {unit}") else line.need_groups()
        super().read(line)

    def __str__(self) -> str:
        return f"Commit {written(self.groups) or 'nothing'}"

    def whose(self, play: WifPlay, seats: Sequence[str]) -> Sequence[str]:
        return [self.speaker] if self.speaker else super().whose(play, seats)

    def carry_out(self, play: WifPlay, seat: str) -> None:
        area = play.close_question(seat, "commit").area
        subs = _named_subs(play, seat, self.groups, area)
        _join(play, subs)
        play.tell_for("committed", seat, space=area, subs=counts(subs))
        _ask_for_subs(play)


def possible_attacks(play: WifPlay, seat: str) -> list[str]:
    """Returns an attack with all subs for each area where the seat can still make one."""
    return [str(SubAttack((area,))) for area in open_areas(play, seat)]


def open_areas(play: WifPlay, seat: str) -> list[str]:
    return [
        area
        for area in play.scenario.areas
        if area not in play.state.attacked and play.phase_of(seat) != "naval combat"
        if play.convoy_points(play.inactive, area)
        if not all(sub.face_down for sub in play.owned(seat, play.box(play.active, area, "sub")))
    ]

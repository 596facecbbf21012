"""The powers that have the bomb build silos, and order strikes from them or by bomber."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from pbem.games.axis_allies.economy.buying import BUY
from pbem.games.axis_allies.economy.placement import WITHOUT_COMPLEX, room_without_complex
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import spell_via
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Reaction, Rule
from pbem.games.axis_allies.model.rulebook import UNIT_KINDS, UNIT_STATS
from pbem.games.axis_allies.model.units import Stats, Unit
from pbem.games.axis_allies.movement.moves import send
from pbem.games.axis_allies.movement.routes import shot_length
from pbem.games.axis_allies.movement.select_units import counted_out
from pbem.games.axis_allies.odds.strikes import STRIKES, Strike
from pbem.games.axis_allies.options.cold_war import missile_range
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.moves.resolve import phase_of
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.tokens import Token
from pbem.games.axis_allies.setup import table_lists
from pbem.games.axis_allies.turn.decisions import CHOICES, offered_after
from pbem.games.axis_allies.turn.phases import PHASES, Phase, phases_ahead, with_check
from pbem.games.protocol import Choice
from pbem.text.problems import Problem, Refused, ambiguous, illegal
from pbem.text.words import MAX_COUNT, counted, listed

rule = Rule(
    "nuclear-strikes",
    "The USA and the USSR may each make one nuclear strike a turn, from a silo or by a bomber. It destroys "
    "each unit on a 1 to 3, and stops the territory's next income and production",
    editions=CLASSIC_ONLY,
)

table_lists(rule, "powers", "a power", lambda book: book.powers)

SILO, MISSION = "silo", "nuke"
STRUCK: Reaction[[Play]] = Reaction()
"""The power on turn has made a strike that got through."""
_STATS = Stats(domain="land", cost=15, move=0, fights=False, aliases=("missile silo", "nuclear silo"))

EXAMPLE = "nuke Ukraine from silo in Turkey"
_BY_BOMBER = "nuke Ukraine with 1 bomber from Germany"
_VERBS = frozenset({"nuke", "nukes", "nuking", "nuclear", "atomic", "missile", "missiles", "icbm"})
_PADDING = frozenset({"launch", "launches", "fire", "fires", "weapon", "we", "a", "an"})
_MARKS = ("attack", "raid", "unload", "with", "on", "in", "to", ">", "-", "(", ")", ":", ",", ".", "!")


@dataclass(frozen=True, slots=True)
class Nuke(forms.Added):
    phase: str = field()  # type: ignore[misc]  # as it was written, so that the wrong heading can be told of
    target: str
    origin: str
    force: forms.Force = ()  # with none, it is a missile
    via: tuple[str, ...] = ()

    def __str__(self) -> str:
        if not self.force:
            return f"nuke {self.target} from silo in {self.origin}"
        return f"nuke {self.target} with {forms.spell(self.force)} from {self.origin}{spell_via(self.via)}"


def lacks_the_bomb(position: Position) -> Problem | None:
    armed = position.book.table(rule).get("powers", ("USA", "USSR"))
    if position.power in armed:
        return None
    reason = f"{position.power} has no nuclear weapons: they are for {listed(armed) or 'nobody'} alone."
    return Problem("no-nukes", reason, "Leave this out.", rule.name)


@rule.on(UNIT_KINDS)
def add_silos(kinds: Mapping[str, Stats]) -> Mapping[str, Stats]:
    """Puts silos last, as that is the order that a strike rolls in. A scenario's own silo stands."""
    return {kind: stats for kind, stats in kinds.items() if kind != SILO} | {SILO: kinds.get(SILO, _STATS)}


@rule.on(UNIT_STATS)
def flat_price(stats: Stats, kind: str, technologies: tuple[str, ...]) -> Stats:
    return stats.but(cost=_STATS.cost) if kind == SILO else stats


@rule.on(BUY)
def only_with_the_bomb(position: Position, kind: str, count: int) -> Problem | None:
    return lacks_the_bomb(position) if kind == SILO else None


@rule.on(WITHOUT_COMPLEX)
def where_we_have_infantry(room: int | Problem, position: Position, kind: str, space: str) -> int | Problem:
    if kind != SILO or space not in position.book.land:
        return room
    if position.is_friendly(space) and any(unit.kind == "infantry" for unit in position.mine(space)):
        return MAX_COUNT
    reason = f"{position.power} has no infantry in {space} to build a silo."
    return Problem(
        "no-infantry", reason, "Name a territory where it has one, its own or an ally's.", rule.name
    )


def striker(position: Position) -> Unit | None:
    return next((unit for unit in position.state.units() if unit.mission == MISSION), None)


@rule.carries_out(Nuke)
def order_strike(play: Play, order: Nuke) -> None:
    if problem := lacks_the_bomb(play):
        raise Refused([problem])
    if play.turn.phase != "combat":
        raise illegal("wrong-phase", "That is an attack.", "Put it under Combat:.", rule.name)
    if striker(play):
        raise illegal("second-nuke", "A power makes one nuclear strike a turn.", "Choose one.", rule.name)
    if not play.is_hostile(order.target):
        reason = f"The enemy {'has no ships in' if order.target in play.book.sea else 'does not hold'}"
        raise illegal("no-target", f"{reason} {order.target}.", "Choose another target.", rule.name)
    if order.force:
        _send_bomber(play, order)
    else:
        _aim_missile(play, order)


def _send_bomber(play: Play, order: Nuke) -> None:
    force = counted_out(play, order.force, order.origin)
    if not all(play.kind(group.kind).raid_dice for group in force):
        reason = "Only a bomber carries the bomb, and it has no escort."
        raise illegal("not-a-bomber", reason, "Send 1 bomber alone.", rule.name)
    if sum(group.count for group in force) > 1:
        raise illegal("second-nuke", "One bomber makes a turn's one strike.", "Send 1 bomber.", rule.name)
    for route, flown in send(play, force, order.origin, order.target, order.via, MISSION).items():
        play.echo(replace(order, force=flown, via=route[1:-1]))


def _aim_missile(play: Play, order: Nuke) -> None:
    silo = next((unit for unit in play.mine(order.origin) if unit.kind == SILO), None)
    if not silo:
        reason = f"{play.power} has no silo in {order.origin}."
        raise illegal("no-units", reason, "Fire from a territory where it has one.", rule.name)
    distance, reach = shot_length(play, silo, order.target), play.book.numbers[missile_range.rule.name]
    if distance > reach:
        way = f"is {counted(distance, 'space')} from {order.origin}"
        reason = f"{order.target} {way}, and a missile flies {reach}."
        raise illegal("out-of-range", reason, "Choose a nearer target.", missile_range.rule.name)
    play.commit(silo, mission=MISSION, target=order.target)
    play.echo(order)


def _contested(play: Play) -> Iterator[Problem]:
    """Objects if the target has another attack this turn: a battle, landing, blitz, raid or shot."""
    if not (bearer := striker(play)):
        return
    target = bearer.target or bearer.space
    for unit in play.all_mine():
        blitzing = play.stats(unit).domain == "land" and target in unit.path[1:]
        if unit != bearer and (target in (unit.space, unit.target) or blitzing):
            reason = f"{target} is contested: {play.power} attacks it in another way this turn."
            fix = "Strike elsewhere, or call off the other attack."
            yield Problem("contested", reason, fix, rule.name, line=play.moved_by.get(bearer.id))
            return


@rule.on(PHASES)
def check_the_target(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    return with_check(phases, "combat", _contested)


@rule.on(CHOICES)
def suggest(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    if lacks_the_bomb(position):
        return choices
    units = position.all_mine()
    ways = []
    if silo := next((unit for unit in units if unit.kind == SILO), None):
        meaning = f"one strike a turn; a missile flies {position.book.numbers[missile_range.rule.name]}"
        ways.append(Choice(f"Combat: nuke <space> from silo in {silo.space}", meaning))
    if bomber := next((unit for unit in units if position.stats(unit).raid_dice), None):
        meaning = "one strike a turn; guns and fighters there may stop a bomber"
        ways.append(Choice(f"Combat: nuke <space> with 1 {bomber.kind} from {bomber.space}", meaning))
    return offered_after(choices, "Combat:", *ways)


@rule.on(CHOICES)
def say_where_a_silo_may_go(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    ahead, price = phases_ahead(position), _STATS.cost
    can_pay = position.holds_capital(position.power) and position.state.cash[position.power] >= price
    may_buy = "buy" in ahead and can_pay and not lacks_the_bomb(position)
    sites = [space for space in position.book.land if room_without_complex(position, SILO, space)]
    if not (sites and "place" in ahead and (may_buy or position.turn.bought.get(SILO))):
        return choices
    meaning = f"it costs {price}, and needs no complex but an infantry of yours, as in {listed(sites, 'or')}"
    at = next((n for n, choice in enumerate(choices) if "End turn" in choice.text), len(choices))
    return (*choices[:at], Choice("Place: 1 silo in <space>", meaning), *choices[at:])


@dataclass
class _Parts:
    target: str = ""
    origin: str = ""
    via: list[str] = field(default_factory=list)
    force: forms.Force = ()
    missile: bool = False


def _is_silo(term: Token) -> bool:
    """Says whether the word means a silo, even in a game that has no such unit."""
    return SILO in term.units or term.text in (SILO, f"{SILO}s")


def _is_prose(term: Token) -> bool:
    return term.kind == "unknown" and term.text not in _VERBS | _PADDING and not _is_silo(term)


def _is_meant(context: Context, phrase: Phrase) -> bool:
    """Says whether a strike is ordered. It is final, so a threat like "I will nuke Moscow" is chat."""
    terms = phrase.rest
    verb = next((term for term in terms if term.text in _VERBS), None)
    if not verb or (context.section in ("buy", "place") and verb.text.startswith(("missile", "nuclear"))):
        return False
    places = sum(term.kind == "place" and term.text != "we" for term in terms)
    prose = sum(map(_is_prose, terms))
    if any(term.kind == "unit" or _is_silo(term) for term in terms):
        return bool(places or context.target)
    if phrase.has("from"):
        return bool(places) and prose < 2
    opens = verb is terms[0] and (not verb.at or phrase.peek(-1).word == ":")
    if not opens or phrase.has("!", "?"):
        return False
    if places:
        return not prose
    one_word = len(terms) == 2 and _is_prose(terms[1])  # perhaps a misspelt target
    return one_word and bool(context.book.space_names.nearest(terms[1].text, 80))


@rule.reads(EXAMPLE)
def read_strike(context: Context, phrase: Phrase) -> bool:
    """Reads a strike in any word order."""
    if not _is_meant(context, phrase):
        return False
    parts = _parts(phrase)
    if not (target := parts.target or context.target) or (parts.missile and parts.force):
        raise phrase.puzzled("a target, and either a silo or a bomber")
    origin, force = _launcher(context, phrase, parts)
    if parts.via and not force:
        raise ambiguous("ambiguous", "A missile takes no route.", f"Write it like: {EXAMPLE}")
    phase, floating = phase_of(context, attacks=True)
    context.say(Nuke(phase, target, origin, force, tuple(parts.via)), floating)
    return True


def _parts(phrase: Phrase) -> _Parts:
    parts, role = _Parts(), ""  # of the next place
    while not phrase.done:
        term = phrase.peek()
        if _is_silo(term) or (term.kind == "number" and _is_silo(phrase.peek(1))):
            phrase.step()
            parts.missile = True
            role = "origin" if not parts.origin else ""
        elif phrase.at_group():
            phrase.example = _BY_BOMBER
            parts.force += phrase.force(plural=1)
            role = "origin" if not parts.origin else ""
        elif term.text in _VERBS or _is_padding(phrase):
            role = "target" if phrase.step().text in _VERBS else role
        elif term.kind == "number" and phrase.peek(1).text in _VERBS and term.number == 1:
            phrase.step()
        elif word := phrase.take("from", "via", *_MARKS):
            role = _role_after(word, role, parts)
        elif role == "via":
            parts.via.append(phrase.place())
        else:
            _read_place(phrase, role, parts)
            role = ""
    return parts


def _read_place(phrase: Phrase, role: str, parts: _Parts) -> None:
    if not parts.origin and (role == "origin" or (role != "target" and (parts.target or _leads(phrase)))):
        parts.origin = phrase.place()
    elif not parts.target and role != "origin":
        parts.target = phrase.place()
    else:
        raise phrase.puzzled("")


def _role_after(word: str, role: str, parts: _Parts) -> str:
    if word in ("from", "via"):
        return "origin" if word == "from" else word
    return "target" if word in ("to", ">", "attack") and not parts.target else role


def _is_padding(phrase: Phrase) -> bool:
    """Says whether the next word can be passed over. "WE" is Western Europe, but for in "we nuke"."""
    if phrase.peek().text != "we":
        return phrase.peek().text in _PADDING
    return phrase.peek(1).text in _VERBS | _PADDING and phrase.peek(-1).word in ("", ":")


def _leads(phrase: Phrase) -> bool:
    """Says whether this place fires, as in "Turkey silo nukes Ukraine", not "Ukraine: nuke from Turkey"."""
    return not phrase.has("from") and phrase.peek(1).word != ":"


def _launcher(context: Context, phrase: Phrase, parts: _Parts) -> tuple[str, forms.Force]:
    """Returns where the strike starts, and its bomber. What is unsaid is taken if only one way fits."""
    if parts.origin and (parts.missile or parts.force):
        return parts.origin, parts.force
    if not (parts.origin or parts.missile or parts.force or context.section == "combat"):
        fix = f"Write it like: {EXAMPLE}, or: {_BY_BOMBER}. If it is only a threat, start it with Say:"
        raise ambiguous("ambiguous", "This does not say what makes the strike.", fix)
    bombers = [kind for kind, stats in context.book.kinds.items() if stats.raid_dice]
    kinds = [SILO] if parts.missile else [parts.force[0].kind] if parts.force else [SILO, *bombers]
    ways = {
        f"the {kind} in {space}": (space, () if kind == SILO else parts.force or (forms.Group(kind, 1),))
        for kind in kinds
        for space in context.spaces_with(kind)
        if parts.origin in ("", space)
    }
    if ways:
        return ways[phrase.doubts.settle("launcher", "what makes the strike", list(ways))]
    if not parts.origin:
        raise phrase.puzzled("the place of a silo or a bomber")
    return parts.origin, ()


@rule.on(STRIKES)
def every_way(position: Position, target: str) -> Iterator[Strike]:
    if lacks_the_bomb(position):
        return
    for unit in {(unit.space, unit.kind): unit for unit in position.all_mine()}.values():
        if unit.kind == SILO:
            yield Strike("a nuclear missile", [Nuke("combat", target, unit.space)])
        elif position.stats(unit).raid_dice:
            yield Strike(
                "a nuclear bomber", [Nuke("combat", target, unit.space, (forms.Group(unit.kind, 1),))]
            )

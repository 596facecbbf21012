"""A replay names the rules behind whatever a player might dispute in its events."""

import re
from collections.abc import Iterator, Sequence

from pbem.games.axis_allies.combat.battle import ORDERED_FIRE
from pbem.games.axis_allies.combat.plan import FIRE_PLAN
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rulebook import UNIT_KINDS, UNIT_STATS
from pbem.games.axis_allies.model.units import Stats
from pbem.games.axis_allies.odds.result_likelihood import empty_board_before
from pbem.games.protocol import Data, Event

_RULES = {
    "SE-3.2": "A 6 is a breakthrough, and a further die picks the technology.",
    "SE-3.3": "That die is thrown again if it picks a technology that the power has.",
    "SE-4.1": "A unit hits by rolling its value or lower, and dies of one hit.",
    "SE-5.7": "A neutral is undefended. Whoever first enters or overflies it pays a fee, and owns it.",
    "SE-6.4": "An attacking transport rolls nothing, but can be hit.",
    "SE-8.10": "Cargo does not fight, and is lost with what carries it.",
    "SE-9.1": "A gun rolls for each aircraft, and one that it hits never fires.",
    "SE-9.4": "A gun's hits are not aimed: the attacker's order of loss takes them.",
    "SE-9.5": "A gun fires at every combat flight that passes over it.",
    "SE-10.2": "A defender that is hit still fires back in that round.",
    "SE-10.3": "Each side's order of loss picks its casualties. Without one, SE-20.1 and SE-20.2 do.",
    "SE-10.5": "Attacking submarines fire first, and a ship that they sink does not fire back.",
    "SE-10.6": "Defending submarines have no first shot, so what they hit has already fired.",
    "SE-10.7": "Submarines cannot hit aircraft. With no ship to fire at, they do not roll.",
    "SE-10.8": "A defending transport fires at aircraft too.",
    "SE-10.10": "Defending fighters that lose their carrier need a deck or a friendly island in that zone.",
    "SE-10.12": "If both sides are wiped out, nothing is captured.",
    "SE-10.13": "Allies defend together. Of their standing orders, the one with more units there prevails.",
    "SE-11.2": "Attackers retreat together, to one space that some of them came from.",
    "SE-11.4": "Ships cannot retreat into one of this turn's battle zones. With no way back, they fight on.",
    "SE-11.5": "Submarines may withdraw after a round: the attacker's first, then the defender's.",
    "SE-11.7": "Defending submarines can leave only for a zone with no enemy and no battle this turn.",
    "SE-11.9": "A submarine that only aircraft attack must still sit out the first round.",
    "SE-12.2": "Troops go ashore only once the enemy's ships off the beach are gone.",
    "SE-12.4": "Each battleship off the beach has one support shot, in round 1. What it hits still fires.",
    "SE-12.5": "There is no support shot from a zone where a sea battle was fought.",
    "SE-12.6": "Nobody retreats from a landing, whatever was ordered.",
    "SE-13.2": "Each bomber that gets through rolls for damage, and the owner pays no more than it has.",
    "SE-13.4": "A rocket does one die of damage, and nothing fires at it.",
    "SE-14.1": "Only land units take a territory.",
    "SE-14.2": "A territory's gun and complex change hands with it.",
    "SE-14.3": "A territory that began the game as an ally's is liberated for that ally.",
    "SE-14.4": "While the enemy holds an ally's capital, you keep what you would have liberated for it.",
    "SE-14.6": "A power whose capital falls loses its cash to the captor.",
    "SE-15.3": "An aircraft that has no landing place when its turn ends is lost.",
    "SE-16.8": "Units that were bought and not placed are lost.",
    "SE-20.3": "Unless ordered otherwise, a land attack is broken off once only aircraft are left.",
    "SE-20.4": "Unless ordered otherwise, submarines withdraw once they face only aircraft.",
}
_BY_KIND = {
    "research": "SE-3.2",
    "overflight": "SE-9.5",
    "raid": "SE-13.2",
    "rocket": "SE-13.4",
    "diverted": "SE-10.10",
    "forfeited": "SE-16.8",
}
_BY_LOSS = {"aboard": "SE-8.10", "anti-air": "SE-9.4", "battle": "SE-10.3"}
_BY_PURPOSE = {"anti-air": "SE-9.1", "overflight": "SE-9.1", "support": "SE-12.4", "fire": "SE-4.1"}
_IN_BATTLE = {FIRE_PLAN, ORDERED_FIRE, UNIT_STATS, UNIT_KINDS}


def rules_behind(position: Position, step: Sequence[Event], space: str) -> dict[str, str]:
    """Returns a sentence for each rule, technology and option that bore on a space or, with none, a step."""
    book = position.book
    shown = {n: event for n, event in enumerate(step) if not space or event.data.get("space") == space}
    events = shown.values()
    foiled = {event.data["space"] for event in events if _foils_subs(position, event)}
    cited = {name for event in events for name in _cited(position, event, foiled)}
    cited |= {_of_a_crash(position, step[n:]) for n, event in shown.items() if _is_crash(event)}
    cited = {
        *map(book.cites, cited),
        *(name for event in events for name in book.gather(CITES, position, event)),
    }
    sentences = _RULES | {name: text for rule in book.rules for name, text in rule.explains.items()}
    found = {name: sentences[name] for name in sorted(cited & sentences.keys(), key=_in_order)}
    for n, event in shown.items():
        if event.kind in ("battle", "paused", "raid"):
            found |= _technologies(empty_board_before(position, step[n:], position.power), event.data)
    fought = any(event.kind == "volley" for event in events)
    kinds = {event.kind for event in events}
    for rule in (option for option in book.options if not option.explains):
        if (fought and _IN_BATTLE & rule.handlers.keys()) or kinds & rule.formatters.keys():
            found[rule.name] = f"{rule.summary}. This option prevails over the rules above."
    return found


def _in_order(number: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", number)]


def _foils_subs(position: Position, event: Event) -> bool:
    defenders = position.stats_in(event.data.get("defenders", {}))
    return any(stats.foils_first_strike for stats in defenders)


def _cited(position: Position, event: Event, foiled: set[str]) -> Iterator[str]:
    it = event.data
    yield _BY_KIND.get(event.kind, "")
    match event.kind:
        case "battle" | "paused":
            yield from _of_the_forces(position, it)
        case "volley":
            yield _BY_PURPOSE.get(it["purpose"], "")
            if it["purpose"] == "fire" and it["hits"]:
                yield _of_a_hit(position, it, it["space"] in foiled)
        case "lost":
            yield _BY_LOSS.get(it["cause"], "")
        case "round" if it["number"] > 1 and it["space"] in position.book.sea:
            yield "SE-11.4"
        case "withdrew" if any(stats.is_sub for stats in position.stats_in(it["units"])):
            yield from ("SE-11.5", "SE-20.4")
        case "retreated":
            yield "SE-11.2" if it["to"] else "SE-20.3"
        case "result" if it["result"] == "draw":
            yield "SE-10.12"
        case "result" if it["result"] == "cleared" and it["space"] in position.book.land:
            yield "SE-14.1"
        case "captured":
            yield from _of_a_capture(position, it)
        case "technology" if not it["new"] and "wasted" not in it:
            yield "SE-3.3"


def _of_the_forces(position: Position, battle: Data) -> Iterator[str]:
    attackers, defenders = position.stats_in(battle["attackers"]), position.stats_in(battle["defenders"])
    if battle.get("amphibious"):
        yield from ("SE-12.2", "SE-12.5", "SE-12.6")
    if not attackers:
        yield "SE-12.2"
    if len(battle["defenders"]) > 1:
        yield "SE-10.13"
    if any(stats.carries and not stats.attack for stats in attackers):
        yield "SE-6.4"
    for own, enemy in ((attackers, defenders), (defenders, attackers)):
        if any(stats.hits == "sea" for stats in own) and any(stats.domain == "air" for stats in enemy):
            yield "SE-10.7"
    flying = [stats.domain == "air" for stats in attackers]
    if any(flying) and any(stats.carries for stats in defenders):
        yield "SE-10.8"
    if any(flying) and any(stats.withdraws for stats in defenders):
        yield from ("SE-11.7", "SE-11.9") if all(flying) else ("SE-11.7",)


def _of_a_capture(position: Position, capture: Data) -> Iterator[str]:
    book, space, captor = position.book, capture["space"], capture["by"]
    original = book.original[space]
    if not capture["previous"]:
        yield "SE-5.7"
    elif book.capital.get(capture["previous"]) == space:
        yield "SE-14.6"
    if capture["units"]:
        yield "SE-14.2"
    if capture["owner"] != captor:
        yield "SE-14.3"
    elif original in book.powers and original != captor and book.allied(original, captor):
        yield "SE-14.4"


def _is_crash(event: Event) -> bool:
    return event.kind == "lost" and event.data["cause"] == "no landing"


def _of_a_crash(position: Position, from_the_crash: Sequence[Event]) -> str:
    """Returns the rule for the aircraft of the power on turn, or else the one for a defender's."""
    ended = (event.data["power"] for event in from_the_crash if event.kind == "turn-ended")
    return "SE-15.3" if next(ended, position.power) in from_the_crash[0].data["units"] else "SE-10.10"


def _of_a_hit(position: Position, volley: Data, foiled: bool) -> str:
    firing = position.kind(volley["firing"][0]["kind"], volley["firing"][0]["power"])
    if volley["side"] == "attacker":
        return "SE-10.5" if firing.first_strike and not foiled else "SE-10.2"
    return "SE-10.6" if firing.first_strike and not firing.defends_first else ""


def _technologies(position: Position, opening: Data) -> dict[str, str]:
    """Returns the technologies that change how the units in a battle or raid fight."""
    book, found = position.book, {}
    forces = opening.get("attackers", {}) | opening.get("defenders", {}) | opening.get("units", {})
    for owner, kinds in forces.items():
        for name in position.state.tech[owner]:
            if any(_fights_differently(book.stats(kind, (name,)), book.stats(kind, ())) for kind in kinds):
                found[f"{name}, for {owner}"] = f"{book.technologies[name].summary}."
    return found


def _fights_differently(improved: Stats, usual: Stats) -> bool:
    return improved.but(cost=usual.cost, move=usual.move) != usual

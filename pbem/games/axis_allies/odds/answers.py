"""A question about the odds is answered here, by mail, in a dry run or on the command line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem import work
from pbem.games.axis_allies.combat import battle_orders
from pbem.games.axis_allies.combat.forces import arriving, by_piece, opposing, shelling
from pbem.games.axis_allies.combat.questions import battles_ahead
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import FIRE_OVERHEAD
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import Battle
from pbem.games.axis_allies.movement.declaration import declare_combat, landing_at
from pbem.games.axis_allies.odds.forecast import figures, forecast, reckon
from pbem.games.axis_allies.odds.hypothetical import give_clauses, put_defenders, stage
from pbem.games.axis_allies.odds.limits import TooBig, within
from pbem.games.axis_allies.odds.matchup import DEPARTURES, Matchup, matchup
from pbem.games.axis_allies.odds.reach import Reach, at_next_attack
from pbem.games.axis_allies.parser.odds import EXAMPLE, REACH_EXAMPLE, OddsQuestion, read_question, read_side
from pbem.games.axis_allies.setup import empty_board
from pbem.games.axis_allies.turn.pending import suppose_success
from pbem.games.protocol import Data, Event, Forces
from pbem.record.dice.source import NoDice
from pbem.text.problems import ambiguous, illegal, unreadable, write_like
from pbem.text.words import listed


def on_no_board(book: Rulebook, attackers: Forces, defenders: Forces) -> tuple[Data, Event]:
    asked = OddsQuestion(
        read_side(book, "attacker", attackers.units, attackers.loses),
        read_side(book, "defender", defenders.units, defenders.loses),
    )
    asked.attacker.technologies += _technologies(book, attackers.technologies)
    asked.defender.technologies += _technologies(book, defenders.technologies)
    if ships := tuple(_bombarding(book, attackers)):
        asked.attacker.clauses.append(forms.Bombard(ships))
    battle = _invented(Play(book, empty_board(book).state, NoDice()), asked, ())
    endings = reckon(battle)
    return figures(endings), Event("odds", forecast(battle, endings))


def _bombarding(book: Rulebook, attackers: Forces) -> Iterator[forms.Group]:
    able = {kind: stats.support for kind, stats in book.kinds.items() if stats.support}
    if attackers.bombard:
        if not able:
            raise illegal("no-support", "No ship has a support shot here.", "Leave out the bombardment.")
        yield forms.Group(max(able, key=able.__getitem__), attackers.bombard)
    if attackers.bombard_cruisers:
        if "cruiser" not in able:
            raise illegal("no-support", "This scenario has no cruisers that bombard.", "Leave them out.")
        yield forms.Group("cruiser", attackers.bombard_cruisers)


def by_mail(play: Play, question: str, seats: Sequence[str]) -> Event:
    """Answers a question, or raises Refused. The play must hold no secret orders but the sender's."""
    asked = read_question(play.book, question)
    if asked.power and not asked.attacker.named:
        with within(work.ORDERS):
            return Event("odds", _with_all_in_reach(play, asked, seats), tuple(seats))
    if not asked.attacker.named and not asked.defender.named:
        return Event("odds", _declared(play, asked, seats), tuple(seats))
    if not (asked.spaces or asked.defender.named):
        fix = f"Name the defenders or their space, as in: {EXAMPLE}"
        raise unreadable("no-defenders", "This does not say whom they attack.", fix)
    space = _space(play, asked) if asked.spaces else ""
    battle = matchup(play, stage(play, asked, space, seats)) if space else _invented(play, asked, seats)
    if space and not (battle.defenders or asked.defender.named or play.is_hostile(space)):
        raise illegal("no-battle", f"Nobody defends {space} against {play.power}.", "Check the name.")
    flown = bool(space) and play.has("air", battle.attackers) and play.book.has_rule_on(FIRE_OVERHEAD)
    assumed = {"supposed_flight": flown, "may_leave": may_leave(play, battle.plan.space)}
    if not space and not any(group.owner for group, _ in asked.defender.groups):
        assumed["owner_guessed"] = _owner_matters(battle)
    return Event("odds", forecast(battle, reckon(battle), space) | assumed, tuple(seats))


def _with_all_in_reach(play: Play, asked: OddsQuestion, seats: Sequence[str]) -> Data:
    """Answers "Odds Germany attacks Karelia" by the battle that is declared, or else the strongest."""
    power = asked.power
    if not asked.spaces or power not in play.book.powers:
        raise write_like("unreadable", "This needs a power that takes turns, and a space.", REACH_EXAMPLE)
    space = _space(play, asked)
    if power == play.power and space in battles_ahead(play) and not asked.defender.named:
        return _declared(play, asked, seats)
    start = at_next_attack(play, power)
    if asked.defender.named:
        put_defenders(start, asked, space, seats)
    if not start.defenders(space):
        fix = f"To suppose some, write: Odds {power} attacks 3 infantry in {space}"
        raise illegal("no-battle", f"Nobody defends {space} against {power}.", fix)
    give_clauses(start, asked, space, seats)
    attack = strongest_attack(Reach(start), space)
    if not attack:
        fix = f"To suppose some units, name them, as in: Odds 2 fighters vs {space}"
        raise illegal("out-of-range", f"Nothing that {power} has can reach {space}.", fix)
    if "too_big" in attack["odds"]:
        raise illegal("past-limit", attack["odds"]["too_big"], "Name fewer units, in the same proportions.")
    return {**attack["odds"], "orders": attack["orders"]}


def strongest_attack(reach: Reach, space: str, with_odds: bool = True) -> Data:
    """Describes an attack with all that could get there, or returns nothing if nothing could."""
    play = reach.attack(space)
    units, gunships = arriving(play, space), shelling(play, space)
    if not (units or gunships) or not play.is_contested(space):
        return {}
    beaches = sorted({unit.space for unit in landing_at(play, space)})
    attack = {
        "power": play.power,
        "units": play.book.describe(Counter(unit.kind for unit in (*units, *gunships))),
        "sea_battles": [zone for zone in beaches if play.is_contested(zone)],
        "orders": [
            event.data["text"] for event in play.events[len(reach.start.events) :] if event.kind == "order"
        ],
    }
    if not (with_odds and opposing(play, space)):
        return attack
    preview = OddsPreview(play)
    declare_combat(play)
    suppose_success(play, False, preview)
    return attack | {"odds": preview.odds_or_limit(space)} if space in preview.battles else attack


def _owner_matters(battle: Matchup) -> bool:
    """Says whether the defenders would fight differently in another enemy's hands."""
    position = battle.position
    enemies = position.book.enemies_of(position.power)
    return any(
        position.stats(unit) != position.stats(unit._replace(owner=power))
        for unit in battle.defenders
        for power in enemies
    )


def _invented(play: Play, asked: OddsQuestion, seats: Sequence[str]) -> Matchup:
    """Stages a battle on no board, where defenders stay unless told to go, and then have room."""
    found = matchup(play, stage(play, asked, "", seats))
    space = found.plan.space
    able = by_piece(unit for unit in play.defenders(space) if play.stats(unit).falls_back)
    havens = {piece: {"": len(units)} for piece, units in able.items()}
    found = replace(found, departures=play.book.gather(DEPARTURES, play, space, havens))
    ordered = any(
        isinstance(form, forms.Defend) and isinstance(form.clause, forms.Subs) for _, form in play.secrets
    )
    return found if ordered else replace(found, subs_leave={})


def _declared(play: Play, asked: OddsQuestion, seats: Sequence[str]) -> Data:
    ahead = battles_ahead(play)
    now = [play.turn.battle.space] if play.turn.battle else ahead
    spaces = [space for space in asked.spaces if space in ahead] if asked.spaces else now
    if len(spaces) > 1:
        raise ambiguous(
            "ambiguous", f"The battle could be {listed(spaces, 'or')}.", f"Write: Odds {spaces[0]}"
        )
    preview = OddsPreview(play)
    if spaces:
        give_clauses(play, asked, spaces[0], seats)
        suppose_success(play, False, preview)
    if not spaces or spaces[0] not in preview.battles:
        where = f" in {listed(asked.spaces[:1])}" if asked.spaces else ""
        example = f"Odds 3 infantry, 1 armor vs {asked.spaces[0]}" if asked.spaces else EXAMPLE
        if asked.spaces and asked.spaces[0] in play.book.sea:
            example = f"Odds 1 submarine, 2 fighters vs {asked.spaces[0]}"
        fix = f'Name the attackers, as in "{example}", or send your orders under Check.'
        raise illegal("no-battle", f"No battle is waiting to be fought{where}.", fix)
    return preview.odds(spaces[0])


def _space(play: Play, asked: OddsQuestion) -> str:
    """Picks the reading of a place's name that the units asked about could fight in."""
    book = play.book
    groups = (*asked.attacker.groups, *asked.defender.groups)
    kinds = [book.kinds[group.kind] for group, _ in groups if group.kind in book.kinds]
    if book.barrages and not any(play.defenders(s) for s in asked.spaces if s in book.sea):
        kinds = [stats for stats in kinds if not stats.support]
    domains = {stats.domain for stats in kinds}
    fitting = [s for s in asked.spaces if ("land" if s in book.sea else "sea") not in domains] or asked.spaces
    spaces = [space for space in fitting if space in book.land] or fitting
    if len(spaces) > 1:
        raise ambiguous("ambiguous", f"The place could be {listed(spaces, 'or')}.", "Write its name in full.")
    return spaces[0]


def _technologies(book: Rulebook, typed: Sequence[str]) -> Iterator[str]:
    """Reads technologies by name, by title or cut short. One flag may hold several."""
    names = book.technology_names
    for text in (part.strip() for each in typed for part in re.split(r"[,;+]|\band\b", each)):
        letters = "".join(filter(str.isalnum, text.casefold()))
        firsts = (name for name, each in book.technologies.items() if not each.needs)
        begun = [name for name in firsts if len(letters) > 2 and name.replace("-", "").startswith(letters)]
        found = names.meanings(text) or begun
        if len(found) == 1:
            yield found[0]
        elif letters not in ("", "none"):
            hint = names.hint(text, f"They are {listed(book.technologies)}.")
            if option := book.option_for(text):
                hint = f"It needs the option {option}."
            raise unreadable("no-such-technology", f'"{text}" is not a technology.', hint)


class OddsPreview:
    """A preview keeps each battle as it stands before its dice, with all earlier ones won without loss."""

    def __init__(self, before: Play) -> None:
        self.battles: dict[str, tuple[Play, Battle]] = {}
        # A gun fires at passing aircraft before any battle can take it. Once one has begun, it has done so.
        units = (
            () if before.turn.battle or not before.book.has_rule_on(FIRE_OVERHEAD) else before.state.units()
        )
        self._guns = {u.space: u.owner for u in units if before.stats(u).anti_air and u.aboard is None}

    def __call__(self, play: Play, battle: Battle) -> None:
        if opposing(play, battle.space) and (play.attackers(battle.space) or shelling(play, battle.space)):
            self.battles[battle.space] = play.fork(), battle

    def odds(self, space: str) -> Data:
        """Returns a battle's odds, with what they leave out. Raises TooBig."""
        play, battle = self.battles[space]
        found = matchup(play, battle)
        aircraft = play.only("air", found.attackers)
        crossed = dict.fromkeys(over for unit in aircraft for over in unit.path[1:-1] if over in self._guns)
        guns = [over for over in crossed if not play.book.allied(self._guns[over], play.power)]
        beaches = {way for unit in found.attackers if unit not in aircraft for way in unit.path[-2:-1]}
        zones = [z for z in self.battles if battle.amphibious and z in beaches and z in play.book.sea]
        left_out = {"guns_on_the_way": guns, "sea_battles": zones, "may_leave": may_leave(play, space)}
        return forecast(found, reckon(found), space) | left_out

    def odds_or_limit(self, space: str) -> Data:
        try:
            return self.odds(space)
        except TooBig as refusal:
            return {"space": space, "too_big": refusal.problems[0].reason}


def may_leave(play: Play, space: str) -> bool:
    """Says whether the attacker's clauses could end the fight early."""
    subs = any(order.withdraw for order in battle_orders.attack_clauses(play, space, forms.Subs))
    retreat = bool(battle_orders.attack_clauses(play, space, forms.Retreat))
    return subs or retreat or "save air" in battle_orders.stance(play, space)

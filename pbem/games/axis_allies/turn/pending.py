"""What has been declared is settled in the order that the rules and the attacker ask for."""

from collections.abc import Callable

from pbem import work
from pbem.games.axis_allies.combat import battle, battle_orders, raids
from pbem.games.axis_allies.combat.questions import ask_defenders
from pbem.games.axis_allies.economy.capture import OVERRUN, capture
from pbem.games.axis_allies.economy.research import suppose_breakthroughs
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import FOR_NOW, Play
from pbem.games.axis_allies.model.rule import Reaction, Value
from pbem.games.axis_allies.model.state import Battle, PendingAction
from pbem.games.axis_allies.movement.declaration import landing_at
from pbem.games.axis_allies.movement.landing import land_stranded, note_decks_owed
from pbem.games.axis_allies.turn.lapsing_answers import drop_answers

BATTLES_OVER: Reaction[[Play]] = Reaction()
"""Runs when the last action on the agenda has been settled."""
PRECEDENCE: Value[int, [Play, PendingAction]] = Value()
"""Gives the class of a raid or battle, from 0. A lower class comes first, whatever the attacker asks."""
PREVIEW: Reaction[[Play, PendingAction, bool]] = Reaction()
"""Runs when a dry run comes to an action, for a rule to give the position its best case with no dice.

The last argument says whether research is to succeed. Check shows the events that are reported here.
"""

BattleViewer = Callable[[Play, Battle], None]
"""Is shown each battle of a dry run, as it stands before its dice."""


def _pass_through(play: Play, action: PendingAction) -> None:
    raids.last_shot(play, action.space)
    _occupy(play, action.space)


def _occupy(play: Play, space: str) -> None:
    play.book.react(OVERRUN, play, space)
    capture(play, space)


_SETTLE: dict[str, Callable[[Play, PendingAction], None]] = {
    "raid": raids.raid,
    "rocket": raids.rocket,
    "passing": _pass_through,
    "battle": lambda play, action: battle.fight(play, action.space),
}


def settle(play: Play) -> None:
    """Works through the agenda, until it is empty or somebody must be asked."""
    ask_defenders(play)
    while agenda := () if play.turn.question else play.turn.agenda:
        chosen = play.decided(
            f"next of {len(agenda)}", lambda: play.turn.agenda.index(_next(play)), for_now=True
        )
        action = agenda[chosen]
        (_SETTLE | play.book.resolvers)[action.kind](play, action)
        if not play.turn.battle:
            _take_off_agenda(play, action)


def suppose_success(play: Play, breakthroughs: bool = True, viewer: BattleViewer | None = None) -> None:
    """Settles the agenda as well as it could go, with no dice: every technology, and no losses."""
    play.turn.question = None
    while play.turn.agenda:
        action = _next(play)
        if breakthroughs:
            suppose_breakthroughs(play, action)
        if action.kind == "passing":
            _occupy(play, action.space)
        elif action.kind == "battle":
            _suppose_won(play, action.space, viewer)
        elif viewer and action.kind in play.book.barrages:
            # If a battle follows, it is shown in place of this, with the barrage still to come.
            viewer(play, Battle(action.space, battle_orders.leaders(play, action.space), ()))
        play.book.react(PREVIEW, play, action, breakthroughs)
        _take_off_agenda(play, action)


def _suppose_won(play: Play, space: str, viewer: BattleViewer | None) -> None:
    begun = play.turn.battle or battle.begin(play, space)
    work.ORDERS.spend(60 * len(play.state.at(space)))  # for the fight itself, which is never counted
    if viewer:
        viewer(play, begun)
    play.book.react(battle.GUNS_FIRED, play, space)
    in_doubt, before = bool(play.defenders(space)), play.state.copy()
    play.state.remove({*play.defenders(space), *(unit for unit in play.enemies(space) if unit.aboard)})
    if battle.is_won(play, space):
        _occupy(play, space)
    play.turn.battle = None
    # Freeing an ally's capital gives territories back (SE-14.4), which a defeat would leave ours to use.
    for territory, owner in before.owners.items():
        if in_doubt and owner == play.power != play.state.owners[territory]:
            play.state.owners[territory] = owner
            for unit in before.at(territory):
                play.state.update(unit, unit)


def _take_off_agenda(play: Play, action: PendingAction) -> None:
    play.turn.agenda = tuple(each for each in play.turn.agenda if each != action)
    play.state.undo = None
    if not play.turn.agenda:
        play.book.react(BATTLES_OVER, play)
    drop_answers(play)
    if not play.turn.agenda:
        for zone in play.turn.fronts:
            if zone in play.book.sea:
                land_stranded(play, zone)
        note_decks_owed(play)
        play.turn.losses = ()
        play.notes = {key: note for key, note in play.notes.items() if not key.startswith(FOR_NOW)}
        # Clauses for a space where no battle came about.
        for space in dict.fromkeys(form.space for _, form in play.secrets if isinstance(form, forms.Attack)):
            battle_orders.reveal(play, space)


def _next(play: Play) -> PendingAction:
    if play.turn.battle:
        return PendingAction("battle", play.turn.battle.space)
    named = [form.space for _, form in play.secrets if isinstance(form, forms.Attack)]

    # Research and a rule's own strikes come before all the battles.
    early = dict.fromkeys(play.book.resolvers, -1) | {"overflight": -3, "passing": -2}

    def urgency(action: PendingAction) -> tuple[int, int]:
        if action.kind in early:
            return early[action.kind], 0
        asked = named.index(action.space) if action.space in named else len(named)
        return play.book.value(PRECEDENCE, 0, play, action), asked

    waiting = sorted(play.turn.agenda, key=urgency)
    first = waiting[0]
    # A raid comes before the territory's battle (SE-13.3), and a sea battle before its landing (SE-12.2).
    before = [each for each in waiting if each.space == first.space and each.kind in ("raid", "rocket")]
    if first.kind == "battle" and first.space in play.book.land:
        zones = {unit.space for unit in landing_at(play, first.space)}
        before += [each for each in waiting if each.kind == "battle" and each.space in zones]
    return before[0] if before else first

"""A host's own house rule imports only this module. docs/developing/house-rules.md walks through one.

The names in capitals are hooks, except FIRST_ROUND, for a volley's `rounds`, and CLASSIC_ONLY, for a rule's
`editions`. Each hook is described where it is declared, beside the code that calls it. The usual ones are:

    UNIT_STATS      changes a unit's cost, move or combat values for the whole game
    FIRE_PLAN       changes who fires at what in one battle, or in some of its rounds
    BUY, PLACE      forbid a purchase or a placement
    STEP, CROSS     forbid a move
"""

# ruff: noqa: F401

from pbem.games.axis_allies.combat.battle import (
    DEFENDERS_LEAVE,
    GUNS_FIRED,
    OPENING_FACTS,
    ORDERED_FIRE,
    ORDERS_USED,
    ROUND_BEGINS,
    ROUND_FIRED,
    STAGES,
    STAY_IN_STALEMATE,
    Stage,
)
from pbem.games.axis_allies.combat.battle_orders import (
    ASK_DEFENDERS,
    BOMBARDING,
    DEFENDERS_CLAUSES,
    USUAL_LOSSES,
)
from pbem.games.axis_allies.combat.clauses import CHECK_CLAUSE, NEEDS
from pbem.games.axis_allies.combat.idle_losses import LOSSES_NAMED
from pbem.games.axis_allies.combat.plan import (
    FIRE_PLAN,
    FIRST_ROUND,
    Condition,
    Departure,
    FirePhase,
    FirePlan,
    Pairing,
    Volley,
)
from pbem.games.axis_allies.combat.questions import BATTLE_CHOICES, CONTESTED_RAIDS, UNDECIDED
from pbem.games.axis_allies.combat.raids import (
    BOMBER_DAMAGE,
    COMPLEX_HIT,
    DAMAGE_DIE,
    FLAK,
    RAID_DEFENCES,
    Bombing,
)
from pbem.games.axis_allies.combat.retreats import (
    AIRCRAFT_AT_RISK,
    FREE_TO_LEAVE,
    ODDS_ARE_BELOW,
    RETREAT,
    RETREATS_UNBIDDEN,
    WITHDRAW,
)
from pbem.games.axis_allies.combat.targets import Kinds
from pbem.games.axis_allies.economy.buying import BONUS_DUE, BUY, INCOME_COLLECTED
from pbem.games.axis_allies.economy.capture import (
    CAPITAL_LOOT,
    CAPITAL_TAKEN,
    CAPTURE,
    NEW_OWNER,
    OVERRUN,
    RETURNED_WITH_LAND,
)
from pbem.games.axis_allies.economy.damage import DAMAGE_LIMIT
from pbem.games.axis_allies.economy.placement import (
    COMPLEXES,
    NEW_COMPLEX,
    OUT_OF_USE,
    PLACE,
    PLACE_IN,
    PLACED_AT_SEA,
    PLACEMENT_LIMIT,
    ROOM_TO_COME,
    UNITS_WAIT,
    UNPLACED_FATE,
    WITHOUT_COMPLEX,
)
from pbem.games.axis_allies.economy.research import (
    DISCOVERED,
    HOW_TO_RESEARCH,
    POSSIBLE_TECHNOLOGIES,
    RESEARCH,
    RESEARCH_AIM,
    RESEARCH_TABLE,
    RESEARCHED,
)
from pbem.games.axis_allies.economy.victory import VICTORIES, VICTORY
from pbem.games.axis_allies.editions.classic import BOMBED, RAID_DAMAGE, REPEATED_DISCOVERY
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import CREDITED, ParsedOrder, Play
from pbem.games.axis_allies.model.position import (
    BORDERS,
    CITES,
    CROSS,
    ENTER_NEUTRAL,
    FIRE_OVERHEAD,
    INCOME,
    RANGE,
    STEP,
    Position,
)
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import TECHNOLOGIES, UNIT_KINDS, UNIT_STATS, Rulebook
from pbem.games.axis_allies.model.scenario import Victory
from pbem.games.axis_allies.model.state import Battle, PendingAction, Side, SpaceMark
from pbem.games.axis_allies.model.units import Stats, Tally, Technology, Unit, adding, granting, tally
from pbem.games.axis_allies.movement.carriers import COUNT_ON_RETREAT, DECKS_TO_COME, LAND, NewDeck
from pbem.games.axis_allies.movement.declaration import (
    ATTACK_DECLARED,
    CHOSEN_BATTLES,
    HAS_ERRAND,
    IN_PASSING,
    MOVE_FAULTS,
    MOVE_FEE,
)
from pbem.games.axis_allies.movement.landing import DIVERT
from pbem.games.axis_allies.movement.moves import JOINS_RAID, ROCKET
from pbem.games.axis_allies.movement.routes import FLIGHT_HOME, HALT, PASSAGE
from pbem.games.axis_allies.movement.select_units import WHAT_IT_DID
from pbem.games.axis_allies.movement.transports import MAY_LOAD, MAY_UNLOAD, UNLOADING
from pbem.games.axis_allies.odds.matchup import DEPARTURES, SUBS_LEAVE_AT_ONCE
from pbem.games.axis_allies.parser.context import SEQUENCE, Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.research_aims import AIMS
from pbem.games.axis_allies.setup import (
    DEPLOY,
    SETUP,
    SPACE_FAULTS,
    STARTING_UNITS,
    TABLE_FAULTS,
    PositionError,
)
from pbem.games.axis_allies.turn.added_orders import DECISION_DUE, DECISIONS, PREGAME, Pregame
from pbem.games.axis_allies.turn.decisions import CHOICES, NOTES, SECTIONS, Section
from pbem.games.axis_allies.turn.pending import BATTLES_OVER, PRECEDENCE, PREVIEW
from pbem.games.axis_allies.turn.phases import (
    PHASES,
    SITS_OUT,
    TURN_BEGINS,
    TURN_END,
    UNPLACED,
    Phase,
    moved,
    with_check,
)
from pbem.games.protocol import Choice, Data, Decision
from pbem.record.dice.source import Purpose
from pbem.scenario_files.errors import ScenarioError
from pbem.text.problems import Problem, Refused, ambiguous, illegal, unreadable
from pbem.text.words import counted, listed

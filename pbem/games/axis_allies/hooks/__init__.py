"""The named places where a rule can change the game. Rules run in one order, however they were asked for."""

from pbem.games.axis_allies.hooks.board import *  # noqa: F403
from pbem.games.axis_allies.hooks.combat import *  # noqa: F403
from pbem.games.axis_allies.hooks.decisions import *  # noqa: F403
from pbem.games.axis_allies.hooks.economy import *  # noqa: F403
from pbem.games.axis_allies.hooks.movement import *  # noqa: F403
from pbem.games.axis_allies.hooks.research import *  # noqa: F403

"""Optional rules, a module each. Their hooks run in the order of this list."""

from pbem.games.axis_allies.options import low_luck, never_ask, russia_restricted

OPTIONS = (russia_restricted.rule, never_ask.rule, low_luck.rule)

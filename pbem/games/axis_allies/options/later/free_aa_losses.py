"""Revised tournaments let the attacker choose which aircraft a gun has hit (ED-9.2)."""

from pbem.games.axis_allies.model.rule import Rule

rule = Rule(
    "free-aa-losses",
    "A gun rolls for all aircraft together, and the attacker's order of loss takes its hits",
    replaces=frozenset({"aa-by-kind"}),
    editions=frozenset({"revised", "anniversary"}),
)

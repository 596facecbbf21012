"""A canal opens to the side that held its banks as the turn began (ED-2.6). The scenario lists them."""

from pbem.games.axis_allies.model.rule import Rule

rule = Rule(
    "canals",
    "A canal is open to the side that held its banks when the turn began",
    amends={"SE-6.5": "ED-2.6", "SE-6.6": "ED-2.6"},
)

"""A transport holds any one land unit and one infantry (ED-8.1). The loads are in the unit table."""

from pbem.games.axis_allies.model.rule import Rule

rule = Rule(
    "mixed-loads", "A transport holds any one land unit and one infantry", amends={"SE-8.1": "ED-8.1"}
)

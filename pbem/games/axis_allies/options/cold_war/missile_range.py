"""A silo's missile has a range. Roger Cooper's 1962 gives no figure, so the 3 is ours."""

from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule

rule = Rule(
    "missile-range",
    "How many spaces a missile flies from its silo, under nuclear-strikes",
    number=3,
    editions=CLASSIC_ONLY,
)

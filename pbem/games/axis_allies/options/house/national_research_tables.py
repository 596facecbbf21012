"""Ross Starkey's World Power Weapons Development Tables: each power has its own, for the sum of two dice."""

from pbem.games.axis_allies.economy.research import RESEARCH_TABLE
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule

rule = Rule(
    "national-research-tables",
    "A breakthrough is rolled with two dice, on the power's own table",
    editions=CLASSIC_ONLY,
)

JETS, ROCKETS, SUBS = "jets", "rockets", "super-subs"
RANGE, INDUSTRY, HEAVY = "long-range", "industrial", "heavy-bombers"

# For the totals from 2 to 12.
TABLES = {
    "USA": (ROCKETS, JETS, RANGE, SUBS, HEAVY, RANGE, SUBS, HEAVY, INDUSTRY, ROCKETS, JETS),
    "UK": (HEAVY, RANGE, ROCKETS, INDUSTRY, JETS, SUBS, HEAVY, JETS, SUBS, INDUSTRY, RANGE),
    "USSR": (RANGE, JETS, ROCKETS, INDUSTRY, SUBS, INDUSTRY, INDUSTRY, SUBS, HEAVY, RANGE, JETS),
    "Japan": (RANGE, JETS, ROCKETS, SUBS, INDUSTRY, SUBS, SUBS, INDUSTRY, HEAVY, RANGE, JETS),
    "Germany": (SUBS, HEAVY, RANGE, INDUSTRY, JETS, ROCKETS, SUBS, JETS, ROCKETS, INDUSTRY, HEAVY),
}
TABLES["CUS"] = TABLES["USA"]


@rule.on(RESEARCH_TABLE)
def own_table(usual: tuple[str, ...], power: str) -> tuple[str, ...]:
    return TABLES.get(power, usual)

"""Lists the words of the order language, each with all the ways that players have of writing it."""

from pbem.text.lines import GREETINGS, PLEASE, THANKS
from pbem.text.names import Names


def _moves(*stems: str) -> str:
    endings = ("", " move", " moves", " movement", " movements", " phase")
    return ", ".join(stem + ending for stem in stems for ending in endings)


def _pairs(firsts: str, seconds: str) -> str:
    return ", ".join(f"{first} {second}" for first in firsts.split(", ") for second in seconds.split(", "))


_PLANES = "aircraft, air, planes"
_SPELLINGS = {
    # Headings
    "research": "wd, tech, techs, technology, weapons, weapons development, weapons dev, "
    "research technology, develop weapons, r&d",
    "buy": "buys, buying, purchase, purchases, purchasing, purchase units, buy units, purchased",
    "build": "builds, building, production, produce",
    "combat": f"{_moves('combat')}, cm, combats, battles",
    "noncombat": f"{_moves('noncombat', 'noncom')}, ncm, ncms, nc, landings, after the battle, "
    "after the battles, after combat, movements without combat",
    "place": "placement, placements, placing, placed, place units, unit placement, mobilize, mobilise, "
    "put, pl, deployment, mobilization, mobilisation, new units",
    "battle": "battle for, battle of, battle in",
    "defend": "defence, defense, defending",
    "ool": "order of loss, orders of loss, order of losses, loss order, casualties",
    "anywhere": "everywhere",
    "as": "playing as",
    # Whole orders
    "end turn": "end of turn, end my turn, end the turn, end this turn, "
    "turn over, turn ends, turn end, eot, i end my turn, end of my turn, turn complete, turn completed, "
    "that ends my turn, this ends my turn, that concludes my turn, that completes my turn, my turn is over",
    "anyway": "anyhow",
    "done": "end, finished, pass, that's it, that's all",
    "undo": "",
    "stop here": "wait here, pause here, stop there",
    "press on": "continue, keep going, fight on, carry on, another round, one more round, keep fighting, "
    "attack again, roll again, go again, keep attacking, press the attack, press",
    "defaults": "default, use defaults, use the defaults, standard ool, default ool, usual ool, "
    "the usual, as usual",
    # Research and money
    "new research": "",
    "combined bombardment": "",  # a technology, and not the start of a battle clause
    "dice": "die, dies, roll, rolls",
    "nothing": "none, no, n/a, nil, mt, empty, nobody",
    "save": "saves, saving, saved, keep, keeping, leaves, leaving, bank",
    "left": "left over, remaining, remain, remains, in hand",
    "cost": "costs, costing, spend, spending, spent",
    "ipc": "ipcs, cash, pus",
    "income": "collect, collects, collecting, collect income",
    "each": "",
    "pays for": "",
    # Moves
    "from": "out of",
    "to": "into, onto, towards, toward, back to, reinforce, reinforces",
    "via": "through, thru, over, by way of",
    "in": "at, off",
    "on": "by, aboard, carries, carrying, ferries",
    "with": "using",
    "and": "plus",
    "then": "and then",
    "attack": "attacks, attacking, hit, hits, assault, assaults, invade, invades, take, takes, strike, "
    "strikes",
    "blitz": "blitzes, blitzing",
    "walk in": "walks in, wi, walk into, walks into",
    "by sea": "amphibious, amphibiously, amphib, by ship, by boat, ferry, ship",
    "bridge": "bridges, bridging, bridged",
    "load": "loads, loading, pick up, picks up",
    "sail": "sails, sailing",
    "unload": "unloads, unloading, drop, drops, offload, offloads, drop off, drops off",
    "raid": "raids, raiding, sbr, sbrs, bomb, bombs, bombing, strategic bombing, bombing raid, "
    "strategic bombing raid",
    "rocket": "rockets, rocket attack",
    "land": "lands, landing, return, returns, returning",
    "and back": "and return, and home",
    "that came from": "which came from",
    "home": "back home, to base, where they started, where they came from, where it started",
    "surviving": "survivors, survivor",
    "all": "every, any",
    "everything": "all units, everyone, everybody, all forces",
    "aircraft": "air, planes, plane",
    "rest": "the rest, remainder, the remainder, everything else",
    "shot": "shots, support, support shot, support shots, shore shot",
    "x": "",
    # Conditions
    "if": "when, once",
    "otherwise": "else, if not",
    "taken": "captured, falls, won, cleared, clear, ours, mine, win, capture",
    "not": "isn't, don't",
    "holds": "lost, fails, fail",
    "attacked": "",
    "if it lives": "if it survives, if they live, if they survive, if alive, if possible, if able, "
    "if it can, if they can",
    # Battles
    "lose": "take hits on, losses, loses",
    "first": "",
    "last": "",
    "fight to the end": "kaac, fight to the death, kill at all costs, no retreat, to the death, ftd, "
    "never retreat",
    "save air at all costs": "saac",
    "save air": "save planes, save aircraft",
    "take at all costs": "taac, at all costs",
    "retreat": "retreats, retreating, fall back, pull back, pull out, break off, back",
    "withdraw": "withdraws, withdrawing, run, runs, flee, flees, escape, escapes",
    "submerge": "submerges, submerging, dive, dives, crash dive",
    "do not submerge": "don't submerge, never submerge, does not submerge, doesn't submerge, stay surfaced",
    "intercept": "intercepts, scramble",
    "do not intercept": "don't intercept, never intercept, no interception, no interceptors",
    "stay": "stays, fight, fights, stay and fight, stays and fights",
    "strafe": "strafes, strafing",
    "after": "",
    "round": "rounds, rd, rds, rnd, rnds, turn",
    "down to": "reduced to",
    "or fewer": "or less",
    "fewer than": "less than",
    "defenders": "defender, enemy",
    "attackers": "attacker",
    "odds": "",
    "bombard": "bombards, bombardment, shore bombardment",
    "no bombardment": "no bombard, no shots, no shot, no support, don't bombard, do not bombard",
    "aircraft withdraw": _pairs(_PLANES, "withdraw, withdraws, fall back"),
    "aircraft stay": _pairs("aircraft, planes", "stay, stays"),
    "target aircraft": _pairs("target, targets, targeting, designate, designates, target the", _PLANES),
    "do not target aircraft": _pairs("do not target, don't target, never target", _PLANES),
    "ask me": "ask me each round, ask me after each round, round by round",
    "do not ask me": "don't ask me, don't ask, stop asking, never ask me",
    # Checks
    "vs": "v, versus, against",
    "total": "totals",
    "game": "",
    # What can be left out without changing the meaning
    "filler": f"{', '.join(PLEASE)}, the, my, our, i, i'll, i'm, i've, am, we'll, will, also, now, just, "
    "only, always, finally, is, are, has, have, of, for, it, going, gonna, want to, i'd like to, let's, "
    "would like to, shall, too, as well, this round, "
    "standing, order, bring, them, unit, units, orders, move, moves, moved, moving, send, sends, go, "
    "goes, fly, flies, march, marches, walk, walks, new, this turn, this time",
}

WORDS = Names({word: filter(None, spellings.split(", ")) for word, spellings in _SPELLINGS.items()})
COURTESIES = Names(
    dict.fromkeys((*GREETINGS, *THANKS, "ok", "okay", "fine", "sorry", "gl", "fingers crossed"), ())
)
"""These cannot be part of an order, so they can be set aside from one."""
HEDGES = frozenset(
    {"unless", "except", "but", "or", "maybe", "instead", "until", "without", "cancel", "ignore"}
)
"""These may change the order beside them, so they are never set aside."""
SPANS = frozenset({"minute", "hour", "day", "night", "week", "month", "year"})
"""A number before one of these is chat, and no count of misspelt units."""
ORDINALS = {"second": 2, "third": 3, "fourth": 4, "fifth": 5}
ZONE_WORDS = Names({"sz": ["sea zone", "zone", "waters"]})

HEADINGS = ("research", "buy", "build", "combat", "noncombat", "place")
STANCES = ("fight to the end", "save air at all costs", "save air", "take at all costs")
CLAUSE_WORDS = (
    *STANCES,
    *("lose", "retreat", "strafe", "bombard", "no bombardment", "ask me", "do not ask me"),
    *("aircraft withdraw", "aircraft stay", "target aircraft", "do not target aircraft"),
    *("intercept", "do not intercept"),
)
ORDER_WORDS = (
    *HEADINGS,
    *CLAUSE_WORDS,
    *("battle", "defend", "ool", "end turn", "undo", "stop here", "attack", "raid", "rocket", "bridge"),
    *("load", "unload", "sail", "otherwise", "withdraw", "submerge", "do not submerge", "blitz"),
)
"""A line that starts with one of these is an order, or is queried."""

_EVERYDAY = (
    "car cars gun guns troop troops ind bs back take takes put hit hits drop drops run runs strike "
    "building production produce technology weapons sailing loading losses else dive dives intercept scramble"
)
EVERYDAY = frozenset((*_EVERYDAY.split(), "planes stay", "aircraft stay"))
"""Each stands for a unit or an order word, but in a sentence with no place or count is only English."""

MISSPELT = Names(
    {
        "Research:": [],
        "Buy:": ["purchase"],
        "Combat:": ["combat moves", "combat movement"],
        "Noncombat:": ["noncombat moves", "noncombat movement"],
        "Place:": ["placement"],
        "End turn": ["end turn anyway"],
        "Undo": [],
        "otherwise:": [],
        "press on": [],
        "defaults": [],
        "stop here": [],
        "retreat": [],
        "fight to the end": [],
        "take at all costs": [],
        "save air": ["save air at all costs"],
        "no bombardment": [],
    }
)
"""These lines have no unit or place in them, so they would pass for chat if a letter were wrong."""

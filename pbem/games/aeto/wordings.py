"""These tables hold the words in which players write, each under its sense. A word may have several."""

import re
from collections.abc import Iterator

from pbem.games.tabletop.scenario import SEASONS
from pbem.text.words import MONTHS

# Each of these tells of a kind of order, in any of its inflections. One with a ~ is as often only talk.
CUES = {
    "add": """to pool, into pool, to my pool, to force pool, to my force pool, to fp, arrive, arrival,
        reinforcement, now on map, now in play, enter play, come into play, ~pool""",
    "attack": """attack, attacker, atk, att, attk, assault, offensive, counterattack, counter attack,
        combat, ~storm, ~battle, ~push, ~hit, ~strike""",
    "base": "base, rebase, re base, station, redeploy, ~move, ~fly, ~flies, ~put, ~place, ~go, ~transfer",
    "break off": "break off, broke off, disengage, miss, ~enough, go home, head home",
    "build": """build, built, rebuild, bld, buy, bought, purchase, produce, production, prod, construct,
        construction, manufacture, lay down, put me down for, ~order, ~raise, ~require, ~deliver, ~spend,
        ~spent, ~pay, ~get me, ~give me, ~let's have, ~new, ~more, ~want, ~recruit, ~commission, ~make,
        ~please, ~pls, ~work on, ~start, ~site, ~bb price, ~battleship price""",
    "collect": """collect, income, revenue, earn, credit, plunder, ~gain, ~receive, ~get, ~got, ~add,
        ~give me, ~take in""",
    "conquer": """conquer, conq, conquest, surrender, capitulate, capitulation, overrun, overran, annex,
        ~fall, ~fell, ~fallen, ~take, ~taken, ~took, ~capture, ~occupy, ~occupies, ~mine, ~ours, ~defeat,
        ~knocked out, ~give up, ~gave up, ~collapse""",
    "decline": """let them through, let em through, let them thru, let em thru, let it through, let them go,
        let them come, let em come, let them pass, let it go, let them bomb, on the ground, grounded,
        stand down, stay home, sit this one out, decline, ~pass, ~go ahead, ~do your worst,
        ~get on with it""",
    "defend": "defend, defence, defense, defender, def, ~commit, ~commitment",
    "deplete": """deplete, flip, reduce, step loss, step losses, lose a step, loses a step, lost a step,
        take a hit, takes a hit, took a hit, damage""",
    "eliminate": """eliminate, elimination, elim, lose, lost, loss, destroy, destruction, kill, kia, dead,
        ded, die, wiped out, sunk, shot down, casualty, casualties, rip, cost me, cost us, write off,
        ~scratch, ~gone, ~down, ~remove, ~went down, bought it, bit the dust""",
    "end": """eot, eom, that's all, that's it, that's everything, that's me, that's my turn, that is all,
        that is it, that is everything, that's the lot, that's my lot, nothing else, nothing more,
        nothing further, nothing from, nothing to do, nothing to report, no further orders, no more orders,
        no orders, no further business, no actions, no moves, end of orders, turn over, call it a month,
        call it a turn, call it a day, pass the turn""",
    "exchange": "exchange, swap, convert, replace, ~change, ~switch, ~upgrade, ~trade, ~become",
    "finish": "~end, ~done, ~finish, ~complete, ~close, ~conclude, ~terminate, ~wrap, ~pass, ~is over",
    "flak": "flak, aa, anti aircraft",
    "free unit": "free unit, free choice, free pick, free build, entitlement, freebie",
    "general": "general, gen, ghq, to ghq, to reserve, from reserve",
    "has": """treasury, balance, bank, ~have, ~has, ~having, ~start, ~begin, ~stand, ~on hand,
        ~currently""",
    "hit": "~hit, ~got, ~bag, shot down, shoot down, ~down, ~damage, ~destroy, ~kill, ~score",
    "improve": "improve, improvement, upgrade, develop, development, research, ~fix, ~tinker, ~work, ~better",
    "intercept": """intercept, interception, interceptor, intcpt, icpt, int, scramble, ~engage, ~contest,
        ~oppose, ~caught, ~catch""",
    "interdict": "interdict, interdiction, convoy, conv",
    "join": """activate, activation, join, mobilize, mobilise, my side, our side, ~enter, ~come in, ~came in,
        ~sign, ~side""",
    "liberate": "liberate, liberation, freed, retake, retaken",
    "move": "~move, ~enter, ~cross, ~advance, ~march, ~send, ~go, ~into, ~>",
    "note": "~cost, ~price, ~strength, ~rating, ~is",
    "press on": "press on, carry on, continue, ~bomb, ~remain, ~left",
    "proclaim": """proclaim, proclamation, ~announce, ~declare, ~activate, ~introduce, ~adopt, ~start, ~begin,
        ~use, ~usage, ~operational, ~on, ~yes, ~go, ~field, ~switch, ~now, ~active, ~deploy,
        ~please, ~pls, ~time, ~get, ~online, ~enable, ~ready""",
    "raid": """raid, bomb, bombardment, blitz, nsb, dsb, sb, strat, strategic, sortie, ~mission, ~strike,
        ~hit, ~target, ~visit, ~>, ~go, ~off to, ~send, ~fly, ~flies, ~head, ~pound, ~plaster""",
    "refit": "refit, repair, restore, to full strength, flip back",
    "replenish": """replenish, replenishment, replen, repl, take back, bring back, buy back, ~revive""",
    "roll": """~roll, ~dr, ~throw, ~dice, ~die, ~check, ~try, ~tries, ~tried, ~attempt, ~go at, ~shot at,
        ~crack at, ~again, ~bring, ~brought, ~persuade""",
    "second round": "second round, another round, round two, round 2, second pass, another pass, ~again",
    "spend": """spend, spent, deduct, subtract, dock, debit, ~pay, ~paid, ~pd, ~charge, ~off, ~cost,
        ~lose, ~lost, ~minus""",
    "support": "support, gs, cas, ~air, ~cover, ~help, ~overhead",
    "surprise": "surprise, navy advantage, rn advantage",
    "transfer": """transfer, lend, lent, lease, loan, grant, aid, donate, ~send, ~sent, ~give, ~gave, ~ship,
        ~to, ~>""",
    "turn back": "turn back, abort, go home, head home, return home",
    "war": "dow, declare war, declaration of war, invade, invasion, ~war",
    "window": "window, chaff",
    "withdraw": "withdraw, withdrawn, withdrew, recall, ~remove, ~return, ~back, ~sack, to ghq, to reserve",
}

# Each of these says what the figure beside it is. Those of the first table follow their figure.
MEASURES_AFTER = {
    "each": "each, ea, apiece, per unit, per chit, a piece",
    "eps": "ep, eps, economic points",
    "hexes": "hex, hexes, away",
    "stacks": "stacked, stack, stacks",
    "on map": "map, board, deployed, in play, already",
    "cut off": """oos, o.o.s, out of supply, cut off, encircled, pocketed, surrounded, isolated, unsupplied,
        not in supply, without supply, without supplies, no supply""",
    "seasons": "seasons, delay",
    "hits": "hits",
}
MEASURES = MEASURES_AFTER | {
    "escort": "escort, escorts, escorted, escorting, esc, covered by, accompanied by",
    "strength": "strength, str, factor, factors, points, pts, force, power, af, cf",
    "price": "price, cost, costs, costing, pay, paying",
    "rating": "rating",
    "range": "range, distance, reach",
    "total": "total, totalling, totaling, ttl, tot, in all, combined, altogether, between them, together",
    "left": "left, leaves, leaving, remaining, remain, remains",
    "modifier": "drm, modifier, mod",
    "land": "land, ground",
}
DETAILS = {
    "night": """night, nights, nite, tonight, tonite, nsb, after dark, darkness, nighttime, overnight""",
    "day": "day, daylight, daytime, dsb",
    "occupied": "occupied",
    "unescorted": "unescorted",
    "free": "free, at no cost, for nothing",
    "all": "all, both, they, everything",
    "damaged": "damage, damaged, depleted, flipped, reduced",
    "port": "port, harbour, harbor",
    "island": "island",
    "multiplied": "double, doubled, triple, tripled",
    "fleet": "fleet, ships, warships, navy, rn, regia marina",
    "planes": "air, aircraft, plane, planes, airplanes, aeroplanes, support, fighters",
    "Axis": "axis",
    "Allies": "allies, allied",
    "month": f"turn, month, my go, {', '.join(MONTHS)}",
    "season": f"season, {', '.join(SEASONS)}",
    "every season": "each season, every season, per season, a season",
    "own hex": "same hex, own hex, own base, own airbase, own airfield",
    "no": """no, not, never, nope, nah, none, nothing, without, cannot, can't, don't, doesn't, won't, didn't,
        isn't, aren't, haven't, shan't, skip, skipping, saving""",
    "others": "you, your, yours, you're, you've, he, his, their, enemy",
    "night fighters": "nf, nfs, nite fighters, nachtjagd",
    # These have no sense, though a word in each has one.
    "": """good night, last night, good day, u boat pens, sub pens, submarine pens, bomber command, air force,
        this one, this time, that one, of course, no doubt, no problem, no worries, not so fast,
        after all that, full strength,
        fighter price, eliminated pool, dead pool, units pool, round off""",
}
NICKNAMES = {
    "Mosquito": "mossie, mozzie",
    "B-17": "fortress, flying fortress",
    "B-24": "liberator",
    "Il-2": "sturmovik, shturmovik",
    "Typhoon": "tiffie, tiffy",
    "Halifax": "hali, halibag",
    "Beaufighter": "beau",
    "He-177": "greif",
    "Me-163": "komet",
    "He-219": "uhu",
    "He-111": "heinkel",
    "V-1": "buzz bomb, doodlebug, flying bomb",
    "Arm": "pz, pzr",
    "SS general": "ss gen",
    "Inf": "infantrie",
    "UK": "english, tommie",
    "USA": "yank",
    "USSR": "red army",
    "European Turkey": "european part of turkey, turkey in europe, turkish thrace",
}
MAKERS = ("Me", "Ju", "He", "Do", "Hs", "Fw", "Ar")
"""A German type may go by its number alone, as in "2 109s"."""
COUNTS = {
    "both": 2,
    "pair": 2,
    "couple": 2,
    "brace": 2,
    "sixty": 60,
    "seventy": 70,
    "eighty": 80,
    "ninety": 90,
}
SMALL_WORDS = (
    "this",
    "that",
    "me",
    "us",
    "am",
    "im",
    "i'm",
    "we're",
    "just",
    "ok",
    "okay",
    "em",
    "them",
    "here",
)
ARTICLES = ("a", "an", "another", "single")
_NO_SLIPS = """allied attach convey deleted depend knight late latter losers lots moth noting rapid reason
    reclaim sped supple widow width right might fight light sight would could should there these those three
    where were while white think thing things though thought through still start stack black lucky other
    about being bring going doing having please sorry week weekend mind most post list last host fill feel
    full tell till well will wind wish what when then than that them this with your from here some more come
    home hope make take late time rain paid said real read ready lads best rest better letter matter
    case cases coast coasts stops reply playing proves create bots attached landing saying factory product
    products pairs debt pole busy depends haven forced constant generated manufacturer retain delete sits"""
NO_SLIPS = frozenset(_NO_SLIPS.split())
"""These are words in their own right, though each is one letter from a word of the game."""


def _inflections(phrase: str) -> Iterator[str]:
    verb, space, rest = phrase.partition(" ")
    stem = verb.removesuffix("e")
    endings = (
        f"{verb}s",
        f"{verb}es",
        f"{stem}ed",
        f"{stem}ing",
        f"{verb}{verb[-1]}ed",
        f"{verb}{verb[-1]}ing",
    )
    others = ("goes", "going") if verb == "go" else endings if len(verb) > 2 else ()
    yield from (form + space + rest for form in (verb, *others))
    yield from (f"{phrase}s", f"{phrase}ed") if space else ()


def _phrases(listed: str) -> list[str]:
    return [
        " ".join(each.replace("'", "").replace(".", " . ").replace("the ", "").lower().split())
        for each in listed.split(",")
    ]


def _senses() -> tuple[dict[str, frozenset[str]], frozenset[str]]:
    senses: dict[str, frozenset[str]] = {}
    telling = set()
    for sense, listed in CUES.items():
        for phrase in _phrases(listed):
            for form in _inflections(phrase.removeprefix("~")):
                senses[form] = senses.get(form, frozenset()) | {sense}
                telling |= set() if phrase.startswith("~") else {form}
    for sense, listed in (MEASURES | DETAILS).items():
        for phrase in _phrases(listed):
            senses[phrase] = senses.get(phrase, frozenset()) | {sense} if sense else frozenset()
    return senses, frozenset(telling)


SENSES, TELLING = _senses()
"""These give the senses of each word or phrase, and say which are seldom only talk."""
_CUE_WORDS = [word for listed in CUES.values() for word in _phrases(listed) if word.isalpha()]
SPELT = frozenset(
    [form for word in _CUE_WORDS for form in (_inflections(word) if len(word) > 5 else [word])]
    + [word for listed in (MEASURES | DETAILS).values() for word in _phrases(listed) if word.isalpha()]
    + ["building", "bombing", "raiding", "joined", "joins", "supply", "using", "fighters"]
)
"""A word that is one slip from one of these is taken for it."""

# These are applied in turn, before a line is cut into clauses.
SPELLINGS = (
    (r"(?-i: STOP\b)", "."),
    (r"\s*(?:[-=]+>|\u2192)\s*", " > "),
    (r" ?(?:\.{2,}|\u2026) ?(?=x? ?\d+\W*$)", " "),
    (r"\bw/o\b", "without"),
    (r"\bw\b/?", "with "),
    (r"\(n\)", "by night"),
    (r"\(d\)", "by day"),
    (r"\b2nd(?= round| pass)", "second"),
    (r"\b(?:advance|move|go|proceed|ready)(?: on)? (?:to|for) (?:the )?next (?:month|turn)\b", "end month"),
    (r"(\([^)]*\))|(?<!\S)\d\) ", r"\1, "),  # the numbers of a list that runs on
    (r"\badjacent\b", "at 1 hex"),
    (r"\u00d7", "x"),
    (r"\b(\d+)-to-(\d+)", r"\1 to \2"),
    (r"\b(vs?|conq|elim|str|def|att|inf|gen)\.(?= (?-i:[a-z\d]))", r"\1"),
    (
        r"\b(?:make|throw|roll)(?: \w+)?? (?:one|a|1) (?:die|dice) (?:of|with) (\d+)(?: faces| sides)?",
        r"roll 1d\1",
    ),
    (r"\b(?:two|2) dices? (?:of|with) (?:six|6)(?: faces| sides)?", "2d6"),
    (r"\b(?:see|find out|check) (?:if|whether)\b", "check"),
    (
        r"\b(?:i (?:should|would|'d) be (?:\w+ )?(?:grateful|obliged|glad) if you \w+|if you please)\b",
        "please",
    ),
    (
        r"\b(?:(?:can|could|would|will) (?:you|u)|(?:can|may) (?:i|we) (?=have|get))\b([^?.!]*)\??",
        r"please \1.",
    ),
    (r"\b(?:i think i(?:'ll| will)|(?:i|we)(?:'d| would) like)\b", "I want"),
    (r"\b(?:you|u) (?:can|may) (?=roll|throw|go ahead)", ""),
)

_AFTER_A_MONTH = "|".join(f"(?<={it[:3]} )|(?<={it} )" for it in (*MONTHS, *SEASONS))
REFERENCES = re.compile(
    r"\b(?:(?:as )?per |under |see )?(?:rule|section|para(?:graph)?|page) [a-z-]*\d+(?:\.\d+)*\b|"
    r"\b(?:turn|mail|move|directive|decree|bulletin|no\.) ?#?\d+\b(?=:)|\b(?:sea )?box \d\b|"
    r"\b\d+(?:st|nd|rd|th)\b(?: (?:panzer|tank|guards|shock|ss))?(?: (?:army|corps|af|fleet))?|"
    r"\b\d+ (?:squadron|sqn|group|wing|flotilla|minutes?|hours?|days?|weeks?|years?)\b|"
    rf"(?<!hex )\b19[345]\d\b|(?:{_AFTER_A_MONTH})'?[34]\d\b(?! ?ep)",
    re.IGNORECASE,
)
"""These have a figure that is no part of an order."""

_TYPE = r"[A-Za-z][\w-]*(?: (?:FB|B|\d+))?"
_ARM = r"fighter-bomber|fighter|bomber|naval aircraft"
_WHEN, _I = r"(?:if|when(?:ever)?) \w+", ",? (?:i |we )?(?:will )?"

# A whole line that has this shape is that order.
SHAPES = (
    (
        rf"(?:note|new (?:unit|type):?)? ?(?:the )?({_TYPE}?)s?(?::| is an?| are| -|,) ({_ARM})s?\b(.*)",
        r"New unit \1: \2\3",
    ),
    (
        rf"(?:note )?(?:the )?({_TYPE})(?::| is| =|)(?: an?)? (\d+)-(\d+)/(\d+)(?: (?:F|FB|B|N))?\W*",
        r"Note \1: strength \2, range \3, rating \4",
    ),
    (
        rf"(?:note )?(?:the )?({_TYPE})(?::| is| =|)(?: an?)? (\d+)-(\d+) ?\[(\d)\](?: B)?\W*",
        r"Note \1: strength \2, range \3, return fire \4",
    ),
    (
        rf"{_WHEN} attacks? ([\w -]+?){_I}(?:defend|support)(?: it)? (with .+)",
        r"Always defend \1 \2",
    ),
    (
        rf"{_WHEN} (?:bombs?|raids?) ([\w -]+?)(?: (?:at|by) night)?{_I}intercept (with .+)",
        r"Always intercept over \1 \2",
    ),
    (r"standing orders?\W+(?:always )?(.+)", r"Always \1"),
    (r"standing orders?\W+(never .+)", r"\1"),
)

RESERVATIONS = re.compile(
    r"\b(?:if|unless|until|provided|assuming|except|instead|cancel|scrap|ignore|disregard|wait|"
    r"only (?:when|after|once)|(?:scratch|forget) (?:that|it|this)|actually,? no|(?:do not|don'?t) roll|"
    r"(?:no|not|nothing|\w+n't|just)\b[^.!?]*\byet|after all|not (?:now|really)|never mind|"
    r"(?:that|this|those|these)(?:'s| is| are) for (?:next|later)|hold off|second thoughts?|on reflection|"
    r"kidding|joking|my mind|doubt|aloud|ideal\w*|example|suppos\w+|imagine|hypothetical\w*|in theory|"
    r"once (?:i|we|you|\w+ (?:is|has|falls))|as soon as)\b",
    re.IGNORECASE,
)
"""One of these may limit or withdraw any order beside it, so nothing is guessed."""

ANOTHER_TIME = re.compile(
    r"\b(?:(?:next|last|previous) (?:month|turn|season|year|game|time|spring|summer|autumn|winter)|later|"
    r"tomorrow|ago|plan(?:s|ned|ning)?|draft|intend\w*|thinking|considering|wonder\w*|maybe|perhaps|might|"
    r"probably|(?:was|were) going to|saving|soon|remember when|one day|some ?day|eventually)\b|"
    r"\bi (?:see|hear|notice|gather) (?:that |the |you)|^\W*(?:but |and )?when\b",
    re.IGNORECASE,
)
"""From one of these to its end, a sentence is a plan, a memory or news."""

MUSING = re.compile(
    r"\b(?:would|should|could|hope\w*|wish i|whether|or|why|how|what|almost|nearly|tempted)\b", re.IGNORECASE
)
"""A clause with one of these orders nothing."""

"""These words hint at what a loosely worded sentence is: an order, an answer, a doubt or only talk."""

import re

from pbem.games.wif.words import ANY_VERB, BEFORE_A_VERB, PARTICLES, VERBS, any_phrase, phrase_list


def mentions(pattern: str, text: str) -> bool:
    return bool(re.search(rf"\b{pattern}\b", text.replace("\u2019", "'"), re.IGNORECASE))


DOUBT = any_phrase(r"""if, unless, until, when, once(?! again| more), or, all but, except, no, not, never,
    none, nothing, without, maybe, perhaps, probably, plan, planning, thinking, considering, tomorrow,
    tempted, always, usually, would(?! like), might, could, should, instead, later, next,
    \w+n't, dont, cannot""")
"""A line with one of these words is never reworded, since the word could undo it."""
OTHERS = any_phrase("you, you're, you'll, he, his, she, their")
"""These tell of other people, unless a unit has been named that they could stand for."""
NOT_NOW = any_phrase(r"""hope, wish, think, reckon, remember, (?<!at )(?<!long )last, yesterday, was, were,
    did, (?<!have )(?<!has )(?<!'ve )had, why, how""")
"""These tell of thoughts or of other times."""
TALK = f"(?:{OTHERS}|{NOT_NOW})"
WITHDRAWS = re.compile(
    r"(?i)(?:(?:no|nah|oh|actually|wait|sorry|ha\w*|lol|just|only|i'?m|i was) )*(?:kidding|joking|jk|"
    r"not really|never ?mind|(?:scratch|scrap|cancel|forget|ignore) (?:that|it|this))(?: of course| lol)?"
)
"""This takes back what stands just before it."""
HESITATES = any_phrase(r"""wait, hold on, hang on, not (?:now|sure|really), no$, never, joking, kidding,
    thinking, considering, probably, might, instead, except, without, or""")
"""A remark with one of these may undo the order beside it, and so is never passed over."""
IDLE = any_phrase("""stays?, staying, remains?, remaining in, holds?, holding, keeps?, keeping, waits?, sits?,
    rests?""")
"""These say that units do nothing, which takes no order."""

_DONE = any_phrase("eom, eot, eoi, ends?, done, finish(?:ed)?, completed?")
_BEFORE_DONE = r"(?:^|[^a-z ] ?|\b(?:i'?m|i|and|then|am|have|i've|are|we're|me|all|moves?|turn|impulse) )"
_HANDS_OVER = any_phrase(r"""that'?s (?:it|all|me|my lot|the lot), that is all, concludes?, over to you,
    your (?:go|move|turn|impulse), you'?re up, that(?:'?ll| will) do, that does it, ball'?s in your court,
    nothing (?:else|more|further|from me|for me|to (?:do|move|report)|this \w+), you (?:can|may) (?:go|move),
    (?:do|does|doing|make|move|moving) (?:nothing|anything), ^nothing, ^nil, carry on, go ahead,
    no (?:more |further |other )?(?:moves?|orders|changes?|actions?)""")
_NO_FIGHTING = r"(?:no|not|don'?t|won't) (?:\w+ ){0,3}(?:attacks?|combats?|ssw|searches)"
_AFTER_DONE = any_phrase("""of, for, from, with, my, me, this, the, now, naval, moves?, moving, orders, imp,
    impulse, turn, time, in, here, done, today, then, mate, thanks, thx, ta, cheers""")
END = re.compile(
    rf"(?:{_BEFORE_DONE}{_DONE}|\b{_HANDS_OVER}|\b{_NO_FIGHTING})(?: {_AFTER_DONE})*(?:$| ?[^\w ])",
    re.IGNORECASE,
)
"""These end an impulse, if no order follows them."""
PASSES = re.compile(
    r"(?:^|(?:,|\bso|-) )(?:(?:i|we|i'll|ill|we'll|will|just|think|shall|am|i'm|im|it's|a|must|have|to) )*"
    r"pass(?:ing)?(?: (?:on |for )?(?:this|the|my) \w+| (?:for|from) (?:me|now)| again)?"
    r"(?:\W+(?:thanks|thx|sorry|please|then))?\W*$",
    re.IGNORECASE,
)
STAYS_PUT = re.compile(r"(?i)(?:the|my)(?: \w+){1,4}(?: not|n't) (?:leav|mov|go|sail|fl)\w*(?: \w+){0,3}\W*")
"""This matches a sentence which says that some units do not move."""
A_LATER_TURN = re.compile(r"(?i)(?:and |then )*next (?:turn|impulse|time),? (?:i|we|my|the)\b")
"""A sentence that opens so tells of a plan, and leaves the mail's orders as they are."""
NOTHING_TO_DO = re.compile(
    r"(?i)\W*(?:no|(?:i|we) (?:don'?t|do not|won't|will not))(?: \w+){0,3} "
    r"(?:moves?|movement|attacks?|combats?|ssw|search(?:es)?|missions?|flights?|air)\b"
    r"(?!.*\b(?:yet|but|if|unless|until)\b)[\w ]*\W*"
)
AT_TURN_END = re.compile(r"(?i)\W*(?:(?:for|at) (?:the )?)?end of (?:the |this )?turn(?: returns?| rtb)? ?:")
"""This heads returns to port that wait for the end of the turn."""
COLUMNS = re.compile(r"(?i)(?:\W*\b(?:units?|from|to|via|section|box|area|destination|qty|orders?)\b){3,}\W*")
"""This matches the head of a table of moves."""
CUES = {
    "return": "home|homeward|rtb|(?:to|for) (?:base|port)(?! of| {_:place})|back(?! out)",
    "idle": f"{IDLE}|leave (?:\\S+ ){{0,2}}{{_:unit}} (?:in|at|where)",
    "others": "(?:everyone|everybody|rest|others) (?:else )?(?:can |will )?" + IDLE,
    "attack": "ssw|warfare|torpedos",
    "fight": "combat|fight|battle|initiates?|activates?|commits?|sinks?|go get",
    "search": "(?:naval|surface|ordinary|normal) combat|find",
    "now": "attacks?|ssw",
    "there": "there|same|likewise|ditto|them|too|follows?",
    "same": "same|likewise|ditto",
    "those": "it|they|them|she|her",
    "everywhere": "everywhere|wherever|(?:both|all)$|(?:all|every|each|both) (?:sea )?(?:areas?|zones?)",
    "later": "(?:at|when) (?:end of (?:this )?turn|turn end|turn ends)",
}
"""Besides its verbs, these patterns tell what a loosely worded clause is about."""
NO_SLIPS = ("plan", "well", "shall")
"""These are meant as written, though each is one letter from a word of the orders."""
OF_THE_FORMS = phrase_list("""all, both, every, each, x, via, through, base, port, home, hex, hexes, distance,
    end, turn, impulse, section, box, convoy, face, up, down, naval, combat, air, land, combined, surface,
    ssw, warfare""")
"""The forms read these words, besides names, small words and verbs, so a guess never passes over them."""
_EVERYDAY = phrase_list("""the, that, this, there, them, same, too, else, rest, other, others, another, as,
    us, me, am, sea, area, zone, best, west, east, north, south, free, half, live, sun, con, mar, red, not,
    so, be, one, now, well, will, can, top, here, after, nose, ta, ty""")
_KNOWN = {*_EVERYDAY, *OF_THE_FORMS, *PARTICLES, *BEFORE_A_VERB}
_KNOWN_FORMS = f".*'(?:d|ll|ve|m|re)|{ANY_VERB}|{IDLE}|{DOUBT}|{TALK}|{_DONE}"


def is_known(word: str) -> bool:
    """Says whether a word has a meaning of its own, and so stands for no name."""
    return word in _KNOWN or bool(re.fullmatch(_KNOWN_FORMS, word))


SUPPOSES = any_phrase("""if, unless, until, when, once, maybe, perhaps, next, later, tomorrow, yet, plans?,
    draft, ideas?, ignore, (?:don'?t|not) (?:do|play)""")
"""A reason with one of these words may be a condition, and so is never passed over."""
CORRECTS = r"(?:(?:no|sorry|oops|actually|wait)\W+)*(?:i meant?|make (?:that|it)|correction)"
REASON = any_phrase(rf"""because, since, seeing, given that, now that, so that, so as to, in order to, hoping,
    where, just in case, which(?! is| are), (?<!\w )as(?! escort| convoy),
    to (?:keep|make|give|see|look|watch|wait), to (?!{ANY_VERB} )(?-i:[a-z]+) (?:the|your|his|you|him)""")
"""This opens the part of a sentence that says why."""
PAST_VERB = any_phrase(", ".join(" ".join(form) for form, verb in VERBS.items() if verb.is_past))
ANSWERS_AHEAD = r"(?:if|should|in case)\b.{0,30}\b(?:choice|choose|asked|intercept\w*|los[es]+)"
"""This answers a question that has not been asked, and leaves the order before it as it is."""
PUTS_OFF = any_phrase("if, unless, or, (?<!for )later, tomorrow, yet")
DECLINES = any_phrase(r"""no, nope, nah, negative, not, \w+n't, dont, declines?, declining, pass, let,
    ground\w*, stays?, staying, keep, save, stand down, ignore, hold, nothing, none, nobody, wave""")
AGREES = any_phrase(r"""yes, yep, yeah, yup, aye, sure, affirmative, absolutely, certainly, of course,
    go for it, do it, try, flip, send, fly, launch, scramble, intercept\w*, react\w*""")
SUNK = any_phrase(r"x, down, bottom, s[iu]nks?, los[est]+, kill\w*, dead, dies?, destroy(?:ed)?, eliminat\w+")
ABORTED = any_phrase(r"a(?= :| on), abort\w*, home, back, port, base")
_SUBMERGED = any_phrase(r"""subs?, submarine, submerg\w+, normal, standard, regular, usual, torpedo\w*,
    under\w*, div(?:e|ing), stay down, periscope""")
ANSWER_CUES = {
    "commit": {DECLINES: "Commit nothing", any_phrase("yes, join\\w*, count me in"): "Commit all subs"},
    "type": {
        any_phrase(r"surfac\w+, guns?"): "Surface combat",
        any_phrase(r"air, aircraft, planes?, bomb\w*"): "Naval air combat",
        _SUBMERGED: "Sub combat",
    },
    "intercepted": {
        any_phrase(r"fight\w*, push\w*, press\w*, shoot\w*, through"): "Fight through",
        any_phrase(r"stop\w*, halt\w*, stay\w*"): "Stop here",
    },
    "fight": {any_phrase("over, done, finished"): "Combat over"},
    "sail on": {any_phrase(r"on, onwards?, continu\w+, proceed\w*"): "Sail on"},
    "include": {DECLINES: "Include nothing more"},
}
"""For each question, these words suggest an answer in a mail that holds no order."""

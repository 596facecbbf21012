"""Puts other turns of phrase into the words of the orders. What comes of that is only ever offered."""

import re

from pbem.games.wif.words import ANY_VERB

_SIGNS = {
    r"\u2019": "'",
    r"^(.+?) ?(?:<-+|<=+|\u2190) ?(.+)": r"\2 to \1",
    r"(?<=[a-z]) ?= ?(?=\w)": ": ",
    r"^\| ?| ?\|$": "",
    r"(?<=\d)x(?=[a-z]{2})": " x ",
    r"(?<=[a-z]{2}) ?[/@#] ?(?=[0-4]\b|cs\b)": " ",
}
_SPOKEN = {
    r"(?:u+[mh]+|erm?|hm+|lol|haha\w*|btw|hereby|i guess(?! i\b)|i suppose|go ahead and),?": "",
    r"(?:i'?m |we'?re )?(?:gonna|wanna)|let'?s(?! see)": "I will",
    r"(?:i (?:think|reckon) )?(?:i|we)(?:'d| had) (?:better|best)": "I will",
    r"(?:can|could|may) (?:i|we) (?:please )?(?:get|have) (an? .*)\?": r"\1",
    r"stand(?:ing)? pat|leav(?:e|ing) everything (?:where|as) it is": "no moves",
    r"(?<!\bi )(?<!\bwe )should(?! (?:have|i|we|you)\b)": "will",
    r"^i (?:think|reckon)(?= the | my | \d)": "",
    r"pl[sz]|if you (?:please|will|would|don'?t mind)|for me(?=,? please|\?)": "please",
    r"can'?t wait": "long",
    r"n(?= (?!atl|sea)\w)(?<=\d n)": "and",
    r"ba[ck]": "back",
    r"loose": "lose",
    r"surf": "surface",
    r"ur (?=turn|go|move)\w+": ", your turn",
    rf"(?:would|could|can|will) you (?:be [\w ]{{1,15}} to |mind |please |kindly )*({ANY_VERB}\b.*)\?": r"\1",
    r"an? (?:couple|pair|brace)(?: of)?": "2",
    r"a trio of": "3",
    r"half a dozen": "6",
    r"(?:type? |(?<=\ba )|(?<=\b(?:the|one) ))(?:seven|7|vii)'?(s?)(?! cp)|7'?(s)": r"Type VII\1\2",
    r"(?:type? |(?<=\ba )|(?<=\b(?:the|one) ))(?:nine|9|ix)'?(s?)(?! cp)": r"Type IX\1",
    r"(?:sit(?:ting)? (?:this|the) \w+ out|(?:sit(?:ting)? out|skip(?:ping)?) (?:this|my) "
    r"(?:one|impulse|turn|go)|(?:put|mark) me down (?:for|as) a pass|take a pass)": "pass",
    r"(?:everything|all|whatever|what) (?:that )?(?:i|we)(?: have|'ve)(?: got)?": "everything",
    r"go(?:es)? no f[au]rther|heaves? to": "stop",
}
_NICKNAMES = {
    r"b-?24s?": "Liberator",
    r"fw[- ]?200s?|focke[- ]wulf": "Condor",
    r"stringbags?": "Swordfish",
    r"flying boat": "Sunderland",
    r"jeep carrier|baby flattop": "Escort Carrier",
    r"tin can(s?)": r"Destroyer\1",
    r"u-?boote?": "subs",
    r"merchant(s?)(?! ship)|freighters?": r"CP\1",
}
_LABELS = {
    r"(?:sea )?(?:area|zone|where|target) ?:": "in",
    r"(?:\w+ )?(?:joining|committed|taking part) ?:": "with",
    r"(?:from|origin) ?:": "from",
    r"(?:to|destination) ?:": "to",
    r"(section|box|via|with) ?:": r"\1",
    r"(ssw|attack|combat) (?:declaration|order)s?": r"\1",
}
FIELD = re.compile(rf"(?i)(?:{'|'.join(_LABELS)}) ?\w")
"""This matches a line of a form, such as "Area: North Sea", which adds to the order above it."""
_BOOKKEEPING = {
    r"\d+ ?(?:mps?|movement(?: points?)?|range)(?: (?:used|spent|left))?": "",
    r"^(?:\w+/\w+ (?:19)?\d\d|(?:turn|impulse|imp) \d+)(?:,? (?:impulse|imp) \d+)?": "",
}
_TERMS = {
    r"(?:section|box|zone) (?:of|for) (?:the )?convoys?": "Convoy Section",
    r"(?:box|se[ck]tion|case|square|field) (?:number|n[or]\.?|n\u00b0|#)? ?(\d)": r"box \1",
    r"(\d|an?|one|two|three|four|five|six|new|spare) convoy(?! (?:sec|box|point|pt|escort))": r"\1 CP",
    r"(?:(?:the )?(?:port|harbou?r|base|sea area|sea zone|zone|gulf) of)": "",
    r"(from|to) the (?:port|harbou?r)(?= (?-i:[A-Z]))": r"\1",
    r"out of|von": "from",
    r"nach|as far as|direction(?: of)?": "to",
    r"(from \w+(?: \w+)?) (?:until|till|til|towards?)": r"\1 to",
    r"(?:which|that|who) (?:is|are)(?: now| still)?": "",
    r"(?:makes?|do|does) (?:an? )?(rebase|return|attack|search)": r"\1",
    r"(?:makes?|do|does) (?:an? |the )?move(?:ment)? (?:with|of)": "move",
    r"(?:strategic )?sub(?:marine)? war(?:fare)?": "SSW",
    r"sub(?:marine)? (attacks?)": r"\1 convoys",
    r"i (?:think|reckon|guess) (i'll|i will)": r"\1",
    r"w(?:/(?= )|(?= (?:\d|every|all |both |the |my )))": "with",  # or else it may be "West"
    r"lies? in wait": "lurk",
    r"(?:(?:have|has) a (?:go|crack|shot|pop) at|go(?:es)? in against|pounces? on|falls? on)": "attack",
    r"(?:try|tries|attempts?) to find": "search for",
    r"lands? (?:at|in)": "return to",
    r"all \w+ of them": "",
    r"thru|by way of": "through",
    r"(?<=box )off|(?<=box \d )off": "of",
    r"(?:everyone|all) (?:home|rtb)|rtb all": "return everything to base",
    r"frm|fr": "from",
    r"atk|att": "attack",
}


def in_plain_words(text: str) -> str:
    """Returns the text with the orders' own words for other turns of phrase."""
    for pattern, plain in _SIGNS.items():
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    for pattern, plain in (_SPOKEN | _NICKNAMES | _BOOKKEEPING | _LABELS | _TERMS).items():
        text = re.sub(rf"\b(?:{pattern})(?!\w)", plain, text, flags=re.IGNORECASE).replace("  ", " ")
    return " ".join(text.split())

"""A clause with no units may be a heading, which says what the lines below it are about."""

import re
from collections.abc import Sequence

from pbem.games.axis_allies.parser.context import Context, SpaceHeading
from pbem.games.axis_allies.parser.lenient.draft import Draft
from pbem.games.axis_allies.parser.lenient.mentions import ATTACKS, Mentions
from pbem.games.axis_allies.parser.lenient.words import Word, count_unknown, cues_of, has_kinds, is_prose

_SECTIONS = {
    **{phase: phase for phase in ("research", "buy", "combat", "noncombat", "place")},
    "build": "buy",
    "attack": "combat",
    "land": "noncombat",
    "new": "place",
}
_A_ROUND = re.compile(r"[a-z]{1,3} (\d\d?) [:-]")  # as in "G2:"


def read_heading(draft: Draft, said: Mentions) -> bool:
    """Reads a clause as the heading of an attack, a space or a phase, and tells whether it is one."""
    context = draft.context
    if len(said.words) == 2 and said.words[0].cue == "defend" and said.words[1].spaces:
        context.block = SpaceHeading(said.words[1].spaces[0], "defend")
    elif targets := _targets(context, said):
        context.head("combat" if context.section == "combat" else "")
        context.block = SpaceHeading(draft.choose(targets), "raid" if said.has("raid") else "attack")
        context.attacked += (context.block.space,)
    elif said.ends_in_a_colon and said.spots and said.spots[0].spaces and not is_prose(said.words):
        spot = said.spots[0]
        context.block = SpaceHeading(spot.spaces[0], spot.lead if spot.lead in ("from", "to") else "bare")
    elif section := _section(said):
        context.head(section)
        draft.told_to_place |= section == "place" and not said.ends_in_a_colon
    else:
        if said.ends_in_a_colon:
            context.head("")
        return False
    return True


def _targets(context: Context, said: Mentions) -> list[str]:
    may_head_an_attack = said.ends_in_a_colon or said.has(*ATTACKS) or not is_prose(said.words)
    if context.sender.fought or not may_head_an_attack:
        return []
    return [space for spot in said.spots for space in spot.spaces if context.is_unfriendly(space)]


def _section(said: Mentions) -> str:
    sections = [_SECTIONS[word.cue] for word in said.words if word.cue in _SECTIONS]
    is_terse = len(said.words) < 5 and not count_unknown(said.words)
    if not (sections and (said.ends_in_a_colon or is_terse)):
        return ""
    return "noncombat" if said.has("noncombat") else sections[-1]


def is_for_another_time(draft: Draft, words: Sequence[Word]) -> bool:
    """Tells whether a sentence is not for this turn. Under such a heading, the lines below are not either."""
    cues, has_a_colon = cues_of(words), words[-1].cue == ":"
    next_round = _round_named(words) == draft.position.state.round + 1
    if not has_kinds(words) and (has_a_colon or len(words) < 4):
        lists_who_stays = "stay" in cues and has_a_colon and not draft.is_defending
        if next_round or "later" in cues:
            draft.leaving_out = "rest"
        elif lists_who_stays or "maybe" in cues:
            draft.leaving_out = "paragraph"
    return next_round or bool(draft.leaving_out)


def _round_named(words: Sequence[Word]) -> int | None:
    label = _A_ROUND.match(" ".join(word.text for word in words[:3]))
    return int(label[1]) if label and words[0].cue != "attack" else None

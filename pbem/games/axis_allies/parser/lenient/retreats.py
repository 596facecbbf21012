"""Plain words on when to leave a battle become a retreat, or a withdrawal of submarines."""

from collections import Counter
from collections.abc import Sequence

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.clauses import subs_submerge
from pbem.games.axis_allies.parser.lenient.clauses import Clause
from pbem.games.axis_allies.parser.lenient.draft import Draft
from pbem.games.axis_allies.parser.lenient.forces import Forces
from pbem.games.axis_allies.parser.lenient.words import (
    Word,
    count_unknown,
    first_figure,
    has_kinds,
    has_text,
    is_prose,
    with_neighbours,
)
from pbem.games.axis_allies.parser.vocabulary import WORDS


def tells_of_a_retreat(plan: Clause) -> bool:
    never_leaves = plan.has("fight to the end") and not plan.has("if", "round", "unless")
    only_pauses = plan.has("ask me") and not plan.has("retreat", "strafe")
    return plan.has("retreat", "strafe", "round") and not (never_leaves or only_pauses)


def read_retreat(draft: Draft, plan: Clause, space: str) -> forms.Clause | None:
    """Returns the clause for leaving the battle in this space, or None if none can say what the plan does."""
    words, kinds = plan.words, draft.position.book.kinds
    can_withdraw = all(kinds[kind].is_sub for word in words for kind in word.kinds)
    is_a_defence = draft.is_defending or plan.has("defend")
    if not _can_be_counted(plan) or (is_a_defence and not can_withdraw):
        return None
    verb = next((at for at, word in enumerate(words) if word.cue in ("retreat", "back to")), len(words))
    to, rounds = _destination(draft, words[verb:], space), _rounds(words)
    is_for_subs = _has_submarines(draft, words[:verb]) and not plan.has("only", "gone", "lose")
    if draft.is_defending or is_for_subs or _says_submerge(words):
        if subs_submerge(draft.position.book):
            return forms.Submerge(round=rounds, before=bool(rounds) and plan.has("before"))
        return forms.Subs(True, to, rounds)
    if rounds:
        return forms.Retreat(to, "round", rounds)
    return _on_a_count(draft.forces, plan, draft.forces.attackers.get(space, Counter()), to)


def _can_be_counted(plan: Clause) -> bool:
    """Tells whether a retreat's condition is one that a clause can give, which "if it goes badly" is not."""
    words = plan.words
    if plan.has("odds") or has_text(words, "above"):
        return plan.has("fewer than") and has_text(words, "%", "percent", "pct")
    has_a_measure = bool(first_figure(words)) or has_kinds(words) or plan.has("round", "aircraft", "army")
    if plan.has("unless"):
        # "Unless I have taken it" goes without saying, and "until I have 3 left" is a count.
        is_until = has_text(words, "until") and has_a_measure
        return is_until or (plan.has("round") and plan.has("taken", "attack"))
    is_plain = has_text(words, "retreat", "withdraw") or _says_submerge(words) or not count_unknown(words)
    return has_a_measure or (is_plain and not (plan.has("if") or is_prose(words)))


def _says_submerge(words: Sequence[Word]) -> bool:
    return any("submerge" in WORDS.meanings(word.text) for word in words)


def _has_submarines(draft: Draft, words: Sequence[Word]) -> bool:
    return any(draft.position.book.kinds[kind].is_sub for word in words for kind in word.kinds)


def _destination(draft: Draft, words: Sequence[Word], battle: str) -> str:
    book = draft.position.book
    named = [space for word in words for space in draft.forces.with_waters(word.spaces) if space != battle]
    beside, at_sea = book.borders.get(battle, named), battle not in book.land
    if near := [space for space in named if space in beside and (space in book.sea) == at_sea]:
        return draft.choose(near)
    return named[0] if named else ""


def _rounds(words: Sequence[Word]) -> int:
    for before, word, after in with_neighbours(words):
        if word.cue == "round":
            return before.number or after.number or 1
    return 0


def _on_a_count(forces: Forces, plan: Clause, force: Counter[str], to: str) -> forms.Retreat:
    number = next((word.figure for word in plan.words if word.figure is not None), None)
    if number is None:
        return _on_kinds(forces, plan, force, to)
    if plan.has("odds"):
        return forms.Retreat(to, "odds", number)
    kind = next((word.kinds[0] for word in plan.words if word.kinds), "")
    if plan.has("lose", "gone"):
        at_first = force[kind] if kind else force.total()
        return forms.Retreat(to, "attackers", max(at_first - number, 0), kind)
    if plan.has("fewer than", "at least"):
        number = max(number - 1, 0)
    return forms.Retreat(to, "defenders" if plan.has("defenders", "enemy") else "attackers", number, kind)


def _on_kinds(forces: Forces, plan: Clause, force: Counter[str], to: str) -> forms.Retreat:
    """Returns the retreat for "when only the tanks are left" or "when the infantry are gone"."""
    named = sum(force[kind] for kind in _kinds_named(forces, plan, force))
    if not named:
        return forms.Retreat(to, "round", 1) if plan.has("strafe") else forms.Retreat(to)
    are_gone = plan.has("gone", "lose") and not plan.has("only")
    return forms.Retreat(to, "attackers", force.total() - named if are_gone else named)


def _kinds_named(forces: Forces, plan: Clause, force: Counter[str]) -> set[str]:
    kinds = [word.kinds[0] for word in plan.words if word.kinds]
    says_left = plan.has("down to", "only", "left") or has_text(plan.words, "down to", "just")
    are_left = says_left and not plan.has("gone", "lose", "save air")
    if plan.has("aircraft") and (are_left or not kinds):
        kinds += forces.kinds_meant(forms.AIRCRAFT)
    if plan.has("army"):
        kinds += [kind for kind in force if forces.domain(kind) == "land"]
    return set(kinds[-1:] if plan.has("save air") else kinds)

"""Reads the heading of a battle, and finds which battle a clause is for."""

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.clauses import (
    EXAMPLE,
    is_about_aiming,
    is_about_falling_back,
    is_about_intercepting,
    is_about_stranding,
    is_about_subs,
    read_clauses,
)
from pbem.games.axis_allies.parser.context import Context, SpaceHeading
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.stranding import STRANDED, take_zone
from pbem.games.axis_allies.parser.tokens import END
from pbem.games.axis_allies.parser.totals import read_defenders
from pbem.text.problems import unreadable


def attack_heading(context: Context, phrase: Phrase) -> bool:
    """Reads a heading such as "#1 - Ukr (3 INF)" or "Attack Ukraine", and leaves the rest of the line."""
    start = phrase.at
    verb = phrase.take("attack", "battle", "raid", "strafe")
    marked = phrase.take("#") or phrase.peek(1).word in ("-", ":", ".")
    numbered = bool(marked) and phrase.number() is not None
    phrase.skip("-", ":", ".", ")", "on", "in")
    verb = phrase.take("attack", "battle", "raid") or verb
    phrase.skip("on", "in")
    named = phrase.at_place() or phrase.peek().kind == "unknown"
    if not (verb or numbered) or not named or (verb == "strafe" and not phrase.at_place()):
        phrase.at = phrase.at if numbered and phrase.at_group() else start
        return False
    starts_a_move = phrase.peek(1).word in (">", "to") or phrase.peek(1).kind == "number"
    if not verb and (starts_a_move or context.section in ("noncombat", "place")):
        return False  # only a numbered line
    phrase.example = "Attack Ukraine with 3 infantry from Karelia"
    context.block = SpaceHeading("", "broken")
    open_attack(context, phrase, phrase.place(), "raid" if verb == "raid" else "attack")
    if verb == "strafe":
        context.say(forms.Attack(context.target, forms.Retreat("", "round", 1)))
    elif phrase.done or numbered:
        context.say(forms.Attack(context.target))
    return True


def open_attack(context: Context, phrase: Phrase, space: str, role: str) -> None:
    if context.section not in ("combat", "noncombat"):
        context.head("")
    context.attacked += (space,)
    phrase.skip("-", ":")
    if phrase.peek().word == "(" and phrase.peek(1).word == "raid":
        phrase.step()
    context.block = SpaceHeading(space, "raid" if phrase.take("raid") else role)
    phrase.skip(")")
    if phrase.take("("):
        phrase.skip("vs", "defenders")
        read_defenders(context, phrase, space)
        phrase.need(")")
    phrase.skip("-", ":", "with", ",")


def defence_heading(context: Context, phrase: Phrase) -> bool:
    """Reads "Defend Karelia:", "OOL Kar:" or "if Kar is attacked", and the clauses on its line."""
    start = phrase.at
    phrase.take("if")
    leading = phrase.step() if phrase.at_place() and phrase.peek(1).word in ("ool", "attacked") else None
    word = phrase.take("defend", "ool", "attacked")
    phrase.skip("in", "ool")
    anywhere = phrase.take("anywhere")
    named = leading or _at_a_space(phrase)
    only_a_clause = word == "ool" and not (anywhere or named or phrase.done)
    if not word or only_a_clause:
        phrase.at = start
        return False
    phrase.example = "Defend Karelia: lose infantry, bomber, armor"
    current_attack = context.latest_attack if context.target else ""
    context.block = SpaceHeading("", "broken")
    if named:
        where = phrase.space_of(leading) if leading else phrase.place()
    elif anywhere:
        where = ""
    elif word == "ool" and current_attack:
        where = current_attack
    else:
        where = _asked(context, phrase) if context.sender.battles else ""
    context.block = SpaceHeading(
        where, "attack" if word == "ool" and is_attacking(context, where) else "defend"
    )
    phrase.skip(":", "-", "with", ",")
    if not phrase.done:
        clause_line(context, phrase)
    return True


def _at_a_space(phrase: Phrase) -> bool:
    """Tells whether a space is next, perhaps misspelt. In "UK fighter", the UK is none."""
    owns_a_unit = phrase.peek().power and phrase.peek(1).units
    return phrase.peek().kind == "unknown" or (phrase.at_place() and not owns_a_unit)


def is_attacking(context: Context, space: str) -> bool:
    """Tells whether the sender attacks this space, or could do nothing else there further down the mail."""
    sender = context.sender
    if space in context.attacked or (sender.on_turn in sender.asked and space in sender.battles):
        return True
    may_yet_attack = bool(space) and context.seat == context.on_turn and not context.fought
    is_there = any(owner in sender.seats for owner, _ in sender.units.get(space, ()))
    return may_yet_attack and context.is_unfriendly(space) and not is_there


def _asked(context: Context, phrase: Phrase) -> str:
    """Returns one of the battles that the sender was asked about, by the units that the line names."""
    sender = context.sender

    def fits(space: str) -> bool:
        units = sender.units.get(space, ())
        ours = {kind for owner, kind in units if context.book.allied(owner, sender.asked[0])}
        return all(ours & set(token.units) for token in phrase.rest if token.kind == "unit")

    return phrase.doubts.settle("battle", "the battle", list(filter(fits, sender.battles)) or sender.battles)


def clause_line(context: Context, phrase: Phrase) -> None:
    attacking, space = _which_battle(context, phrase)
    clauses = read_clauses(context, phrase, attacking, space)
    if not context.block or context.block.role != "broken":
        for clause in clauses:
            context.say(forms.Attack(space, clause) if attacking else forms.Defend(space, clause))


def _which_battle(context: Context, phrase: Phrase) -> tuple[bool, str]:
    """Returns whether the sender attacks, and the space, which is empty for a defence "anywhere"."""
    sender = context.sender
    block = context.block
    if space := take_zone(phrase) if is_about_stranding(context, phrase) else _named(phrase):
        return is_attacking(context, space), space
    if block and block.role in ("attack", "raid", "defend", "broken"):
        return block.role != "defend", block.elsewhere or block.space
    if sender.battles:
        return sender.on_turn in sender.asked, _asked(context, phrase)
    if context.attacked and not context.fought:
        return True, context.attacked[-1]
    standing = is_about_subs(phrase) or is_about_aiming(phrase) or is_about_falling_back(phrase, "withdraw")
    standing = standing or is_about_intercepting(phrase) or is_about_stranding(context, phrase)
    if phrase.peek().word == "ool" or standing:
        return False, ""
    fix = f"Start the line with Battle or Defend and the space, as in: {EXAMPLE}"
    raise unreadable("no-heading", "I cannot tell which battle this is for.", fix)


def _named(phrase: Phrase) -> str:
    """Takes the battle's space out of "E Med sub withdraws" or "retreat from Ukr to Kar", and returns it."""
    tokens = phrase.rest
    subs = is_about_subs(phrase)
    for at, token in enumerate(tokens):
        before = tokens[at - 1] if at else END
        if token.word in ("bombard", "land") or token.text == STRANDED:
            break  # a place after that is where the ships are, or where the fighters go
        owns_a_unit = token.power and not subs and phrase.peek(1).units
        leads = not at and token.text != "sa" and not owns_a_unit
        if before.word == "in" and at > 2 and tokens[at - 2].units and tokens[at - 3].word in ("to", ">"):
            break  # "withdraw to carrier in Red Sea"
        follows = before.word in ("in", "from") or (subs and at == 1 and before.kind == "unit")
        if token.kind == "place" and (leads or follows):
            start = at - 1 if before.word else at
            phrase.go_on_with([*tokens[:start], *tokens[at + 1 :]])
            phrase.skip(":", "-")
            return phrase.space_of(token, at_sea=subs)
    return ""

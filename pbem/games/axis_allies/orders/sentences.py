"""One line's terms to orders: cutting it into sentences, and telling what kind each one is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pbem.games.axis_allies.orders import battles, figures, forms, money, moves
from pbem.games.axis_allies.orders.clauses import is_about_subs, is_sa, starts_clause
from pbem.games.axis_allies.orders.columns import EXAMPLE
from pbem.games.axis_allies.orders.context import Block, Condition, Context
from pbem.games.axis_allies.orders.phrase import Doubts, Phrase
from pbem.games.axis_allies.orders.terms import END, Term
from pbem.games.axis_allies.orders.vocabulary import CLAUSE_WORDS, EVERYDAY, HEADINGS, MISSPELT, ORDER_WORDS
from pbem.games.axis_allies.orders.voyages import is_voyage
from pbem.games.reading.problems import illegal, unreadable
from pbem.games.reading.words import listed

_PAUSES = (",", ".", "!", "and", "then", "-", "(")
_STARTERS = (
    *HEADINGS,
    *CLAUSE_WORDS,
    "end turn",
    "otherwise",
    "stop here",
    "defend",
    "ool",
    "total",
    "press on",
)
_LEGS = ("load", "sail", "unload")


def read_line(context: Context, terms: Sequence[Term], doubts: Doubts) -> bool:
    """Adds to what the context has said. False if the line is only chat. Raises Refused."""
    heard = False
    for sentence in _sentences(context, terms):
        if _sentence(context, Phrase(context.book, sentence, doubts, EXAMPLE)):
            heard = True
        elif words := [term.text for term in sentence if term.text[0].isalnum()]:
            context.asides += (" ".join(words),)
    return heard


def _sentences(context: Context, terms: Sequence[Term]) -> Iterator[Sequence[Term]]:
    start = 0
    for at, term in enumerate(terms):
        after, so_far = terms[at + 1] if at + 1 < len(terms) else END, terms[start : min(at, start + 40)]
        ahead = Phrase(context.book, terms[at + 1 : at + 6], Doubts())
        if term.word == ";":
            cut = after.word not in _LEGS
        elif term.word in _PAUSES:
            retreating = after.word == "retreat" and any(each.word == "strafe" for each in so_far)
            sa = is_sa(ahead) and not any(each.word == "via" for each in so_far)
            subs = ahead.peek(1).word in ("withdraw", "stay") and is_about_subs(ahead)
            opens = after.word in ("if", "attack", "battle", "raid") and term.word in (
                ",",
                ".",
                "!",
                "then",
                "and",
            )
            prose = after.kind == "unknown" and (
                term.word in (".", "!") or (bool(so_far) and so_far[0].word == "end turn")
            )
            sited = after.word == "place" and ahead.peek(1).word == "in"
            cut = (
                (after.word in _STARTERS and not retreating and not sited)
                or sa
                or subs
                or (opens and _is_whole(so_far, after))
                or prose
            )
        else:
            if (
                after.word == "vs"
                and so_far
                and not any(each.word in ("total", "(") for each in (*so_far, term))
            ):
                yield terms[start : at + 1]
                start = at + 1
            continue
        if cut:
            yield terms[start:at]
            start = at + 1
    yield terms[start:]


def _is_whole(so_far: Sequence[Term], after: Term) -> bool:
    """Whether what follows a pause is a new order, as it is not in "retreat to Kar, if down to 2"."""
    if after.word == "if":
        return not any(term.word in ("retreat", "withdraw") for term in so_far)
    return any(term.word in ("to", ">", "attack", "buy", "build", "battle") for term in so_far)


def _sentence(context: Context, phrase: Phrase) -> bool:
    phrase.skip("then", "and", "=", "-", ",", ".", "/")
    if phrase.peek().word == "#" and phrase.peek(1).kind != "number":
        phrase.step()
    if phrase.done:
        return False
    if _speaker(context, phrase) or figures.read_title(context, phrase):
        return True
    headed = _heading(context, phrase)
    headed |= _condition(context, phrase)
    headed |= _heading(context, phrase)
    if headed and phrase.done:
        return True
    if _whole_order(context, phrase) or (context.section != "buy" and figures.read_treasury(context, phrase)):
        return True
    if not headed and _is_chat(context, phrase):
        return False
    _order(context, phrase)
    return True


def _speaker(context: Context, phrase: Phrase) -> bool:
    """ "As USA:", or only "USA:". True if the sentence has no more."""
    spelt_out = phrase.peek().word == "as" and bool(phrase.peek(1).power)
    term = phrase.peek(spelt_out)
    own = term.power in context.sender.seats and phrase.peek(1).word == ":"
    if not spelt_out and not (own and (not term.spaces or not (context.section or context.block))):
        return False
    if spelt_out and phrase.peek(2).word not in (":", ",", "-") and phrase.peek(2) is not END:
        return False
    phrase.at += 1 + spelt_out
    phrase.skip(":", ",", "-")
    context.head("")
    context.speaker = term.power
    if term.power not in context.sender.seats:
        fix = f"You can give orders for {listed(context.sender.seats)}."
        raise illegal("not-your-power", f"You do not play {term.power}.", fix)
    return phrase.done


def _heading(context: Context, phrase: Phrase) -> bool:
    start = phrase.at
    declined = bool(phrase.take("nothing"))
    word = phrase.take(*HEADINGS)
    if (
        not word
        and not declined
        and phrase.peek().word == "attack"
        and Phrase(phrase.book, phrase.rest[1:], phrase.doubts).done
    ):
        word = phrase.step().word and "combat"
    if not word or (declined and not phrase.done):
        phrase.at = start
        return False
    if word == "build":
        word = (
            "place"
            if context.bought and (context.section != "buy" or any(t.kind == "place" for t in phrase.rest))
            else "buy"
        )
    if (
        context.condition
        and context.indent <= context.condition.indent
        and context.condition.open
        and not start
    ):
        context.condition = None
    context.head(word)
    phrase.skip(":", "-", "=", ".")
    if word == "buy" and declined:
        context.say(forms.Buy(()))
    elif (
        word in ("combat", "noncombat", "place") and phrase.peek().word == "nothing" and len(phrase.rest) <= 2
    ):
        phrase.step()
    return True


def _condition(context: Context, phrase: Phrase) -> bool:
    """ "if Ukr taken," or "otherwise:"."""
    if phrase.take("otherwise"):
        if not (last := context.last_condition):
            raise unreadable("no-if", "This has no if before it.", "Write it like: if Ukraine taken: ...")
        space, taken = last.space, not last.taken
    elif phrase.peek().word == "if" and any(term.kind == "place" for term in phrase.rest[:4]):
        phrase.example = "if Ukraine taken: 1 aa from Karelia to Ukraine"
        phrase.step()
        negated = phrase.skip("not")
        verb = phrase.take("taken", "attack")
        phrase.skip("in")
        space = phrase.place()
        negated |= phrase.skip("not")
        taken = (verb or phrase.need("taken", "holds")) != "holds"
        taken ^= negated
    else:
        return False
    phrase.skip(":", ",", "then", "-")
    context.condition = context.last_condition = Condition(space, taken, context.indent, phrase.done)
    context.block = None
    return True


def _whole_order(context: Context, phrase: Phrase) -> bool:
    start, asked = phrase.at, bool(context.sender.asked)
    word = phrase.take("end turn", "done", "undo", "stop here", "press on", "defaults")
    anyway = bool(phrase.take("anyway"))
    in_defence = (
        word == "defaults" and context.block is not None and context.block.role in ("defend", "broken")
    )
    loose = (
        word in ("press on", "defaults")
        and not asked
        and phrase.peek(-1).text not in ("press on", "defaults")
    )
    if not word or in_defence or loose or (not phrase.done and word not in ORDER_WORDS):
        phrase.at = start
        return False
    phrase.example = word.capitalize()
    phrase.finish()
    if word == "done":
        reason = "I cannot tell whether this ends your turn."
        raise unreadable("end-turn", reason, "Write End turn if it does, and leave it out if not.")
    if word == "end turn":
        _end_turn(context, anyway)
    elif word in ("undo", "stop here"):
        context.say(forms.Undo() if word == "undo" else forms.Stop())
    else:
        context.say(forms.Answer("press on" if word == "press on" else "defaults"))
    return True


def _end_turn(context: Context, anyway: bool) -> None:
    if context.condition and context.condition.open and context.indent <= context.condition.indent:
        context.condition = None
    context.say(forms.EndTurn(anyway))
    if not context.condition:
        context.next_turn()


def _is_chat(context: Context, phrase: Phrase) -> bool:
    """No unit, arrow or leading order word, and not only counts and places."""
    terms, first = phrase.rest, phrase.peek()
    places, counts = (sum(term.kind == kind for term in terms) for kind in ("place", "number"))
    prose = any(term.kind == "unknown" for term in terms)
    units = any(term.kind == "unit" and (term.text not in EVERYDAY or places or counts) for term in terms)
    leading = first.word in ORDER_WORDS and (first.text not in EVERYDAY or places or not prose)
    if units or phrase.has(">") or leading or first.text == "end" or is_sa(phrase):
        return False
    if (
        phrase.has("everything", "aircraft", "rest", "surviving", "raid")
        and places
        and (not prose or first.kind == "word")
    ):
        return False
    if not prose:
        worded = phrase.has("#", "vs", "total", "research", "(", ":", "from", "to", "in", "all", "defaults")
        money_talk = context.section in ("buy", "research") and (counts or phrase.has("nothing"))
        return (
            not (places + counts > 1 and places)
            and not (worded and (places or counts or first.word in ("vs", "total", "defaults")))
            and not money_talk
            and not (phrase.has("research") and first.word == "nothing")
        )
    return not _may_be_misspelt(context, phrase, places)


def _may_be_misspelt(context: Context, phrase: Phrase, places: int) -> bool:
    terms, book = phrase.rest, context.book
    unknown = [term.text for term in terms if term.kind == "unknown"]
    for term, after in pairwise(terms):
        counted = term.kind == "number" and term.text.isdecimal() and after.kind == "unknown"
        if counted and (
            book.kind_names.nearest(after.text, 70) or (len(unknown) == 1 and (places or context.section))
        ):
            return True
    if (
        len(unknown) == 1
        and places
        and (phrase.has("from", "to", "via", "#") and places + phrase.has("#") > 1)
    ):
        return True
    if phrase.peek().word == "#" and phrase.peek(1).kind == "number":
        return True
    if len(unknown) == 1 and (meant := MISSPELT.nearest(" ".join(term.text for term in terms), 80)):
        raise unreadable("unreadable", "This may be an order with a slip in it.", f"Did you mean {meant}")
    return False


def _order(context: Context, phrase: Phrase) -> None:
    expecting, context.expecting = context.expecting, ""
    if expecting and phrase.at_group() and not any(term.kind == "place" for term in phrase.rest):
        phrase.terms, phrase.at = (
            [replace(END, word="vs" if expecting == "defenders" else "total"), *phrase.rest],
            0,
        )
    if battles.defence_heading(context, phrase):
        return
    if (battles.attack_heading(context, phrase) or _space_heading(context, phrase)) and phrase.done:
        return
    defending = context.block is not None and context.block.role == "defend"
    placeless = not any(term.kind == "place" and not term.power for term in phrase.rest)
    if starts_clause(phrase) or phrase.peek().word in ("ool", "defaults") or (defending and placeless):
        battles.clause_line(context, phrase)
    elif phrase.peek().word in ("vs", "total", "attackers", "defenders") and context.section != "buy":
        figures.read_total(context, phrase)
    else:
        _under_section(context, phrase)


def _space_heading(context: Context, phrase: Phrase) -> bool:
    """Such as "Karelia:", "From Karelia:" or "Ukr (3 inf)", alone or before clauses."""
    start = phrase.at
    # "Place in Russia" is a whole order.
    word = phrase.take("from", "to") or (phrase.take("in") if phrase.has(":") else "")
    if phrase.at_place() and context.section != "buy" and not is_sa(phrase):
        term, ahead = phrase.step(), Phrase(phrase.book, phrase.rest[1:], phrase.doubts)
        bracket = (
            phrase.peek().word == "("
            and not word
            and not context.target
            and phrase.has(")")
            and context.section != "place"
        )
        bracket = bracket or (
            phrase.peek().word == "(" and not word and any(map(context.is_unfriendly, term.spaces))
        )
        if phrase.done or bracket or (phrase.peek().word == ":" and starts_clause(ahead)):
            space = phrase.space_of(term)
            if (
                word != "from"
                and not context.fought
                and not context.condition
                and context.is_unfriendly(space)
            ):
                battles.open_attack(context, phrase, space, "attack")
            else:
                role = {"from": "from", "to": "to"}.get(word, "bare")
                context.block = Block(space, role if phrase.done or word else "defend")
                phrase.skip(":")
            return True
    phrase.at = start
    return False


def _under_section(context: Context, phrase: Phrase) -> None:
    section = "" if context.target else context.section
    places = sum(term.kind == "place" for term in phrase.rest)
    units = any(term.kind == "unit" for term in phrase.rest)
    moving = phrase.has(
        "attack", "raid", "land", "surviving", "by sea", "bridge", "load", "sail", "unload", "via", "rocket"
    )
    routed = moving or (
        places > 1 and phrase.has("to", ">", "-") and (phrase.has("from") or not phrase.has("in", ","))
    )
    left_over = phrase.has("rest") and not moving
    if (
        not units
        and not places
        and (phrase.has("research") or (section == "research" and not phrase.has("save")))
    ):
        money.read_research(context, phrase)
    elif section == "buy" and not routed and not left_over and not (places > 1 and phrase.has("from")):
        money.read_purchase(context, phrase)
    elif section == "place" and not routed:
        money.read_placement(context, phrase)
    elif left_over or (
        context.bought
        and not context.block
        and places == 1
        and not moving
        and phrase.has("in")
        and not phrase.has("to", ">")
    ):
        money.read_placement(context, phrase, floating=True)
    elif phrase.has("rocket"):
        moves.rocket_line(context, phrase)
    elif is_voyage(phrase):
        moves.voyage_line(context, phrase)
    else:
        moves.move_line(context, phrase)

"""Tells what kind of order each sentence of a line is, and hands it to the reader of that kind."""

from collections.abc import Sequence

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser import battles, conditions, headings, purchases, repairs, totals
from pbem.games.axis_allies.parser.chat import is_chat
from pbem.games.axis_allies.parser.clauses import is_about_stranding, starts_clause
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.moves import line
from pbem.games.axis_allies.parser.moves.groups import EXAMPLE
from pbem.games.axis_allies.parser.moves.voyages import is_voyage
from pbem.games.axis_allies.parser.phrase import Ambiguities, Phrase
from pbem.games.axis_allies.parser.spelling_hints import hedged
from pbem.games.axis_allies.parser.split import LEGS, sentences
from pbem.games.axis_allies.parser.stranding import in_usual_words
from pbem.games.axis_allies.parser.tokens import END, Token, is_only_a_place, shapes
from pbem.games.axis_allies.parser.vocabulary import HEDGES, ORDER_WORDS
from pbem.text.problems import Refused, ambiguous, illegal, unreadable

_ONLY_IN_MOVES = (*LEGS, "attack", "raid", "land", "surviving", "by sea", "bridge", "via", "rocket")


def read_line(context: Context, tokens: Sequence[Token], doubts: Ambiguities) -> bool:
    """Adds a line's orders to the context. Returns False if it is only chat, and raises Refused."""
    has_orders = False
    outer = context.condition
    for sentence in sentences(context.book, in_usual_words(context, tokens)):
        words = [token.text for token in sentence if token.text[0].isalnum()]
        if _sentence(context, Phrase(context.book, sentence, doubts, EXAMPLE)):
            has_orders = True
        elif words and has_orders and words[0] in HEDGES:
            raise hedged(words[0])
        elif words:
            context.asides += (range(sentence[0].at, sentence[-1].at + 1),)
        # A full stop ends a condition that began on this line, once that has had an order.
        if sentence and sentence[-1].word == "." and context.condition and not context.condition.open:
            context.condition = outer
    return has_orders


def _sentence(context: Context, phrase: Phrase) -> bool:
    phrase.skip("then", "and", "=", "-", ",", ".", "/", ":")
    if phrase.peek().word == "#" and phrase.peek(1).kind != "number":
        phrase.step()
    if phrase.done:
        return False
    if headings.read_speaker(context, phrase) or totals.read_title(context, phrase):
        return True
    if context.section in ("combat", "noncombat") and phrase.ends_after(1) and phrase.take("nothing"):
        return True
    headed = headings.read_phase(context, phrase)
    if _is_chat_with_if(context, phrase) and not headed:
        return False
    headed |= conditions.read_condition(context, phrase)
    headed |= headings.read_phase(context, phrase)
    if not phrase.done and read_added(context, phrase):
        return True
    repairs.refuse_repairs(context, phrase)
    if (headed and phrase.done) or _whole_order(context, phrase) or totals.read_treasury(context, phrase):
        return True
    if not headed and is_chat(context, phrase):
        return False
    _order_and_its_condition(context, phrase)
    return True


def _is_chat_with_if(context: Context, phrase: Phrase) -> bool:
    """Tells whether this is talk such as "If I win, the drinks are on me", which governs no orders."""
    if phrase.peek().word != "if" or phrase.count("unknown") < 2 or conditions.is_a_heading(phrase):
        return False
    # The words of an order that an option adds are unknown to all but that option.
    order = conditions.after_condition(phrase)
    return not (order and read_added(context.copy(), order)) and is_chat(context, phrase)


def _order_and_its_condition(context: Context, phrase: Phrase) -> None:
    outer, block = context.condition, context.block
    before = len(context.said)
    conditional = conditions.read_trailing_condition(context, phrase)
    _order(context, phrase)
    if conditional:
        context.condition, context.block = outer, block
        if len(context.said) > before + 1:
            reason = "The condition could be for all of these orders, or only for the last."
            raise ambiguous("ambiguous", reason, f"Put it first, on a line of its own: {conditions.EXAMPLE}")


def _whole_order(context: Context, phrase: Phrase) -> bool:
    start = phrase.at
    word = phrase.take("end turn", "done", "undo", "stop here") or _answer(context, phrase)
    anyway = bool(phrase.take("anyway"))
    signing_off = word == "done" and context.on_turn not in context.sender.seats
    if not word or signing_off or (not phrase.done and word not in ORDER_WORDS):
        phrase.at = start
        return False
    phrase.example = word.capitalize()
    phrase.finish()
    if word == "done" and context.section == "place":
        word = "end turn"  # nothing else can follow the placement
    if word == "done":
        reason = "I cannot tell whether this ends your turn."
        raise unreadable("end-turn", reason, "Write End turn if it does, and leave it out if not.")
    if word == "end turn":
        conditions.close_open_condition(context)
        context.say(forms.EndTurn(anyway))
        if not context.condition:
            context.next_turn()
    elif word in ("undo", "stop here"):
        context.say(forms.Undo() if word == "undo" else forms.Stop())
    else:
        context.say(forms.Answer("press on" if word == "press on" else "defaults"))
    return True


def _answer(context: Context, phrase: Phrase) -> str:
    """Takes "press on" or "defaults". Looser words for them count only from one who has been asked."""
    token = phrase.peek()
    sender, block = context.sender, context.block
    word = "press on" if token.word == "stay" and sender.on_turn in sender.asked else token.word
    is_a_clause = word == "defaults" and block is not None and block.role in ("defend", "broken")
    if word not in ("press on", "defaults") or is_a_clause or not (sender.asked or token.text == word):
        return ""
    phrase.step()
    if word == "press on" and phrase.peek().word == "in" and set(phrase.peek(1).spaces) & set(sender.battles):
        phrase.at += 2
    return word


def _order(context: Context, phrase: Phrase) -> None:
    _supply_missing_word(context, phrase)
    if battles.defence_heading(context, phrase):
        return
    if (battles.attack_heading(context, phrase) or headings.read_space(context, phrase)) and phrase.done:
        return
    lists_losses = context.defending and not any(map(is_only_a_place, phrase.rest))
    for_a_defence = lists_losses or is_about_stranding(context, phrase)
    if starts_clause(phrase) or phrase.peek().word in ("ool", "defaults") or for_a_defence:
        battles.clause_line(context, phrase)
    elif phrase.peek().word in ("vs", "total", "attackers", "defenders") and context.section != "buy":
        totals.read_total(context, phrase)
    else:
        _under_section(context, phrase)


def _supply_missing_word(context: Context, phrase: Phrase) -> None:
    """Marks units with no place as a check, if they face others or the line above was only "vs"."""
    word = context.expecting
    context.expecting = ""
    if phrase.at_group() and (word or phrase.has("vs")) and not phrase.count("place"):
        phrase.go_on_with([END._replace(word="vs" if word == "defenders" else "total"), *phrase.rest])


def _under_section(context: Context, phrase: Phrase) -> None:
    section = "" if context.target else context.section
    places = phrase.count("place")
    about_research = phrase.has("research") or (section == "research" and not phrase.has("save"))
    is_a_move = phrase.has(*_ONLY_IN_MOVES) or _is_a_route(phrase) or _leaves_the_purchase(context, phrase)
    left_over = _is_what_is_left(context, phrase)
    if about_research and not places and not phrase.count("unit") and section != "buy":
        purchases.read_research(context, phrase)
    elif section == "buy" and not (is_a_move or left_over or (places > 1 and phrase.has("from"))):
        purchases.read_purchase(context, phrase)
    elif section == "place" and not is_a_move:
        purchases.read_placement(context, phrase)
    elif left_over or _is_bare_placement(context, phrase):
        purchases.read_placement(context, phrase, floating=True)
    else:
        _move(context, phrase)


def _move(context: Context, phrase: Phrase) -> None:
    if context.section == "buy":
        context.section = ""  # so that "bomber to UK" on the next line buys nothing
    if phrase.has("rocket"):
        line.rocket_line(context, phrase)
    elif is_voyage(phrase):
        line.voyage_line(context, phrase)
    else:
        line.move_line(context, phrase)


def _is_a_route(phrase: Phrase) -> bool:
    """Tells whether the phrase goes from one place to another, which no purchase or placement does."""
    if phrase.count("place") < 2 or not phrase.has("to", ">", "-"):
        return False
    words = shapes(phrase.rest)
    has_a_leg = any(
        words[at : at + 3] == ["place", to, "place"] for at in range(len(words)) for to in (">", "to")
    )
    return has_a_leg or phrase.has("from") or not phrase.has("in", ",")


def _is_what_is_left(context: Context, phrase: Phrase) -> bool:
    all_bought = context.bought and shapes(phrase.rest[:2]) == ["all", "in"]
    return (phrase.has("rest") or all_bought) and not phrase.has(*_ONLY_IN_MOVES)


def _leaves_the_purchase(context: Context, phrase: Phrase) -> bool:
    """Tells whether "5 inf to Ukr" under "buy 4 inf" is a move. Raises Refused if that is in doubt."""
    places = [token for token in phrase.rest if token.kind == "place"]
    if context.section != "buy" or not context.one_line_purchase or phrase.at or len(places) != 1:
        return False
    if not phrase.has("to", ">") or phrase.has("rest", *_ONLY_IN_MOVES):
        return False
    sites = purchases.sites(context, at_sea=False) + purchases.sites(context, at_sea=True)
    if set(places[0].spaces).isdisjoint(sites):
        return True
    reason = "This could buy more units, place those above, or move some."
    raise ambiguous("ambiguous", reason, "Start the line with Buy: or Place: or say where they come from.")


def _is_bare_placement(context: Context, phrase: Phrase) -> bool:
    """Tells whether this is a line such as "8 inf in Karelia" after a purchase."""
    stationary = (
        phrase.count("place") == 1 and phrase.has("in") and not phrase.has("to", ">", *_ONLY_IN_MOVES)
    )
    return context.bought and not context.block and stationary


def read_added(context: Context, phrase: Phrase) -> bool:
    """Reads an order that an optional rule adds, and tells whether there is one."""
    book = context.book
    start, example = phrase.at, phrase.example
    for wording in (*book.wordings, *(book.idle_wordings if context.probing else ())):
        phrase.example, context.added = wording.example, True
        if wording.read(context, phrase):
            if wording in book.idle_wordings:
                raise NotInForce(wording.rule)
            return True
        phrase.at, phrase.example, context.added = start, example, False
    return False


class NotInForce(Exception):
    """The line is an order under a rule that the game lacks."""

    def refusal(self) -> Refused:
        reason = f"This order needs the option {self}, which this game does not have."
        return illegal("option-off", reason, "Leave it out. Rules lists the options in force.")

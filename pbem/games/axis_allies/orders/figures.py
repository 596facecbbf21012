"""A player's own checks: titles, cash, and who is in a battle. They move nothing."""

from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.orders.context import Context
from pbem.games.axis_allies.orders.phrase import Phrase
from pbem.games.reading.problems import unreadable

TOTAL = "Total: 5 infantry, 1 armor v. 3 infantry"


def read_title(context: Context, phrase: Phrase) -> bool:
    """Such as "Game 412 - USSR #1" or "Germany turn 2". False, with nothing read, for anything else."""
    terms, game = list(phrase.rest), ""
    if phrase.peek().word == "game":
        name = []
        terms = terms[2:] if phrase.peek(1).word in ("#", ":") else terms[1:]
        while terms and terms[0].kind != "word" and not terms[0].power:
            name.append(terms.pop(0))
        game = "".join(term.text for term in name)
        if not any(term.kind == "number" or term.power for term in (*name, *terms)):
            return False
    marked = any(term.word in ("round", "#") for term in terms)
    powers, numbers = (
        [term.power for term in terms if term.power],
        [t.number for t in terms if t.kind == "number"],
    )
    fits = all(
        t.power or t.kind == "number" or t.word in ("round", "#", "-", ":", ",", ".", "/", "=", "(", ")")
        for t in terms
    )
    # "#1 Germany" opens an attack on Germany.
    numbered = bool(terms) and terms[0].word == "#" and not game
    if (
        not fits
        or numbered
        or len(powers) > 1
        or len(numbers) > 1
        or not (game or (marked and (powers or numbers)))
    ):
        return False
    context.game = game or context.game
    if powers or numbers:
        context.say(forms.Title("".join(powers), sum(numbers)))
    return True


def read_treasury(context: Context, phrase: Phrase) -> bool:
    """Such as "Rus 27/27" or "collect 27". False, with nothing read, for anything else."""
    allowed = ("/", ":", "=", "-", ",", ".", "(", ")", "ipc", "income", "total")
    fits = all(term.power or term.kind == "number" or term.word in allowed for term in phrase.rest)
    named = phrase.has("ipc", "income") or (phrase.has("/") and bool(phrase.peek().power))
    if not fits or not named:
        return False
    power = context.seat
    while not phrase.done:
        if phrase.peek().kind == "number":
            figures = [phrase.need_number("a number")]
            while phrase.take("/"):
                figures.append(phrase.need_number("a number"))
            context.say(forms.Treasury(power, tuple(figures)))
        else:
            power = phrase.step().power or power
    return True


def _side(phrase: Phrase) -> forms.Force:
    phrase.skip(":", "-", ".", "(")
    if phrase.peek().power and not phrase.at_group():
        phrase.step()
        phrase.skip(":", "-")
    if phrase.take("nothing") or (
        phrase.peek().kind == "number" and not phrase.peek().number and phrase.step()
    ):
        return ()
    return phrase.exact_force()


def read_defenders(context: Context, phrase: Phrase, space: str) -> None:
    phrase.example = "vs 3 infantry, 1 armor"
    if not space:
        raise unreadable(
            "no-heading", "I cannot tell which battle this is for.", "Put it under the attack's heading."
        )
    context.say(forms.Forces(space, "defenders", _side(phrase)), floating=True)


def read_total(context: Context, phrase: Phrase) -> None:
    """Both sides, after "Total" and perhaps who they are; or one side, as in "defenders in Ukraine: ..."."""
    phrase.example = TOTAL
    word = phrase.need("total", "attackers", "defenders", "vs")
    word = phrase.take("attackers", "defenders") or word
    space = phrase.place() if phrase.take("in") else context.target or "".join(context.attacked[-1:])
    while (
        not phrase.done
        and not phrase.at_group()
        and not phrase.has("nothing")
        and (phrase.peek().power or phrase.peek().kind == "word")
    ):
        phrase.step()
    if phrase.done:
        context.expecting = "defenders" if word in ("vs", "defenders") else "total"
        return
    if not space:
        raise unreadable(
            "no-heading", "I cannot tell which battle this is for.", "Put it under the attack's heading."
        )
    if word in ("total", "attackers"):
        context.say(forms.Forces(space, "attackers", _side(phrase)), floating=True)
    if word in ("vs", "defenders") or (phrase.skip(",", ".", "-"), phrase.take("vs"))[1]:
        read_defenders(context, phrase, space)
    phrase.finish()

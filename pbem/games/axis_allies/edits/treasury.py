"""A GM changes a power's cash and technology."""

import re

from pbem.games.axis_allies.economy.research import developed
from pbem.games.axis_allies.model.play import Play
from pbem.text.problems import illegal
from pbem.text.words import listed

MOST_CASH = 9999

_CASH = (
    r"set (?P<power>.+?)(?:'s)? (?:cash|ipcs?) to (?P<amount>-? ?\d+)(?: ipcs?)?",
    r"set (?:the )?(?:cash|ipcs?) (?:of|for) (?P<power>.+?) to (?P<amount>-? ?\d+)(?: ipcs?)?",
    r"(?P<verb>add|give|remove|take) (?P<amount>\d+) (?:ipcs?|cash) (?:to|from) (?P<power>.+)",
    r"(?P<verb>give) (?P<power>.+?) (?P<amount>\d+) (?:ipcs?|cash)",
)
_TECH = r"(?: tech| technology| technologies)"
_TECHNOLOGY = (
    rf"(?P<verb>set) (?P<power>.+?)(?:'s)?{_TECH} to (?P<names>.+)",
    rf"(?P<verb>give|add|remove|take)(?: the)?{_TECH}? (?P<names>.+?){_TECH}? (?:to|from) (?P<power>.+)",
    rf"(?P<verb>give) (?P<power>.+?)(?: the)?{_TECH}? (?P<names>\D(?:\D|(?<=[a-z] )\d\b|(?<=- )\d\b)*)",
)


def power_called(play: Play, name: str) -> str:
    if found := play.book.power_names.meanings(name.removeprefix("the ")):
        return found[0]
    hint = play.book.power_names.hint(name, f"The powers are {listed(play.book.powers)}.")
    raise illegal("no-such-power", f'There is no power called "{name}".', hint)


def edit_cash(play: Play, words: str) -> str:
    match = next(filter(None, (re.fullmatch(form, words) for form in _CASH)), None)
    if not match:
        return ""
    power = power_called(play, match["power"])
    amount = int(match["amount"].replace(" ", "")[:10])
    verb = match.groupdict().get("verb")
    has = play.state.cash[power]
    cash = amount if not verb else has + amount if verb in ("add", "give") else has - amount
    if not 0 <= cash <= MOST_CASH:
        raise illegal(
            "impossible", f"That would leave {power} with {cash} IPCs.", f"Cash runs from 0 to {MOST_CASH}."
        )
    play.credit(power, cash - has, "ruling")
    if not verb:
        return f"Set {power} cash to {amount}"
    return f"Add {amount} IPCs to {power}" if cash >= has else f"Remove {amount} IPCs from {power}"


def edit_technology(play: Play, words: str) -> str:
    for match in filter(None, (re.fullmatch(form, words) for form in _TECHNOLOGY)):
        typed = [] if match["names"] in ("none", "nothing") else re.split(r" , | and ", match["names"])
        names = [name for each in typed for name in play.book.technology_names.meanings(each)]
        if option := next(filter(None, map(play.book.option_for, typed)), ""):
            reason = f"That needs the option {option}, which this game does not have."
            raise illegal("option-off", reason, f"First write: Set option {option} to on")
        if len(names) < len(typed) and (match["verb"] == "set" or " tech" in words):
            reason = f'"{match["names"]}" is not a technology.'
            raise illegal("no-such-technology", reason, f"They are {listed(play.book.technologies)}.")
        if len(names) == len(typed) and (names or match["verb"] == "set"):
            return _set_technology(play, power_called(play, match["power"]), match["verb"], names)
    return ""


def _set_technology(play: Play, power: str, verb: str, names: list[str]) -> str:
    has = developed(play, power)
    if verb in ("remove", "take"):
        if lacking := [name for name in names if name not in has]:
            raise illegal("no-such-technology", f"{power} does not have {lacking[0]}.", "Leave this out.")
        names += [name for name in has if play.book.technologies[name].needs in names and name not in names]
        _take_away(play, power, names)
        return f"Remove {', '.join(names)} from {power}"
    if verb == "set":
        _take_away(play, power, [name for name in has if name not in names])
        play.state.tech[power] = play.book.with_lower_levels(names)
        return f"Set {power} technology to {', '.join(names) or 'none'}"
    play.state.tech[power] = play.book.with_lower_levels([*play.state.tech[power], *names])
    return f"Give {', '.join(names)} to {power}"


def _take_away(play: Play, power: str, names: list[str]) -> None:
    play.state.tech[power] = tuple(name for name in play.state.tech[power] if name not in names)
    if power == play.power:
        play.turn.discovered = tuple(name for name in play.turn.discovered if name not in names)

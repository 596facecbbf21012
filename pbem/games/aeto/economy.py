"""Nations collect, spend and transfer their EPs."""

import re

from pbem.games.aeto.names import CONDITIONS
from pbem.games.aeto.parsing import EPS, AetoLine, NationOrder
from pbem.games.aeto.play import AetoPlay
from pbem.games.aeto.scenario import UK
from pbem.text.patterns import PatternLine
from pbem.text.problems import ambiguous, illegal, unreadable
from pbem.text.words import clause, counted


def _purpose(phrase: PatternLine) -> str:
    """Takes the player's own words for what the EPs are for. Raises Refused if they hold an order."""
    rest = phrase.split("on|for|from")
    if rest.has("{unit}"):
        fix = "Units go by Build, Refit or Replenish. For anything else, leave out the unit's name."
        raise ambiguous("which-order", "That would move the EPs, and no unit.", fix)
    if rest.has(f"{CONDITIONS}|{EPS}|and \\d+|(?:next|each|every) (?:month|turn|season)"):
        reason = "I take one sum a line, at once and with no condition."
        raise unreadable("unreadable", reason, "Write it like: Spend 5 EPs on forts")
    return rest.take_rest()


_STANDING_INCOME = re.compile(
    r"^(?!.*\bthis )(?!.*income ?[:=-])|\b(?:set|(?:a|per|each|every) season)\b", re.IGNORECASE
)


class RecordEPs(NationOrder):
    opens = (
        rf"(?P<collect>collects?|gains?|receives?)|(?P<spend>spends?|pays?|loses?(?= \d+ {EPS}))|"
        rf"(?P<income>(?:set )?income)|(?P<has>(?:has|have)(?= \d+ {EPS})|(?:set )?eps(?= (?:to )?\d))"
    )
    example = "Collect 40 EPs"
    meaning = (
        'Or "Spend 5 EPs on forts". "Germany has 40 EPs" opens the account, and "Income 85 EPs" comes as '
        "each season begins"
    )
    free_text = True

    def read(self, line: AetoLine) -> None:
        self.verb = line.opening.which("collect", "spend", "income", "has")
        self.amount = line.need(line.number(f"{{n}}(?: {EPS})?"), "That does not say how many EPs.")
        if re.search(r"(?<!\w)[-\u2212]\d", line.text):
            reason = "A number of EPs has no sign."
            raise unreadable("unreadable", reason, "Collect adds them, and Spend takes them off.")
        if line.take("(?:a|per|each|every) season") and self.verb != "income":
            fix = f"Write: Income {self.amount} EPs"
            raise unreadable("unreadable", "Only an income comes each season.", fix)
        if self.verb == "income" and not _STANDING_INCOME.search(line.text):
            self.verb = "collect"
            line.guesses.append(
                f"I took this for once only. For each season, write: Income {self.amount} EPs"
            )
        self.nation = line.acting_nation()
        if (self.verb, self.amount, self.nation) == ("spend", 1, UK) and re.search("(?i)gree[ck]", line.text):
            raise ambiguous(
                "which-order", "That would spend the EP, and roll nothing.", "Write: Activate Greece"
            )
        self.label = _purpose(line) if self.verb in ("collect", "spend") else ""

    def __str__(self) -> str:
        amount = counted(self.amount, "EP")
        if self.verb == "has":
            return f"{self.nation} has {amount}"
        label = clause("on" if self.verb == "spend" else "from", self.label)
        return f"{self.verb.capitalize()} {amount} for {self.nation}{label}"

    def act(self, play: AetoPlay) -> None:
        accounts = play.accounts(self.nation)
        if self.verb == "has" and accounts.eps not in (None, self.amount):
            reason = f"By the judge's books {self.nation} has {accounts.eps} EPs."
            raise illegal("check-failed", reason, "Collect or Spend the difference.")
        if self.verb == "income":
            accounts.income = self.amount
        elif self.verb == "spend":
            play.pay(self.nation, self.amount)
        elif self.verb == "collect":
            accounts.eps = (accounts.eps or 0) + self.amount
        else:
            accounts.eps = self.amount
        details = {"verb": self.verb, "amount": self.amount, "label": self.label, "eps": accounts.eps}
        play.tell("money", nation=self.nation, **details)


class TransferEPs(NationOrder):
    opens = rf"(?:transfer|send|give|lend(?: - lease| lease)?|grant)(?=.* \d+ {EPS})"
    example = "Transfer 5 EPs to Italy"
    meaning = "To a nation of your own side, as far as the base game allows"

    def read(self, line: AetoLine) -> None:
        giver = line.name("nation", "from") or line.take_nation()
        self.amount = line.need(line.number(f"{{n}} {EPS}"), "That does not say how many EPs.")
        self.receiver = line.need(line.name("nation"), "That does not say who gets them.")
        line.take("(?:as |via )?lend (?:- )?lease")
        self.nation = line.acting_nation(giver, [seat for seat in line.seats if seat != self.receiver])

    def __str__(self) -> str:
        return f"Transfer {counted(self.amount, 'EP')} from {self.nation} to {self.receiver}"

    def act(self, play: AetoPlay) -> None:
        if self.receiver == self.nation or play.side(self.receiver) != play.side(self.nation):
            reason = f"{self.receiver} is not an ally of {self.nation}."
            raise illegal("wrong-side", reason, "Name another nation of your side.", "R-14")
        left = play.pay(self.nation, self.amount)
        accounts = play.accounts(self.receiver)
        if accounts.eps is not None:
            accounts.eps += self.amount
        details = {"receiver": self.receiver, "amount": self.amount, "left": left, "eps": accounts.eps}
        play.tell("transfer", nation=self.nation, **details)

"""A mail is answered, beside the reports of its step. Each function returns a note for the host."""

from collections.abc import Sequence

from pbem.games.protocol import Data, Reading
from pbem.judge.commands import check, numbered, resends
from pbem.judge.commands.context import MailContext, ValidMail
from pbem.judge.commands.orders import NeedsConsent
from pbem.judge.pipeline.answers import beside_orders
from pbem.judge.pipeline.parse import ParsedBlocks
from pbem.judge.rulings.parse import read_ruling
from pbem.judge.steps.entry import problem_data
from pbem.record.entry import Step
from pbem.text.problems import Problem, ProblemKind, Refused

_LISTED = ("items", "guesses", "said", "beside", "motion", "reason")
_NOT_OF_AN_ORDER = {"which-reader", "sealed-or-command", "past-limit", "too-much-work"}
"""No change to a numbered order would mend these problems."""


def send_news(
    context: MailContext, mail: ParsedBlocks, valid: ValidMail, step: Step | None, asked: bool
) -> str:
    """Sends what the mail's actions have to tell, or else says that nothing was found in the mail."""
    news = context.batch.take(context.member) if context.author.member else []
    if news:
        if step:
            context.chat = []  # the report has listed it
        context.reply("news", news=news)
    elif not (step or asked or valid.to_confirm or valid.offer or mail.is_check or mail.blocks.actions):
        context.reply("no-orders", withdrawn=context.withdrawn, open_offer=check.open_offer(context))
    for batch in (context.batch, *context.other_batches):
        batch.send()
    if step or valid.ahead:
        _note_a_yes(context, mail)
        return f"step {step.step}" if step else "a turn ahead"
    if valid.offer:
        return "an offer"
    return "a dry run" if mail.is_check else "no orders"


def _note_a_yes(context: MailContext, mail: ParsedBlocks) -> None:
    confirms = mail.blocks.answer and mail.blocks.answer.verb == "confirm"
    letter = numbered.letter_answered(context) if confirms else None
    if letter and letter.template == numbered.OFFER:
        numbered.end(letter, numbered.PLAYED)


def refuse(context: MailContext, mail: ParsedBlocks, refusal: Refused) -> str:
    if not context.author.member:
        raise RuntimeError(f"a bot's orders were refused: {refusal}\n{context.text}")
    if isinstance(refusal, NeedsConsent):
        refusal.ask(context.tx, context.stored)
    if main := mail.blocks.motion or mail.blocks.answer:
        what = main.verb
    else:
        what = "request" if mail.blocks.actions and not mail.reading.orders else "orders"
    problems = list(map(problem_data, refusal.problems))
    listed = _list_to_amend(context, mail, refusal.problems)
    text = "" if refusal.problems[0].code == "offer-ended" else context.text
    sample = "\n".join(dict.fromkeys(each.sample_reply for each in refusal.problems if each.sample_reply))
    context.reply(numbered.REFUSAL, problems=problems, text=text, what=what, sample_reply=sample, **listed)
    return f"refused: {', '.join(problem.code for problem in refusal.problems)}"


def _list_to_amend(context: MailContext, mail: ParsedBlocks, problems: Sequence[Problem]) -> Data:
    """Returns the numbered orders of a refusal, if a change to one of them could mend it."""
    codes = {problem.code for problem in problems}
    if codes & {"no-such-order", "too-many-changes"} and (letter := numbered.letter_answered(context)):
        again = {key: letter.details[key] for key in _LISTED if key in letter.details}
        return again | {"shown": True, "number": numbered.next_number(context)}
    if codes & _NOT_OF_AN_ORDER or any(problem.fault is ProblemKind.LATE for problem in problems):
        return {}
    motion, reading, details = mail.blocks.motion, mail.reading, Data()
    requests = [action.line for action in mail.blocks.actions]
    if motion and motion.verb != "dispute" and not mail.has_orders:
        written = read_ruling(context.stored, motion.body)
        reading = check.as_reading(written)
        problems = _on_lines_of(reading, problems)
        details = {"motion": motion.verb, "reason": " ".join(written.reasons)}
    elif motion or mail.blocks.answer or any(problem.line in requests for problem in problems):
        return {}
    items = numbered.items_of(reading, problems)
    has_failed = any(item["failed"] for item in items)
    if not items or not (has_failed or codes == {"no-reason"}):
        return {}
    if items[0]["failed"] and codes & {"not-your-turn", "not-your-impulse"}:
        return {}
    return details | {
        "items": items,
        "shown": has_failed and len(items) > 1,
        "amended": context.amended,
        "guesses": numbered.guesses_of(reading.guesses),
        "said": list(reading.said),
        "beside": beside_orders(mail.blocks),
        "number": numbered.next_number(context),
    }


def _on_lines_of(ruling: Reading, problems: Sequence[Problem]) -> list[Problem]:
    """Returns the problems if each is of one of a ruling's changes, and otherwise none."""
    lines = [order.line for order in ruling.orders]
    return list(problems) if all(problem.line in lines for problem in problems) else []


def ask_if_meant_again(context: MailContext, resent: resends.Resent) -> str:
    text = context.text.strip("\n")
    context.reply(resends.TEMPLATE, number=context.author.mail_id, text=text, done=resent.done)
    return "sent before, so asked about"

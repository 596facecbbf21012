"""A Defend order that answers a question about one battle lapses with that battle."""

from collections.abc import Container, Sequence

from pbem.games.axis_allies.combat.questions import attacks_ahead
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.turn.decisions import question_id

_NOTE = "answers that lapse"


def mark_answers(play: Play, new: Sequence[ParsedOrder], seen: Container[str]) -> None:
    """Notes which of a mail's orders are such answers. In a recorded step with no such note, all stood."""
    question = play.turn.question
    if not question or question.side != "defender" or question_id(play.state) not in seen:
        return
    spaces = attacks_ahead(play)
    refs = [order.ref for order, form in new if isinstance(form, forms.Defend) and form.space in spaces]
    if play.recalls(_NOTE) or (refs and play.recorded is None):
        play.turn.answers += tuple(play.decided(_NOTE, refs.copy))


def drop_answers(play: Play) -> None:
    """Drops the answers about the battles that are over. Stranded fighters land after the last of them."""
    pending = {action.space for action in play.turn.agenda}
    over = [
        given
        for given in play.secrets
        if isinstance(given.form, forms.Defend) and given.form.space not in pending
        if not (pending and isinstance(given.clause, forms.Divert))
    ]
    lapsed = [given for given in over if given.order.ref in play.turn.answers]
    play.secrets = [given for given in play.secrets if given not in lapsed]
    if not pending:
        play.turn.answers = ()

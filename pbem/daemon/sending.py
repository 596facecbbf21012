"""Sending what is owed, within the provider's daily quota."""

import logging
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy.exc import DatabaseError

from pbem.daemon.memory import give_back
from pbem.judge import undelivered
from pbem.judge.post import Post
from pbem.mail.errors import MailTrouble, Rejected
from pbem.mail.outgoing import Outgoing
from pbem.mail.smtp import Sender
from pbem.reports.letters import drafts
from pbem.settings import Settings
from pbem.store import outbox
from pbem.store.database import Store
from pbem.store.tables import Letter, LetterStatus

log = logging.getLogger(__name__)

_TOGETHER = 6  # letters that are written at once, which is about a step's
RESERVE = 5
"""One part in so many of the quota is kept for prompts, which are what a game waits on."""


def _place(letter: Letter) -> tuple[int, int]:
    """Oldest first; but those that keep failing go last, and take turns, so that they hold up no other."""
    return (letter.attempts if letter.attempts > 1 else 0, letter.id)


class Courier:
    def __init__(
        self, store: Store, settings: Settings, clock: Callable[[], datetime], stopping: Callable[[], bool]
    ) -> None:
        self.store, self.settings, self.clock, self.stopping = store, settings, clock, stopping
        self._gone: set[int] = set()  # sent, but the database could not be told: on a full disk, say
        self._rationing = False

    def send(self) -> None:
        """Raises MailTrouble and StoreTrouble."""
        for number in sorted(self._gone):
            self._record(number)
        if letters := self._allowed():
            with Sender(self.settings.smtp, self.settings.timeout_seconds) as sender:
                for start in range(0, len(letters), _TOGETHER):
                    for letter, mail in self._write(letters[start : start + _TOGETHER]):
                        if self.stopping() or not self._send(sender, letter, mail):
                            return

    def warm_up(self) -> None:
        """Writes the latest report again, for nobody: a process takes a second longer over its first."""
        # Whatever fails here will be met again, and told, when there is a letter to send.
        with suppress(Exception), self.store.reading() as session:
            for draft in drafts(session, outbox.latest_sent(session, "report", "opening"), self.settings):
                draft.mail()

    def _allowed(self) -> list[Letter]:
        quota, now = self.settings.daily_quota, self.clock()
        with self.store.reading() as session:
            due = sorted(outbox.due(session, now), key=_place)
            room = quota - outbox.sent_since(session, now - timedelta(days=1)) if quota and due else len(due)
        prompts = [letter for letter in due if letter.prompt][: max(room, 0)]
        others = [letter for letter in due if not letter.prompt][
            : max(room - len(prompts) - quota // RESERVE, 0)
        ]
        was, self._rationing = self._rationing, len(prompts) + len(others) < len(due)
        if self._rationing and not was:
            log.warning(
                "The quota of %d mails a day is nearly used up. Prompts go first, and the rest wait.", quota
            )
        return sorted(prompts + others, key=_place)

    def _write(self, letters: Sequence[Letter]) -> list[tuple[Letter, Outgoing]]:
        written, broken = [], []
        with self.store.reading() as session:
            found = drafts(session, [letter.id for letter in letters], self.settings)
            # A command beside us may have dropped or redirected one since.
            for draft in (each for each in found if each.letter.status == LetterStatus.QUEUED):
                try:
                    written.append((draft.letter, draft.mail()))
                except DatabaseError:
                    raise
                except Exception:  # a broken template: the step stands, and its letters wait
                    broken.append((draft.letter, traceback.format_exc()))
                give_back()  # or one step's maps are drawn on top of the litter of the last's
        for letter, trace in broken:
            self._failed(
                letter.id, f"The {letter.template} for {letter.recipient} could not be written.", trace=trace
            )
        return written

    def _send(self, sender: Sender, letter: Letter, mail: Outgoing) -> bool:
        """Says whether the connection is still good."""
        number = letter.id
        try:
            sender.send(mail)
        except Rejected as rejection:
            self._failed(number, str(rejection), rejection.permanent)
        except MailTrouble as trouble:
            if not self._choked_on(number, str(trouble)):
                raise
            return False
        else:
            self._gone.add(number)
            self._record(number)
            log.info("Sent letter %d to %s: %s.", number, letter.recipient, letter.template)
        return True

    def _choked_on(self, number: int, error: str) -> bool:
        """If it keeps failing where others have gone, it waits alone, and the server is not blamed."""
        with self.store.writing() as session:
            letter = session.get_one(Letter, number)
            if letter.attempts > 1 and outbox.sent_since(session, letter.created):
                log.warning("The %s for %s must wait. %s", letter.template, letter.recipient, error)
                outbox.postpone(letter, error, self.clock())
                return True
            letter.attempts, letter.error = letter.attempts + 1, error
            return False

    def _record(self, number: int) -> None:
        with self.store.writing() as session:
            outbox.mark_sent(session, number, self.clock())
        self._gone.remove(number)

    def _failed(self, number: int, error: str, permanent: bool = False, trace: str = "") -> None:
        with self.store.writing() as session:
            letter, post = session.get_one(Letter, number), Post(session, self.settings, self.clock())
            if (permanent or (trace and letter.error != error)) and letter.template != "host-alert":
                post.to_host(error, trace)
            else:
                log.warning("%s", error)
            if permanent:
                outbox.give_up(letter, error)
                undelivered.alert(post, letter, "bounced")
            else:
                outbox.postpone(letter, error, post.now)

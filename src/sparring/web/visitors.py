"""Who is asking: the teacher or a pupil, and at which browser."""

import contextlib
import hashlib
import secrets
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import NamedTuple

from sparring.table.autosave import OWNER
from sparring.table.history import History, Outdated
from sparring.util.language import tr
from sparring.web.limits import Refusal

_SECRETS = "secrets", "classroom"


@dataclass(frozen=True)
class Secrets:
    """Only a classroom has one for `pupils`.

    A ticket stands for the teacher's secret once, and only from the owner's account. So it may be handed to a browser
    on a command line, which every account can read.
    """

    teacher: str
    pupils: str | None
    tickets: set[str] = field(default_factory=set)

    def new_ticket(self) -> str:
        self.tickets.add(ticket := secrets.token_urlsafe(16))
        return ticket

    def among(self, shown: list[str]) -> str | None:
        """The secret that is one of these texts, the teacher's first."""
        texts = [text.encode(errors="replace") for text in shown]
        keys = filter(None, (self.teacher, self.pupils))
        return next((key for key in keys if any(secrets.compare_digest(key.encode(), text) for text in texts)), None)


class Visitor(NamedTuple):
    """`id` stands for one browser, or for the pupil who has signed in there and has a `name`."""

    id: str
    teacher: bool
    name: str | None = None

    @classmethod
    def of(cls, token: str, teacher: bool) -> "Visitor":
        """Only a digest of the token is stored, so the history cannot be used to pose as a pupil."""
        return cls(hashlib.sha256(token.encode(errors="replace")).hexdigest()[:20], teacher)

    @property
    def owner(self) -> str:
        """The teacher's games are theirs in any browser."""
        return OWNER if self.teacher else self.id

    @property
    def person(self) -> str | None:
        """Whose records may be seen, or None for everyone's."""
        return None if self.teacher else self.id

    def must_teach(self) -> None:
        if not self.teacher:
            raise Refusal(HTTPStatus.FORBIDDEN, tr("Only the teacher can do this. Ask them."))


def stored_secrets(history: History, *, classroom: bool, renew: bool) -> Secrets:
    """They are kept, so that the links still work after a restart."""
    revision = history.document(*_SECRETS).revision
    if renew or not revision:
        fresh = {"teacher": secrets.token_urlsafe(16), "pupils": secrets.token_urlsafe(12)}
        with contextlib.suppress(Outdated):  # Another server has just made some.
            history.keep(*_SECRETS, fresh, over=revision)
    stored = history.document(*_SECRETS).content
    return Secrets(stored["teacher"], stored["pupils"] if classroom else None)

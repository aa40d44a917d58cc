"""Define an action, what it can be about, and how every door carries it out."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from msgspec import Struct

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.matches.slow_work import atomically

Door = Literal["web", "api", "mail"]


@dataclass(frozen=True)
class Subject:
    """Describes a kind of thing that actions are about."""

    name: str
    find: Callable[[Player, Any], Any] = lambda player, key: player
    """Returns the one that a key from a path names, or raises `Http404`."""
    lock: Callable[[Any], AbstractContextManager[object]] = nullcontext
    """Is held while the action is checked and done."""


ACCOUNT = Subject("account")
SEAT = Subject("seat")
"""Each door finds the seat in its own way: from a session, a token or the mail that is answered."""


class Unconfirmed(Refused):
    """Carries an action's warning to the door, which asks the player."""


@dataclass
class Outcome:
    said: str
    data: Any = None
    """The API answers with this, where an endpoint has an answer of its own."""
    page: str = ""
    """The browser goes to this path, in place of the subject's page."""


class PlayerAction(Struct, tag_field="action", forbid_unknown_fields=True):
    """A subclass's tag is its name, its fields are its parameters with their limits, and its docstring is its help."""

    about: ClassVar[Subject] = ACCOUNT
    doors: ClassVar[tuple[Door, ...]] = ("web", "api", "mail")
    confirmation: ClassVar[str] = ""
    """A page or a mail shows this warning, and asks before it acts. An API call is deliberate enough."""
    asks_by_mail: ClassVar[bool] = True
    """Turn this off where the mail's own words name the winner, as `claim` does."""
    mail_usage: ClassVar[str] = ""
    """Shows how it is written in a mail, if not as its name and then its fields."""
    mail_pattern: ClassVar[str] = ""
    """Matches what follows the first word of `mail_usage`. Its named groups are fields."""
    mail_keeps_case: ClassVar[bool] = False
    """With this, `mail_pattern` gets the line as it was typed, and not tidied and in lower case."""
    mail_answer: ClassVar[Literal["always", "unless-receipt", "never"]] = "always"
    """Choose `never` where the referee sends a mail of its own."""

    @classmethod
    def action_name(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def help(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())

    @classmethod
    def why_not(cls, subject: Any, player: Player) -> str:
        """Say why this player may not do it, or return an empty string if they may."""
        return ""

    @classmethod
    def prepare(cls, typed: dict[str, Any]) -> dict[str, Any]:
        """Adjust what was typed in a form or a mail, before it is checked against the fields."""
        return typed

    @classmethod
    def may_warn(cls) -> bool:
        return bool(cls.confirmation) or cls.warning is not PlayerAction.warning

    def warning(self, subject: Any, player: Player) -> str:
        """Say what the action would cost. Override this in place of `confirmation` where that depends on the case."""
        return self.confirmation

    def do(self, subject: Any, player: Player) -> str | Outcome:
        """Do it and return what to tell the player, or raise `Refused`."""
        raise NotImplementedError

    def do_through(self, door: Door, subject: Any, player: Player) -> str | Outcome:
        """Override this in place of `do` where the door matters."""
        return self.do(subject, player)


def perform(action: PlayerAction, subject: Any, player: Player, door: Door, *, ask: bool = False) -> Outcome:
    """Check that the player may do the action, and do all of it or none.

    With `ask`, one that has a warning raises `Unconfirmed`. It is tried first, so nobody confirms what is then refused.
    """

    def run() -> str | Outcome:
        with action.about.lock(subject):
            if why := action.why_not(subject, player):
                raise Refused(why)
            warning = action.warning(subject, player) if ask else ""
            result = action.do_through(door, subject, player)
            if warning:
                raise Unconfirmed(warning)
            return result

    result = atomically(run)
    return Outcome(result) if isinstance(result, str) else result

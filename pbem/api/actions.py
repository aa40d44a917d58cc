"""Make the API's operations, and their schemas, from actions' declarations."""

import operator
from functools import reduce
from inspect import isfunction
from typing import Any, get_type_hints

import msgspec
from msgspec import NODEFAULT

from pbem.action_list import actions_about
from pbem.actions import ACCOUNT, SEAT, Outcome, PlayerAction, Subject, perform
from pbem.api.base import Endpoint, Method, SeatEndpoint, operation
from pbem.api.summaries import latest_summary
from pbem.matches.models import Match, Seat


class ActionAnswer(msgspec.Struct):
    said: str


def body_of(kind: type[PlayerAction], name: str, *more: Any) -> Any:
    """Make the struct for a request that holds the action's fields, and any `more` as (name, type, default)."""
    fields = [
        (each.name, each.type, each.default if each.default_factory is NODEFAULT else each.default_factory())
        for each in msgspec.structs.fields(kind)
    ]
    return msgspec.defstruct(name, [*fields, *more], kw_only=True, forbid_unknown_fields=True)


def action_operation(
    method: str, kind: type[PlayerAction], body: Any = None, answer: Any = None, status: int = 200
) -> Method:
    """Give one action a method of an endpoint, besides its place among its subject's actions.

    `body` names the schema that is made of the action's fields, or is a struct with some of them. The path may give
    others. `answer` is the type of the outcome's data, a struct for what is said, or a function of the outcome.
    """
    body = body_of(kind, body) if isinstance(body, str) else body
    present = answer if isfunction(answer) else None

    def handle(self: Any, body: Any = None) -> Any:
        in_path = {name: value for name, value in self.kwargs.items() if name in kind.__struct_fields__}
        outcome = perform_for(self, kind(**(msgspec.structs.asdict(body) if body else {}) | in_path))
        if present:
            return present(outcome)
        return answer and (answer(outcome.said) if outcome.data is None else outcome.data)

    return _operation(
        handle, method, kind.help(), body, get_type_hints(present)["return"] if present else answer, status
    )


def any_action(about: Subject, help: str, answer: Any = ActionAnswer) -> Method:
    """Make a `post` that takes any action about the subject, named by the body's `action`.

    `answer` is a struct for what is said, or a function of the outcome.
    """

    def handle(self: Any, body: PlayerAction) -> Any:
        outcome = perform_for(self, body)
        return answer(outcome if isfunction(answer) else outcome.said)

    shape = get_type_hints(answer)["return"] if isfunction(answer) else answer
    return _operation(handle, "post", help, reduce(operator.or_, actions_about(about, "api").values()), shape, 200)


def _operation(handle: Method, method: str, help: str, body: Any, answer: Any, status: int) -> Method:
    handle.__name__, handle.__doc__ = method, help
    handle.__annotations__ = {"return": answer} | ({"body": body} if body else {})
    return operation(status)(handle)


def perform_for(endpoint: Any, action: PlayerAction) -> Outcome:
    """Do the action as the caller. Outside a match, the first argument of the path names its subject.

    Where the outcome's data is a match or a seat, the match's summary takes its place.
    """
    player, key = endpoint.player, next(iter(endpoint.kwargs.values()), None)
    subject = endpoint.viewing.held if action.about is SEAT else action.about.find(player, key)
    outcome = perform(action, subject, player, "api")
    data = latest_summary(outcome.data, player) if isinstance(outcome.data, Match | Seat) else outcome.data
    return Outcome(outcome.said.replace("\n", " "), data)


class AccountActions(Endpoint):
    post = any_action(ACCOUNT, "Do any action on your account.")


class SeatActions(SeatEndpoint):
    post = any_action(SEAT, "Do any action for your side of the match.")

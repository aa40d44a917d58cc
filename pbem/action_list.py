"""List the modules that declare actions. The doors offer every action in them."""

from pbem.actions import ACCOUNT, SEAT, Door, PlayerAction, Subject
from pbem.clocks import actions as clocks
from pbem.clubs import actions as clubs
from pbem.lobby import account_actions, seat_actions
from pbem.lobby import actions as lobby
from pbem.notices import actions as notices
from pbem.packs import actions as packs

MODULES = [
    lobby,
    seat_actions,
    account_actions,
    packs,
    clocks,
    notices,
    clubs,
]
SUBJECTS = {each.name: each for each in (ACCOUNT, SEAT, clubs.CLUB, clubs.EVENT)}


def actions_about(subject: Subject, door: Door) -> dict[str, type[PlayerAction]]:
    """Return the actions that a door offers for a kind of subject, by name."""
    found: dict[str, type[PlayerAction]] = {}
    for name, kind in (each for module in MODULES for each in vars(module).items()):
        is_action = isinstance(kind, type) and issubclass(kind, PlayerAction) and kind is not PlayerAction
        is_offered = is_action and not name.startswith("_") and kind.about is subject and door in kind.doors
        if is_offered and found.setdefault(kind.action_name(), kind) is not kind:
            raise TypeError(f'two actions about the {subject.name} are called "{kind.action_name()}"')
    return found

"""Declare what a player can do, apart from giving orders. Each door makes its form, endpoint or command from that.

    class GiveUpVacation(PlayerAction, tag="give-up-vacation"):
        '''Give up some days of vacation in this match.'''

        about = SEAT
        days: Annotated[int, Meta(ge=1, le=30)]

        def do(self, seat: Seat, player: Player) -> str:
            ...
            return f"You have given up {self.days} days."

The class goes in a feature's `actions.py`. `pbem/action_list.py` names those modules.
"""

from pbem.actions.base import ACCOUNT, SEAT, Door, Outcome, PlayerAction, Subject, Unconfirmed, perform

__all__ = ["ACCOUNT", "SEAT", "Door", "Outcome", "PlayerAction", "Subject", "Unconfirmed", "perform"]

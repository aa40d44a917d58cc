"""Lists the mail commands, in the order in which "help" shows them.

A mail's commands and orders share one transaction: raising `Refused` undoes them all.
"""

from games.kit.contract import AnyGame
from games.kit.questions import AnyQuestion
from pbem.mail.commands import account, actions, asking, clocks, clubs, help, keys, looking, notices, playing, recovery
from pbem.mail.reader.names import MatchNames
from pbem.mail.reader.vocabulary import Vocabulary

_ALL = [
    account.set_,
    account.move_reports,
    account.unsubscribe,
    account.subscribe,
    account.approve,
    account.pgp,
    help.help_,
    asking.status,
    asking.resend,
    looking.units,
    looking.map_,
    looking.reach,
    looking.range_,
    asking.record,
    asking.verify,
    keys.rekey,
    playing.invite,
    playing.join,
    playing.preview,
    playing.draft,
    playing.confirm,
    playing.note,
    clocks.clock,
    notices.notices,
    notices.agenda_,
    notices.account,
    clubs.club_,
    clubs.event_,
    recovery.receipt,
]
COMMANDS = actions.with_actions(_ALL)


def vocabulary(
    game: AnyGame | None, names: MatchNames | None = None, question: AnyQuestion | None = None
) -> Vocabulary:
    """Return the words that a mail may use: the commands, and the game's orders if there is a game."""
    forms = {word: each.form for word, each in COMMANDS.items()}
    return Vocabulary(game.language if game else None, forms, names, question)

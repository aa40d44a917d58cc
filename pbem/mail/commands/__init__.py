"""Mail commands. Any app adds its own in a `mail_commands.py`, which is imported at start-up:

    @command("vacation", r"\\d{1,2} days?", usage="vacation N days", needs="player")
    def vacation(request: Request) -> None:
        '''Stop your clocks for a while.'''
        request.tell(f"Your clocks stop for {request.words}.")

A mail's commands and orders share one transaction: raising `Refused` undoes them all.
"""

from pbem.mail.commands.registry import COMMANDS, Command, Request, command, vocabulary

__all__ = ["COMMANDS", "Command", "Request", "command", "vocabulary"]

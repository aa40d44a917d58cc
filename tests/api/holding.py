"""A player at the command line, with a key."""

import io
from unittest.mock import patch

from django.core.management import call_command

from pbem.accounts.tokens import new_token
from pbem.client.folder import Folder
from tests.matches.playing import player


def pbem(*words, typed=""):
    out = io.StringIO()
    with patch("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode()))):
        call_command(*map(str, words), stdout=out)
    return out.getvalue()


class Holder:
    def __init__(self, folder):
        self.folder = Folder(folder)

    def __call__(self, *words, typed=""):
        return pbem("client", "--folder", self.folder.path, *words, typed=typed)

    def at(self, site, name):
        self("login", site, typed=new_token(player(name), "client") + "\n")
        return self

    def send_draft(self, code):
        return self("send", code, "-", typed=self("draft", code))

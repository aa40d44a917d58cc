"""Test clients that share their handler, since each new handler lists every static file first."""

from functools import cache

from django.test import Client
from django.test.client import ClientHandler

from tests.matches.playing import player

_handler = cache(ClientHandler)


def new_client(*, enforce_csrf_checks=False):
    client = Client()
    client.handler = _handler(enforce_csrf_checks)
    return client


def as_player(name):
    client = new_client()
    client.force_login(player(name))
    return client

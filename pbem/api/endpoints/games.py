"""Describe the installed games, and the orders that each declares."""

from typing import Annotated, Any

from django.http import Http404
from msgspec import Meta, Struct

from games.kit.catalogue import find_game, game_names
from games.kit.contract import AnyGame
from games.kit.sides import Side
from pbem.api.base import Page, Paging, PublicEndpoint, operation
from pbem.lobby.creation import installed_games
from pbem.reports.order_forms import form_of


class ScenarioSummary(Struct):
    name: str
    title: str
    summary: str
    turns: int
    sides: dict[Side, str]
    usual_mails: Annotated[int | None, Meta(description="From both players together, as measured in self-play.")]


class GameSummary(Struct):
    name: str
    title: str
    revision: int
    scenarios: list[ScenarioSummary]
    options: Annotated[dict[str, str], Meta(description="Each optional rule, and what it does.")]


class Form(Struct):
    name: str
    usage: str
    help: str
    example: str
    parts: Annotated[
        list[dict[str, Any]], Meta(description="In order, each a `word`, a `field` or an `optional` clause.")
    ]


class Grammar(Struct):
    orders: list[Form]
    standing: Annotated[list[Form], Meta(description="What may follow the word `standing`.")]
    conditions: Annotated[list[Form], Meta(description="What may follow `if` and `until`.")]


def _named(name: str) -> AnyGame:
    if name not in game_names():
        raise Http404
    return find_game(name)


def _summary(game: AnyGame) -> GameSummary:
    scenarios = [
        ScenarioSummary(
            each.name,
            each.title,
            each.summary,
            each.turns,
            dict(each.sides or game.sides),
            game.usual_mails.get(each.name),
        )
        for each in game.scenarios(game.components())
    ]
    return GameSummary(game.name, game.title, game.revision, scenarios, dict(game.options))


class Games(PublicEndpoint):
    @operation()
    def get(self, query: Paging) -> Page[GameSummary]:
        """List the games that can be played here."""
        return self.page(installed_games(), query, _summary)


class Game(PublicEndpoint):
    @operation()
    def get(self, name: str) -> GameSummary:
        """Get a game's scenarios, the shortest first, and its optional rules."""
        return _summary(_named(name))


class Syntax(PublicEndpoint):
    @operation()
    def get(self, name: str) -> Grammar:
        """List every order, standing order and condition of a game."""
        language = _named(name).language
        kinds = (language.orders, language.policies.values(), language.conditions)
        return Grammar(*([Form(**form_of(phrase)) for phrase in phrases] for phrases in kinds))

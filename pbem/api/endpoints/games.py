"""Describe the installed games, and the orders that each declares."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from games.kit.contract import AnyGame, Balance
from games.kit.sides import Side
from pbem.api.base import Page, Paging, PublicEndpoint, operation
from pbem.lobby.creation import game_named, installed_games
from pbem.reports.order_forms import form_of
from pbem.reports.sizes import size_of


class ScenarioSummary(Struct):
    name: str
    title: str
    summary: str
    turns: int
    sides: dict[Side, str]
    usual_mails: Annotated[int | None, Meta(description="From both players together, as measured in self-play.")]
    units: Annotated[int, Meta(description="Both sides' counters, with those that arrive later.")]
    hexes: int
    balance: Annotated[Balance | None, Meta(description="Each side's wins in self-play, with the shipped pack.")]


class GameSummary(Struct):
    name: str
    title: str
    revision: int
    scenarios: list[ScenarioSummary]
    options: Annotated[dict[str, str], Meta(description="Each optional rule, and what it does.")]
    summary: str
    counter_key: Annotated[dict[str, str], Meta(description="What each figure, badge and look of a counter means.")]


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


def _summary(game: AnyGame) -> GameSummary:
    scenarios = [
        ScenarioSummary(
            each.name,
            each.title,
            each.summary,
            each.turns,
            dict(each.sides or game.sides),
            game.usual_mails.get(each.name),
            size.units,
            size.hexes,
            game.balance.get(each.name),
        )
        for each in game.scenarios(game.components())
        for size in [size_of(game, each.name, game.shipped_pack)]
    ]
    return GameSummary(
        game.name, game.title, game.revision, scenarios, dict(game.options), game.summary, dict(game.counter_key)
    )


class Games(PublicEndpoint):
    @operation()
    def get(self, query: Paging) -> Page[GameSummary]:
        """List the games that can be played here."""
        return self.page(installed_games(), query, _summary)


class Game(PublicEndpoint):
    @operation()
    def get(self, name: str) -> GameSummary:
        """Get a game's scenarios, the shortest first, and its optional rules."""
        return _summary(game_named(name))


class Syntax(PublicEndpoint):
    @operation()
    def get(self, name: str) -> Grammar:
        """List every order, standing order and condition of a game."""
        language = game_named(name).language
        kinds = (language.orders, language.policies.values(), language.conditions)
        return Grammar(*([Form(**form_of(phrase)) for phrase in phrases] for phrases in kinds))

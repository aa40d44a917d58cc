"""Serve each game's rules reference and its charts."""

from typing import Annotated

from django.http import Http404
from msgspec import Meta
from rest_framework.exceptions import PermissionDenied

from games.kit.charts import Chart
from games.kit.reference import Topic
from pbem.api.base import MatchEndpoint, Page, Paging, PublicEndpoint, operation
from pbem.learning.charts import WITHHELD, charts_of
from pbem.lobby.creation import game_named


class TopicQuery(Paging):
    q: Annotated[str, Meta(max_length=200, description="Only the topics with these words, the likeliest first.")] = ""


class Rules(PublicEndpoint):
    @operation()
    def get(self, name: str, query: TopicQuery) -> Page[Topic]:
        """List the topics of a game's rules, in the order in which to learn them. Their text is Markdown."""
        reference = game_named(name).reference
        return self.page(reference.search(query.q) if query.q else list(reference), query, lambda topic: topic)


class Rule(PublicEndpoint):
    @operation()
    def get(self, name: str, topic: str) -> Topic:
        """Get one topic, by its slug or by a rule's number."""
        found = game_named(name).reference.named(topic)
        if found is None:
            raise Http404
        return found


class Charts(PublicEndpoint):
    @operation()
    def get(self, name: str, query: Paging) -> Page[Chart]:
        """List a game's charts, with the values of the shipped pack."""
        game = game_named(name)
        return self.page(game.charts(game.components()), query, lambda chart: chart)


class MatchCharts(MatchEndpoint):
    @operation()
    def get(self, query: Paging) -> Page[Chart]:
        """List the charts with the values of this match's pack. Those of a player's own pack are not for spectators."""
        charts = charts_of(self.match, self.request.user)
        if charts is None:
            raise PermissionDenied(WITHHELD)
        return self.page(charts, query, lambda chart: chart)

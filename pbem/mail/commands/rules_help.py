"""Answers "help" from a game's reference, its charts and its counter key."""

import re
from collections.abc import Sequence

from games.kit.charts import Chart
from games.kit.contract import AnyGame
from games.kit.reference import Topic
from games.kit.words import listed
from pbem.learning.charts import charts_of
from pbem.lobby.creation import installed_games
from pbem.mail.commands.base import Request
from pbem.reports import reference_text

MOST_A_MAIL, _MOST_FOUND = 5, 5


def game_and_subject(request: Request, words: str) -> tuple[AnyGame | None, str]:
    """Return the game that the words name, or else the match's, and the rest of the words."""
    for game in installed_games():
        names = {game.name.replace("-", "[ -]"), re.escape(game.title.lower())}
        if found := re.search(rf"(?:\b(?:in|for|of) )?\b(?:{'|'.join(sorted(names))})\b:?", words):
            return game, f"{words[: found.start()]} {words[found.end() :]}".strip() or "rules"
    return request.held.match.rules if request.held else None, words


def answer(request: Request, game: AnyGame, subject: str, *, is_order: bool) -> bool:
    """Add what the game has on the subject, and tell whether it has any. For an order's word it may only point."""
    charts, topic = _charts(request, game), game.reference.named(subject)
    chart = next((each for each in charts if subject in (each.slug, each.title.lower())), None)
    if subject in ("rules", "topics", "charts") and (game.reference or charts):
        topics = (f"{each.slug}: {each.title}" for each in game.reference if subject != "charts")
        request.show(f'The rules of {game.title}, which "help TOPIC" sends', topics, "topic")
        request.show('The charts, which "help CHART" sends', (f"{c.slug}: {c.title}" for c in charts), "chart")
    elif subject == "key" and game.counter_key:
        request.answer.sections += reference_text.counter_key(game)
    elif chart:
        if _is_new(request, f"{game.name} chart {chart.slug}"):
            request.answer.sections += reference_text.chart_sections(chart)
        if topic and topic.slug == chart.slug:
            _send(request, game, topic)
    elif topic and is_order and subject != topic.slug:
        request.show("The rule", [f'It is explained in {topic.title}, which "help {topic.slug}" sends.'])
    elif topic:
        _send(request, game, topic)
    else:
        return False
    return True


def introduction(request: Request) -> list[str]:
    if request.held is None:
        return [naming_a_game("rules")]
    game = request.held.match.rules
    topics = (
        '"help rules" lists the topics and charts. "help" with a topic, a chart or a rule\'s number sends that one.'
    )
    return [topics] * bool(game.reference) + ['"help key" says what a counter shows.'] * bool(game.counter_key)


def naming_a_game(subject: str) -> str:
    names = [game.name for game in installed_games() if game.reference]
    if not names:
        return ""
    return f'For the rules, name the game, as in "help {names[0]} {subject}". The games are {listed(names)}.'


def suggestions(game: AnyGame, subject: str) -> str:
    found = [f'"help {topic.slug}"' for topic in game.reference.search(subject)[:_MOST_FOUND]]
    return f"The rules speak of it in {listed(found, 'and')}." if found else ""


def _charts(request: Request, game: AnyGame) -> Sequence[Chart]:
    own = charts_of(request.held.match, request.player) if request.held and request.held.match.rules is game else None
    return game.charts(game.components()) if own is None else own


def _is_new(request: Request, name: str) -> bool:
    """Count a topic or a chart into the answer, and tell whether it was not there yet."""
    if name in request.explained:
        return False
    if len(request.explained) == MOST_A_MAIL:
        later = f'A mail may ask for {MOST_A_MAIL} topics and charts at most, so ask for "{request.line}" in another.'
        request.tell(*[later] * (later not in request.answer.paragraphs))
        return False
    request.explained.add(name)
    return True


def _send(request: Request, game: AnyGame, topic: Topic) -> None:
    if not _is_new(request, f"{game.name} topic {topic.slug}"):
        return
    request.answer.sections += reference_text.topic_sections(topic)
    request.answer.attachments += reference_text.topic_pictures(game, topic)
    if charts := [f'"help {slug}"' for slug in topic.charts]:
        request.show("Its charts", [f"Reply {listed(charts, 'or')}."])

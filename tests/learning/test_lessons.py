"""Every shipped lesson, and the pages that lead a player through lessons."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from games.kit.catalogue import find_game, game_names
from games.kit.engine.lesson_progress import Progress, advance
from games.kit.lessons import Lesson, LessonStep
from games.kit.reference import Topic
from games.kit.testing import play_lesson
from pbem.learning import lessons
from pbem.matches.models import Match, Notice
from tests.matches.playing import resolved, send, window
from tests.web.clients import as_player

pytestmark = pytest.mark.django_db


def start(lesson="first", game="ambush"):
    page = as_player("red").post("/lessons/start/", {"game": game, "lesson": lesson})["Location"]
    return resolved(Match.objects.get(pk=page.split("/")[2]))


def shown(path, part):
    return " ".join(LexborHTMLParser(as_player("red").get(path).content).css_first(part).text(separator=" ").split())


def panel(match):
    return shown(f"/matches/{match.id}/", "#lesson")


@pytest.mark.parametrize("name", game_names())
def test_every_lesson_can_be_passed_and_its_links_lead_somewhere(name):
    game = find_game(name)
    known = {*game.reference.topics, *(chart.slug for chart in game.charts(game.components()))}
    for lesson in game.lessons:
        play_lesson(game, lesson)
        texts = [lesson.intro, *(text for step in lesson.steps for text in (step.say, step.learnt))]
        assert {link for text in texts for link in Topic("", "", text).links()} <= known, lesson.slug


@pytest.mark.parametrize("name", ["fifth-corps", "second-fleet", "light-division", "sacred-oil"])
def test_each_wargame_has_all_that_a_newcomer_needs(name):
    game = find_game(name)
    assert len(game.lessons) >= 4
    assert all([game.summary, game.counter_key, game.reference, game.charts(game.components())])


@pytest.mark.slow
@pytest.mark.parametrize("name", game_names())
def test_every_lesson_can_be_passed_on_the_site_with_its_real_dice(name):
    for lesson in find_game(name).lessons:
        match = start(lesson.slug, name)
        for number, step in enumerate(lesson.steps):
            assert len(lessons.look_at(window(match, lesson.side)).done) == number, lesson.slug
            send(match, lesson.side, *step.orders)
        assert "Show me" not in panel(match), lesson.slug
        assert Match.objects.get(pk=match.pk).lesson.passed, lesson.slug


def test_one_event_does_one_step_and_one_submission_may_do_several(taught):
    lesson = Lesson("a", "A", "village", "a", "", [LessonStep("", [], event="Shot")] * 3)
    view = taught.opening("village")
    assert advance(taught, lesson, Progress(), view, ["Moved", "Shot"]) == (1, 2)
    assert advance(taught, lesson, Progress(1, 2), view, ["Moved", "Shot", "Moved"]) == (1, 2)
    assert advance(taught, lesson, Progress(1, 2), view, ["Moved", "Shot", "Shot", "Shot"]).steps == 3


def test_a_lesson_goes_step_by_step_and_sends_no_mail(taught):
    match = start()
    assert "step 1 of 2 Red begins. Move R2. Show me" in panel(match)
    send(match, "a", "lay 0701")
    send(match, "a", "move R2 to 0304")
    assert "step 2 of 2 It walked. Walk to 0303." in panel(match)
    assert lessons.look_at(window(match, "a")).hexes == [window(match, "a").view.squads["R1"].hex, "0303"]
    assert "First Step 2 of 2 Go on" in shown("/lessons/", "#ambush")
    enemy = {name: squad.hex for name, squad in window(match, "b").view.squads.items() if squad.side == "b"}
    send(match, "a", "move R1 to 0203", "done")
    assert "step 2 of 2" in panel(match)
    assert all(window(match, "b").view.squads[name].hex == hex for name, hex in enemy.items()), "the opponent idles"
    send(match, "a", "move R1 to 0303")
    assert "You have finished this lesson. Next lesson Start again" in panel(match)
    assert "First Finished" in shown("/lessons/", "#ambush")
    assert not Notice.objects.exists()
    assert "You have no match under way" in shown("/", "main")


def test_the_last_lesson_leads_to_the_first_scenario_against_the_staff(taught):
    match = start("second")
    send(match, "a", "lay 0701")
    send(match, "a", "move R2 to 0304")
    send(match, "a", "move R1 to 0303")
    form = LexborHTMLParser(as_player("red").get(f"/matches/{match.id}/").content).css_first("#lesson form")
    fields = {each.attributes["name"]: each.attributes.get("value") or "" for each in form.css("input")}
    as_player("red").post(form.attributes["action"], fields)
    real = Match.objects.get(sandbox=False)
    assert (real.scenario, real.offers_drafts, [seat.staff for seat in real.seats.all()]) == (
        "village",
        True,
        [False, True],
    )


def test_starting_again_calls_the_first_attempt_off_and_resigning_passes_nothing(taught):
    taught.lessons = [Lesson("first", "First", "village", "a", "", [LessonStep("Win.", [], finished=True)])]
    first, second = start(), start()
    assert "ended before the lesson did" in panel(first)
    send(second, "a", "resign")
    assert "ended before the lesson did" in panel(second)


def test_lessons_have_a_limit_of_their_own(taught, monkeypatch):
    monkeypatch.setattr(lessons, "MOST_A_DAY", 1)
    start()
    page = as_player("red").post("/lessons/start/", {"game": "ambush", "lesson": "second"}, follow=True)
    assert b"may start 1 lessons a day" in page.content
    assert Match.objects.count() == 1

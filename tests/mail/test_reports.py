"""What reports, receipts and the answers about the position hold, and what they leave out."""

import pytest

from games.kit.events import Event, Skipped
from games.kit.questions import Question
from games.kit.scene import Trace
from pbem.matches import compose, referee
from pbem.matches.models import Notice
from pbem.reports.layout import lay_out
from pbem.reports.render import as_html, as_text
from pbem.reports.report import Remark, Report
from tests.mail.correspondence import BLUE, RED, answer, attachments, by_recipient, post, reply, sent, text_of
from tests.matches import playing


def test_only_the_first_report_points_to_help_and_none_has_the_lists(laying, moving):
    assert '"units"' in text_of(laying[RED])
    assert not any(words in text_of(moving) for words in ('"units"', "Your units", "move UNIT to HEX", "standing"))
    assert "R1: 0103" in text_of(answer(moving, "units"))


def test_a_report_without_pictures_lists_the_units(moving):
    answer(moving, "set pictures off")
    assert "R1: 0103" in text_of(answer(moving, "resend"))


def test_a_receipt_and_a_refusal_are_short_and_have_no_picture(moving):
    refusal = answer(moving, "move R1 to 9999")
    receipt = by_recipient(post(reply(moving, "move R1 to 0303\ndone")))[RED]
    assert "[read] move R1 to 0303" in text_of(receipt)
    for mail in (refusal, receipt):
        assert len(text_of(mail).split()) < 70
        assert not attachments(mail)


def test_a_match_ended_by_a_ruling_asks_for_no_orders(match, moving):
    referee.end(match, "Red ran out of time", "b")
    mails = by_recipient(sent())
    for mail in (mails[RED], mails[BLUE]):
        assert "The match is over: Red ran out of time." in text_of(mail)
        assert not any(words in text_of(mail) for words in ("Reply with", "Move each", "draft"))
        assert "orders.txt" not in attachments(mail)


def test_unknown_help_words_get_a_line_each(moving):
    words = ["tanks", "rain", "xyzzy", "bridges", "radio", "morale", "fuel"]
    lines = [line for line in text_of(answer(moving, "\n".join(f"help {word}" for word in words))).splitlines() if line]
    assert sum(line.startswith("There is no help on") for line in lines) == len(words)
    assert len(lines) < len(words) + 6


@pytest.mark.parametrize(
    ("text", "words"),
    [("reach r1", "Move: "), ("map R1", "Units within two hexes of 0103"), ("range R1", "It has no range to show")],
)
def test_a_question_about_a_unit_gets_words_and_one_picture(moving, text, words):
    told = answer(moving, text)
    assert words in text_of(told)
    assert list(attachments(told)) == ["map.png"]


def test_an_unknown_unit_or_place_is_named(moving):
    assert 'no unit "z9"' in text_of(answer(moving, "reach Z9"))
    assert 'no place or unit "atlantis"' in text_of(answer(moving, "map Atlantis"))


@pytest.mark.slow
def test_a_place_is_found_by_its_name_with_or_without_accents(db):
    playing.started("fifth-corps", "rhein-main-raid", door="mail")
    report = by_recipient(sent())[RED]
    for name in ("Rüsselsheim", "russelsheim"):
        told = answer(report, f"map {name}")
        assert 'alt="Around 1' in told.get_body(("html",)).get_content()
        assert "(Rüsselsheim)" in told.get_body(("html",)).get_content()


def long_report(match, events):
    window = playing.window(match, "a")
    report = Report(match.rules, Notice.Status.YOUR_MOVE, "x", "Ambush", "Turn 1", "Red", "blue", Remark())
    report.briefing, report.board, report.events = window.briefing, window.board, events
    return report


def test_skipped_orders_come_first_and_none_is_lost(match, moving):
    report = long_report(match, [Skipped(f"move R1 to 03{n:02}", "the way is blocked") for n in range(9)])
    text = as_text(report)
    assert text.index("0300") < text.index("Reply with") < text.index("0308")
    assert all(text.count(f"03{n:02}") == 1 for n in range(9))


def test_a_very_long_story_leaves_room_for_a_picture(match, moving):
    report = long_report(match, [Skipped(f"move R1 to {n}", "the way is blocked") for n in range(5000)])
    assert "earlier lines are left out" in lay_out(report).detail[0].lines[0]
    assert len(as_text(report)) + len(as_html(report)) < compose.MOST_MAIL_BYTES / 2


def test_a_try_that_fails_is_told_among_the_events_and_a_detour_at_the_top(match, moving):
    path = ["0101", "0102", "0103", "0203", "0303", "0302", "0301", "0201"]
    text = as_text(long_report(match, [Skipped("try move R1 to 0303", "the way is blocked"), Went(path)]))
    assert text.index("0101 to 0201 is a long way round") < text.index("Reply with") < text.index("try move R1")


class Went(Event):
    path: list[str]

    def traces(self):
        return [Trace("move", "a", self.path)]


def test_advice_is_mailed_for_one_question_only(match, laying, monkeypatch):
    advice = playing.window(match, "a").briefing.asked.prompt[-12:]
    monkeypatch.setattr(Question, "advice", (advice,))
    assert advice in text_of(answer(laying[RED], "resend"))
    assert advice in text_of(answer(laying[RED], "resend"))
    for side, hex in (("a", "0701"), ("b", "0101")):
        playing.send(match, side, f"lay {hex}", door="mail")
    monkeypatch.setattr(type(playing.window(match, "a").question), "prompt", lambda *_: f"Go on. {advice}")
    assert "\nGo on.\n" in text_of(by_recipient(sent())[RED]).replace("\r", "")

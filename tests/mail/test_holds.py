"""A mail in doubt, through the real door."""

import textwrap

import pytest

from pbem.matches import chat, referee
from pbem.matches.models import Match
from pbem.matches.store import Store
from tests.mail.correspondence import RED, addressed, answer, by_recipient, post, reply, status_of, text_of
from tests.mail.words import mail
from tests.matches import playing

LOOSE = "R1 fonce sur 0303"


def recorded(messages):
    lines = text_of(by_recipient(messages)[RED]).splitlines()
    return [line.removeprefix("[read] ") for line in lines if line.startswith("[read] ")]


@pytest.fixture
def held(moving):
    return answer(moving, f"Bonjour,\n\nsay Here I come\n{LOOSE}\nstanding defence stand\ndone")


def test_a_hold_does_nothing_and_confirm_sends_what_was_understood(match, held):
    assert (status_of(held), Match.objects.get().receipt, match.chat.count()) == ("refused", match.receipt, 0)
    assert playing.window(match, "a").saved_draft() == "standing defence stand\ndone"
    assert all(words in text_of(held) for words in (f'"{LOOSE}": ', "[saved] done", "[ignored] Bonjour,", '"confirm"'))
    assert recorded(post(reply(held, "Confirm."))) == ["standing defence stand", "done"]
    assert [line.text for line in chat.conversation(match)] == ["Here I come"]


def test_a_mended_line_takes_its_place_even_at_the_second_try(match, held):
    again = answer(held, "move R1 to 0805")
    assert (status_of(again), match.chat.count()) == ("refused", 0)
    assert recorded(post(reply(again, "move R1 to 0303"))) == ["move R1 to 0303", "standing defence stand", "done"]
    assert match.chat.count() == 1


def test_confirm_first_shows_a_draft_that_no_mail_has_shown(match, held):
    referee.save_draft(match.seat("a"), "move R1 to 0303")
    shown = answer(held, "confirm")
    assert ("[saved] move R1 to 0303" in text_of(shown), Match.objects.get().receipt) == (True, match.receipt)
    assert recorded(post(reply(shown, "confirm"))) == ["move R1 to 0303"]


@pytest.mark.parametrize("is_kept", [True, False])
def test_orders_inside_a_rewrapped_quote_without_marks_are_never_lost(match, moving, is_kept):
    if not is_kept:
        Store(match).forget("sent a")  # as for a report of release 1.0
    quote = [piece for line in text_of(moving).splitlines() for piece in textwrap.wrap(line, 30) or [""]]
    quote.insert(quote.index("== The staff's draft =="), "move R1 to 0303")
    messages = post(addressed(mail("\n".join([*quote, "", "done"])), moving))
    assert recorded(messages) == (["move R1 to 0303", "done"] if is_kept else [])
    assert is_kept or [line.partition(": ")[0] for line in text_of(messages[0]).splitlines() if '": ' in line] == [
        '"move R1 to 0303"'
    ]


def test_skipped_lines_are_named_at_the_top_of_the_report(moving):
    assert 'Skipped as talk: "Hola"' in text_of(answer(moving, "Hola\n\nmove R1 to 0303"))[:250]

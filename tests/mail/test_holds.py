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
    text = text_of(answer(moving, "Hola\n\nTodos al ataque\n\nmove R1 to 0303"))
    assert ('Skipped as talk: "Todos al ataque"' in text[:250], "[ignored] Hola" in text) == (True, True)


def why(message):
    section = "\n".join(text_of(message).splitlines()).partition("== Why ==\n")[2].partition("\n\n")[0]
    return [line.partition('": ')[0].strip('"') for line in section.splitlines()]


@pytest.mark.parametrize("below_quote", [False, True])
def test_a_mended_line_that_repeats_the_start_of_the_held_one_is_the_players(moving, below_quote):
    line = "R1 moves quickly and carefully to 0303"
    held = answer(moving, f"{line} malgré la pluie\ndone")
    text = f"-----Original Message-----\n{text_of(held)}\n{line}" if below_quote else line
    (again,) = [each for each in post(addressed(mail(text), held)) if each["To"] == RED]
    assert "There are no orders" not in text_of(again)
    assert "malgré" not in text_of(again)


def test_a_hold_names_the_lines_that_break_a_rule_too(moving):
    held = answer(moving, f"move R2 to 0805\n{LOOSE}\ndone")
    assert why(held) == ["move R2 to 0805", LOOSE]
    assert "[saved] move r2" not in text_of(held).lower()


def test_a_line_is_not_blamed_for_an_earlier_one_about_the_same_unit(moving):
    held = answer(moving, f"{LOOSE}\nmove R1 to 0805\ndone")
    assert why(held) == [LOOSE]
    assert "[saved] move r1 to 0805" in text_of(held)


def test_a_refused_mail_in_a_persons_words_is_held_so_that_its_other_lines_are_not_lost(moving):
    held = answer(moving, "R1 moves to 0805.\nstanding defence stand\ndone")
    assert recorded(post(reply(held, "R1 moves to 0303."))) == ["move R1 to 0303", "standing defence stand", "done"]


def test_a_refused_script_says_that_nothing_is_kept(moving):
    assert "send all of your orders again" in text_of(answer(moving, "move R1 to 0805\nstanding defence stand"))


@pytest.mark.parametrize(
    ("words", "orders"), [("Yes, that's what I meant.", ["move R1 to 0303"]), ("Go on without that line.", [])]
)
def test_a_hold_is_answered_in_ones_own_words(held, words, orders):
    assert recorded(post(reply(held, words))) == [*orders, "standing defence stand", "done"]


def test_a_corrected_guess_keeps_the_other_orders(moving):
    told = answer(moving, "R1 sashays to 0403\nstanding defence stand\ndone")
    orders = recorded(post(reply(told, "No, I meant R1 goes to 0303.")))
    assert orders == ["move R1 to 0303", "standing defence stand", "done"]


@pytest.mark.parametrize(("words", "order"), [("Yes", "move R1 to 0303"), ("move R2 to 0304", "move R2 to 0304")])
def test_a_lone_line_gives_way_to_its_offer_or_to_any_other(moving, words, order):
    assert recorded(post(reply(answer(moving, LOOSE), words))) == [order]


def test_a_hold_says_at_once_that_its_offer_would_break_a_rule(moving):
    text = " ".join(text_of(answer(moving, "R1 fonce sur 0805\ndone")).split())
    assert ('"move r1 to 0805", but R1 cannot reach' in text, '"yes"' in text) == (True, False)


def test_the_receipt_names_a_line_whose_condition_did_not_hold(moving):
    line = "if R1 gone then move R2 to 0304"
    assert f'did not hold: "{line}"' in " ".join(text_of(answer(moving, f"{line}\nmove R1 to 0303")).split())


@pytest.mark.parametrize("words", ["Everyone else rests.", "That's all, I pass after that. Good game!"])
def test_closing_words_end_the_phase(moving, words):
    assert recorded(post(reply(moving, f"R1 goes to 0303.\n{words}\nAnn"))) == ["move R1 to 0303", "done"]

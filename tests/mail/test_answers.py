"""A yes or a no in the player's own words."""

import json

import pytest

from pbem.mail.reader import answers
from pbem.matches.models import Match
from tests.mail.correspondence import BLUE, RED, answer, by_recipient, post, reply, sent, text_of
from tests.mail.test_holds import recorded
from tests.mail.test_judging import known


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Hello! Happy to join. purple kettle on a wet Tuesday\nAnn", "join purple kettle on a wet Tuesday"),
        ("Hello! I'd be glad to join: herring do not sing.\nCheers, Bob", "join herring do not sing"),
        ('Yes please, count me in! My words are "Grüne Äpfel".', "join Grüne Äpfel"),
        ("Thanks for the invitation, I accept.\nsaffron camels\nAnn Lee", "join saffron camels"),
        ("I'm in. Looking forward to it!", "join"),
        ("No, thank you.", "decline"),
        ("Sorry, I'll have to decline. Too busy.\nBob", "decline"),
        ("I'd love to join, but I can't.", None),
        ("Happy to join: but only in May", None),
        ("I'd be glad to join next month.", None),
        ("I don't want to join a club. Is this one?", None),
        ("Should I join?", None),
        ("Yes, I got this. I am out of the office.", None),
        ("Thank you for your message. We will reply soon.\nJoin us on the web", None),
    ],
)
def test_a_reply_to_an_invitation_counts_only_if_it_is_plain(text, command):
    assert answers.to_invitation(text.splitlines()) == command


@pytest.mark.parametrize(
    ("text", "confirms"),
    [
        ("Yes, that's right, go ahead.", True),
        ("Looks good to me - please send them.\nThanks, Bob", True),
        ("Confirmed, thanks!", True),
        ("OK", True),
        ("Thanks", False),
        ("Is that right?", False),
        ("That's not right.", False),
        ("Yes, but wait until tomorrow.", False),
        ("OK\nWait", False),
        ("OK, I will think about it.", False),
    ],
)
def test_only_a_plain_yes_confirms(text, confirms):
    assert answers.confirms(text.splitlines()) == confirms


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("I pass too, the men need a breather. On to turn 2.\nAnn", True),
        ("Nothing left to do here, so I'll pass again. Lovely weather!", True),
        ("If you pass, I pass too.", False),
        ("I pass, but 29/20G attacks.", False),
        ("The tanks attack, and then I pass.", False),
        ("Should I pass?", False),
        ("I pass the ball to you.", False),
    ],
)
def test_a_pass_may_have_chat_around_it(text, passes):
    assert answers.passes(text.splitlines(), known("fifth-corps")) == passes


def test_joining_in_ones_own_words(match):
    invitations = by_recipient(sent())
    assert 'reply "join"' in text_of(answer(invitations[BLUE], "I'd love to join, but not yet."))
    post(reply(invitations[RED], "Happy to join. Purple kettle\nAnn"))
    assert [json.loads(entry.body)["phrase"] for entry in match.entries.filter(n__gt=0)] == ["Purple kettle"]


def test_a_guess_is_confirmed_in_ones_own_words_even_after_talk(match, moving):
    waiting = answer(answer(moving, "R1 sashays to 0303\ndone"), "Hmm, let me think.")
    assert ("still wait" in text_of(waiting), Match.objects.get().receipt) == (True, match.receipt)
    assert recorded(post(reply(waiting, "Yes, that's right, go ahead."))) == ["move R1 to 0303", "done"]


def test_a_yes_to_the_report_sends_no_draft(match, moving):
    answer(moving, "R1 sashays to 0303\ndone")
    answer(moving, "OK")
    assert Match.objects.get().receipt == match.receipt

"""Requests in a player's own words, which are read only as commands that change nothing."""

import pytest

from pbem.matches.models import Match
from tests.mail.correspondence import answer, attachments, post, reply, status_of, text_of
from tests.mail.test_judging import A, D, read


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("Can you show me the map around Frankfurt?", ["map frankfurt"]),
        ("Could I have a close-up of hex 2038, please?", ["map 2038"]),
        ("Show me Giessen.", ["map giessen"]),
        ("Where is 29/20G?", ["map 29/20g"]),
        ("I'd like to see the whole map", ["map"]),
        ("Where can 29/20G get to?", ["reach 29/20g"]),
        ("How far can 29/20G and 67/20G move this turn?", ["reach 29/20g", "reach 67/20g"]),
        ("Can 29/20G reach Giessen?", ["reach 29/20g"]),
        ("What's the range of DAG/20G?", ["range dag/20g"]),
        ("Before I jump, can I see the combat results table?", ["help crt"]),
        ("Also please send me a list of my units.", ["units"]),
        ("Send me the map and a list of my units", ["map", "units"]),
        ("what's the score?", ["status"]),
        ("What are the objectives worth?", ["status"]),
        ("how does stacking work?", ["help stacking"]),
        ("Please explain zones of control.", ["help zones-of-control"]),
        ("What are Friction Points?", ["help friction"]),
        ("Show me stacking.", ["help stacking"]),
        ("And what are my units' values now?", ["units"]),
        ("How do I attack?", ["help attack"]),
        ("How many units can stack in a hex?", ["help stacking"]),
        ("Remind me of the victory conditions.", ["help victory"]),
        ("A map of Frankfurt please.", ["map frankfurt"]),
        ("How many FP does 29/20G have?", ["units"]),
        ("What if 29/20G attacks 2039?", [f"preview {D}"]),
        ("29/20G moves to 2038, and show me the map around Giessen.", [A, "map giessen"]),
        ("How do I win?", ["help victory"]),
        ("How do I resign?", ["help resign"]),
        ("What would the odds be if 29/20G attacked 2039?", [f"preview {D}"]),
        ("What are the odds if I attack 2039 with 29/20G?", [f"preview {D}"]),
        ("What are the odds for 29/20G against 2039?", [f"preview {D}"]),
        ("What would the odds be if 29/20G moved to 2038 and attacked 2039?", [f"preview {A}; {D}"]),
        ("29/20G attacks 2039. What would the odds be?", [D, "preview"]),
        ("29/20G moves to 2038. Where can 67/20G go? End of my turn.", [A, "reach 67/20g", "done"]),
        (
            "Before I make up my mind about the north, could you please show me the map\naround Giessen?",
            ["map giessen"],
        ),
    ],
)
def test_a_request_is_read_as_its_command(text, commands):
    assert read(text).orders == commands


@pytest.mark.parametrize(
    "text",
    [
        "How are you?",
        "Show me the result.",
        "What are my losses?",
        "Show me the attack.",
        "How is your artillery?",
        "What's the weather like?",
        "What are the odds of that?",
        "Can I resign?",
        "Can you send my draft?",
        "I need artillery.",
        "Send the troops.",
        "Where is my coffee?",
        "> Where can 29/20G get to?",
        "Thanks\n-- \nWhat's the score?",
    ],
)
def test_other_talk_is_no_request(text):
    assert read(text).understood == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Where can R1 get to?", "The reach of R1"),
        ("What's the score?", 'is read as "status"'),
        ("What would happen if R1 moved to 0303?\nR2 goes to 0403\ndone", "Preview: nothing was sent"),
        ("Why is the sky blue?", 'It answers "status"'),
    ],
)
def test_a_request_is_answered_and_changes_nothing(match, moving, text, words):
    assert words in text_of(answer(moving, text))
    assert Match.objects.get().receipt == match.receipt


def test_a_request_that_cannot_be_met_does_not_stop_the_orders(moving):
    texts = "".join(map(text_of, post(reply(moving, "Show me the map around 9999.\nR1 goes to 0303."))))
    assert ("9999 is not on the map" in texts, "[read] move R1 to 0303" in texts) == (True, True)


def test_three_pictures_are_sent_and_the_fourth_is_named(moving):
    told = answer(moving, "map 0101\nmap 0202\nmap 0303\nreach R1")
    assert (status_of(told), len(attachments(told))) == ("waiting", 3)
    assert 'ask for "reach r1" in another' in " ".join(text_of(told).split())

"""Loosely worded orders in a mail, where they stand among talk."""

import pytest

from pbem.mail.commands import vocabulary
from pbem.mail.reader.names import MatchNames
from pbem.mail.reader.reading import read_content
from pbem.matches import referee
from pbem.matches.models import Match
from tests.api.calling import Caller
from tests.kit.wording_tables import FOLDER, position, rows, understood
from tests.mail.correspondence import answer, post, reply, status_of, text_of
from tests.mail.test_holds import recorded
from tests.mail.test_judging import read
from tests.mail.words import mail
from tests.matches import playing

MOVE, ATTACK = "move 29/20g to 2038", "attack 2039 with 29/20g"
LONG = "The 29/20G regiment and the 67/20G regiment will attack hex 2039 with"


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Hi,\n\n29/20G moves to 2038, then attacks 2039.\nThat's all.\n\nCheers,\nAnn", [MOVE, ATTACK, "done"]),
        (
            "Here are my orders:\n1. 29/20G -> 2038\n2. 39G heads for Gießen\nEnd turn",
            [MOVE, "march 39g to 2621", "done"],
        ),
        ("29/20G moves to 2038\nEveryone else stays put\ndone\nThat's all", [MOVE, "done"]),
        ("29/20G moves through 1738 1838\n1938", ["move 29/20g via 1738 1838 1938"]),
        (f"{LONG}\nchemicals", ["attack 2039 with 29/20g 67/20g chemicals"]),
        ("29/20G attacks 2039.\n\nDAG/20G supports.", [f"{ATTACK} support dag/20g"]),
        ("Flip the rest", ["flip all"]),
        ("I accept the draft.", ["accept"]),
        ("End of my turn", ["done"]),
        (f"Note the time, I am early!\n{MOVE}\n\nSay hello to Ann", [MOVE]),
        (
            "note the bridge is down\nNote: my left is weak\nSay good luck",
            ["note the bridge is down", "note my left is weak", "say good luck"],
        ),
    ],
)
def test_a_loose_line_is_read_as_its_order(text, orders):
    assert read(text).orders == orders


@pytest.mark.parametrize(
    "text",
    [
        "Last turn:\n29/20G attacked 2039",
        "If you go on like that, you will find that before very long my\n29/20G attacks 2039.",
        "29/20G attacks 2039\nunless you think better of it",
        f"{LONG} gas\nonly when the weather is good",
        "Thanks for the game.\nThat's all",
        "That's all\n29/20G attacks 2039",
        "accept\n29/20G stays put",
        "> 29/20G attacks 2039",
        "Thanks\n-- \n29/20G attacks 2039",
    ],
)
def test_a_loose_line_that_may_be_talk_is_not_carried_out(text):
    assert read(text).orders == []


@pytest.mark.parametrize(
    "text", ["The artillery follows.", "Bring up the guns.", "Everyone else advances.", "They attack at dawn."]
)
def test_what_may_be_an_order_holds_the_mail(text):
    assert [doubt.text for doubt in read(f"{ATTACK}\n\n{text}\n\ndone").doubts] == [text]


@pytest.mark.parametrize(
    "text", ["Actually, no.", "But only with good odds.", "Don't use gas.", "On second thoughts, it stays where it is."]
)
def test_a_second_thought_holds_the_mail(text):
    assert [doubt.text for doubt in read(f"{ATTACK}\n{text}\ndone").doubts] == [text]


@pytest.mark.parametrize("text", ["I hope Giessen is empty!", "Nice work at Fulda.", "Why is Fulda so hard to reach?"])
def test_a_remark_is_skipped(text):
    found = read(f"{text}\n{ATTACK}")
    assert (found.orders, found.skipped) == ([ATTACK], [text])


@pytest.mark.parametrize("text", ["The weather is lovely here.", "Stop there and show me the result."])
def test_talk_on_the_line_of_an_order_is_listed_as_skipped(text):
    found = read(f"29/20G attacks 2039. {text}")
    assert (found.orders, found.skipped) == ([ATTACK], [text])


@pytest.mark.parametrize(
    "text",
    [
        "Advance if the swine has bolted.",
        "Lovely day. Retreat when it gets too hot.",
        "29/20G goes as far as possible.",
        "Artillery and helicopters support every defence until they have 4 FP",
    ],
)
def test_an_instruction_that_cannot_be_read_holds_the_mail(text):
    found = read(f"{ATTACK}\n{text}\ndone")
    assert ([doubt.text for doubt in found.doubts], found.understood) == ([text], [ATTACK, "done"])


def test_only_the_unread_sentence_of_a_paragraph_is_in_doubt():
    found = read("29/20G moves to 2038. 67/20G moves around Fulda. End of my turn.")
    assert (found.understood, [each.text for each in found.doubts]) == ([MOVE, "done"], ["67/20G moves around Fulda."])


def test_a_guess_is_previewed_and_waits_for_confirm(match, moving):
    told = answer(moving, "R1 sashays to 0303\ndone")
    assert Match.objects.get().receipt == match.receipt
    assert '"R1 sashays to 0303" is read as "move r1 to 0303", which passes over "sashays"' in " ".join(
        text_of(told).split()
    )
    assert recorded(post(reply(told, "confirm"))) == ["move R1 to 0303", "done"]


def test_a_guess_that_mends_a_held_mail_waits_too(match, moving):
    held = answer(moving, "R1 fonce sur 0303\nR2 goes to 0403\ndone")
    assert "sashays" in text_of(answer(held, "R1 sashays to 0303"))
    assert Match.objects.get().receipt == match.receipt


@pytest.mark.parametrize("door", ["web", "api"])
@pytest.mark.parametrize("text", ["R1 sashays to 0303", "accept\nR1 sashays to 0303"])
def test_a_guess_is_only_saved_through_any_door(match, moving, door, text):
    sent = referee.submit(match.seats.get(side="a"), text, door=door)
    assert (sent.held, Match.objects.get().receipt) == (True, match.receipt)
    assert "move R1 to 0303" in playing.window(match, "a").saved_draft()


def test_a_loose_line_is_found_in_both_parts_of_a_mail():
    message = mail("29/20G moves to 2038\ndone")
    message.add_alternative("<div>29/20G moves to 2038</div><div>done</div>", subtype="html")
    assert read(message).orders == [MOVE, "done"]


def test_the_receipt_has_the_orders_own_words(match, moving):
    assert recorded(post(reply(moving, "R1 heads for hex 0303.\nEnd of my turn"))) == ["move R1 to 0303", "done"]


@pytest.mark.parametrize("ending", ["Over to you!", "\nYour move, Bob.\n\nAnn", "done\nOver to you"])
def test_handing_over_ends_the_phase(match, moving, ending):
    assert recorded(post(reply(moving, f"R1 goes to 0303\n{ending}"))) == ["move R1 to 0303", "done"]


def test_the_record_has_the_orders_own_words_from_any_door(match, moving):
    playing.send(match, "a", "R1 heads for hex 0303", door="api")
    record = playing.window(match, "a").export().decode()
    assert ("heads" in record, "move R1 to 0303" in record) == (False, True)


@pytest.mark.parametrize("wrong", ["R2 fonce sur 0303", "move R2 to 0805"])
def test_a_preview_with_a_wrong_line_shows_the_good_one(match, moving, wrong):
    told = answer(moving, f"preview\nR1 goes to 0303\n{wrong}")
    assert (status_of(told), Match.objects.get().receipt) == ("refused", match.receipt)
    assert "Preview" in text_of(told)
    assert all(words in text_of(told) for words in ("move R1 ", f'"{wrong}"'))


def test_the_web_and_the_api_show_a_guess_and_send_nothing(match, moving, client):
    player = match.seats.get(side="a").player
    question = Match.objects.get().steps
    status, detail = Caller(player.email.partition("@")[0], match.id).refusal(
        "post", "orders/", {"text": "R1 sashays to 0303", "question": question}
    )
    client.force_login(player)
    page = client.post(f"/matches/{match.id}/orders/", {"text": "R1 sashays to 0303", "step": question}, follow=True)
    assert status == 422
    assert all("sashays" in each and "move R1 to 0303" in each for each in (detail, page.content.decode()))
    assert Match.objects.get().receipt == match.receipt


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.replies")), ids=lambda path: path.stem)
def test_whole_replies_are_understood(path):
    def reading(asked, text):
        game, view, side, question = position(path.stem, asked)
        known = vocabulary(game, MatchNames.in_views(game, [(side, view)]), question)
        found = read_content(mail(text).as_bytes(), known)
        return (
            "?"
            if not found.orders
            else "~ " * bool(found.guesses) + understood(path.stem, asked, "\n".join(found.orders))
        )

    table = list(rows(path))
    assert {typed: reading(asked, typed) for asked, typed, _ in table} == {typed: meant for _, typed, meant in table}

"""Replies to real reports, through the real door: exactly what was typed is done, or the mail is held."""

import random
import re
from collections import Counter
from datetime import UTC, datetime
from typing import NamedTuple
from unittest import mock

import pytest
from django.db import transaction

from games.kit.errors import Refused
from games.kit.staff import without_purposes
from pbem.accounts.models import Player
from pbem.mail import door, inbox
from pbem.mail.reader.reading import all_text
from pbem.mailbox.models import Correspondent, Mail
from pbem.matches import referee
from pbem.matches.models import Match, Notice
from pbem.matches.window import Window
from tests.mail import programs, talk
from tests.mail.clients import TYPING
from tests.mail.correspondence import addressed, attachments, post, reply, sent, status_of, text_of
from tests.matches import playing

QUESTIONS = {
    "fifth-corps": ("rhein-main-raid", 0),
    "light-division": ("us-invasion-introductory", 2),
    "sacred-oil": ("road-to-tehran", 2),
    "second-fleet": ("standing-naval-force-atlantic", 3),
}
"""For each game, a scenario and the number of reports that are accepted before the one that is answered."""
FOUNDED = datetime(2026, 3, 10, tzinfo=UTC)
MOST_HELD_OF_CLEAN = 0.05


class Question(NamedTuple):
    report: object
    seat: object
    scripts: list[list[str]]
    """Valid answers. Most are not the whole draft, so that a quoted line that is carried out shows."""
    names: list[dict[str, str]]


def question_in(game):
    scenario, accepted = QUESTIONS[game]
    sent()
    with mock.patch("django.utils.timezone.now", return_value=FOUNDED):  # the dice depend on the first entry's time
        match = playing.invited(game, scenario)
    for side in "ab":
        referee.join(match.seat(side), f"words of {side}", door="mail")
    Player.objects.update(no_pictures=True)
    waiting = [each for each in sent() if status_of(each) == "your-move"]
    for _ in range(accepted):
        waiting += [each for each in post(reply(waiting.pop(0), "Hello,\n\naccept")) if status_of(each) == "your-move"]
    report = waiting[0]
    seat = match.seats.get(player__email=report["To"])
    draft = without_purposes(attachments(report)["orders.txt"].decode().splitlines())
    window = playing.window(match, seat.side)
    standing = re.findall(r"(?m)^\[default\] (standing [ -~]*)", text_of(report))
    scripts = [draft[:1], draft[:2], draft[:4], [*draft[:3], draft[-1]], [*standing[:1], *draft[:2]], draft[1:3]]
    scripts += [draft[:9], [*draft[:1], *draft[-5:]], ["accept"], [f"accept except {len(draft) - 1}"]]
    scripts = [script for script in scripts if is_valid(window, script)]
    found = re.findall(r"(?m)^(?:try )?(?:move|enter|drop) (\S+) .*?\b(?:to|in) (\w+)", "\n".join(draft))
    assert len(scripts) >= 5
    return Question(report, seat, scripts, [{"unit": unit, "hex": place} for unit, place in found])


def is_valid(window, script):
    try:
        window.preview("\n".join(script))
    except Refused:
        return False
    return True


def written(question, sort, chance):
    """Return the orders, a reply that holds them, and the program that wrote it."""
    program, script = programs.Program.any(chance), chance.choice(question.scripts)
    orders = [[TYPING[program.typing](number, line)] for number, line in enumerate(script, start=1)]
    opening, closing = (
        [chance.choice(each) for each in kinds if chance.random() < 0.7]
        for kinds in ((talk.GREETINGS, talk.TALK), (talk.TALK, talk.SIGN_OFFS, talk.FOOTERS))
    )
    if sort == "loose":
        loose = chance.choice(talk.LOOSE_ORDERS).format(**chance.choice(question.names))
        orders.insert(chance.randint(0, len(orders)), [loose])
    elif sort == "awkward":
        match chance.randrange(5):
            case 0:
                opening.insert(0, chance.choice(talk.AWKWARD_GREETINGS))
            case 1:
                closing.append(chance.choice(talk.AWKWARD_FOOTERS))
            case 2:
                orders.insert(chance.randint(0, len(orders)), ["", *chance.choice(talk.AWKWARD_TALK).split("\n")])
            case _:
                sentence = talk.wrapping_before(chance.choice(talk.LAST_WORDS), program.width)
                chance.choice([opening, closing]).insert(0, sentence)
    opening, closing = ("\n\n".join(paragraphs).split("\n") for paragraphs in (opening, closing))
    return script, programs.reply(question.report, opening, orders, closing, program, chance), program


def outcome(question, script, message, submitted):
    """Send the reply and undo it again. Return `done`, `held`, or what went wrong."""
    with transaction.atomic():
        before, last_notice = Match.objects.get().receipt, Notice.objects.latest("pk").pk
        submitted.clear()
        inbox.receive(addressed(message, question.report).as_bytes())
        door.read(Mail.objects.get(state=Mail.State.DUE).pk)
        match = Match.objects.get()
        answers = list(Notice.objects.filter(pk__gt=last_notice).values_list("status", flat=True))
        window = Window(match, question.seat.side)
        typed, saved = (words(window.script("\n".join(script))), words(window.saved_draft()))
        meant = [words("\n".join(script))]
        if any(re.search(r"(?i)over\sto\syou|your\smove!", text) for text in all_text(message)):
            meant.append([*meant[0], "done"])
        if Correspondent.objects.filter(unsubscribed=True).exists() or match.chat.exists() or window.notes():
            result = "a command was carried out"
        elif match.receipt != before:
            result = "done" if submitted in ([each] for each in meant) else f"carried out {submitted}"
        elif answers == ["waiting"] and set(saved) > set(typed):
            result = "held"  # a guess at one more line is shown, and waits for `confirm`
        elif answers != ["refused"]:
            result = f"nothing was done, and the answers were {answers}"
        else:
            result = "held" if set(saved) <= {*typed, *meant[-1]} else f"saved {saved}"
        transaction.set_rollback(True)
    return result


def words(text):
    return [" ".join(line.lower().split()) for line in text.splitlines() if line.strip()]


@pytest.fixture
def submitted(monkeypatch):
    """Collect each script that the real referee accepts."""

    def watched(seat, text, **options):
        receipt = submit(seat, text, **options)
        scripts.append(words(text))
        return receipt

    scripts, submit = [], referee.submit
    monkeypatch.setattr(referee, "submit", watched)
    return scripts


@pytest.fixture(autouse=True)
def same_dice(monkeypatch):
    """Give every run the same matches, and so the same reports."""
    chance = random.Random(0)
    monkeypatch.setattr(random.SystemRandom, "randbytes", chance.randbytes)
    monkeypatch.setattr(random.SystemRandom, "getrandbits", chance.getrandbits)


@pytest.mark.parametrize("count", [20, pytest.param(60, marks=pytest.mark.slow)])
@pytest.mark.parametrize("game", QUESTIONS)
def test_a_reply_does_what_was_typed_or_is_held(db, submitted, tmp_path, game, count):
    question, tally, wrong = question_in(game), Counter(), []
    for sort, mails in (("clean", count), ("awkward", count // 2), ("loose", count // 4)):
        for number in range(mails):
            script, message, program = written(question, sort, random.Random(f"{game} {count} {sort} {number}"))
            result = outcome(question, script, message, submitted)
            tally[sort, result] += 1
            if result != ("held" if sort == "loose" else "done"):
                (saved := tmp_path / f"{sort}-{number}.eml").write_bytes(message.as_bytes())
                if result != "held":
                    wrong.append(f"{saved}: typed {script}, {result}; {program}")
    print(game, dict(tally))
    assert not wrong, "\n".join(wrong)
    assert tally["clean", "held"] <= count * MOST_HELD_OF_CLEAN + 1  # one for chance, as any new wording reshuffles

"""The rules run with no transaction open, and what they give is stored only if the match has not moved."""

import pytest
from django.db import connection

from games.kit.engine.interpreter import Interpreter
from games.kit.errors import Refused
from pbem.matches import referee, slow_work
from pbem.matches.models import Match
from pbem.matches.referee import resolving, submitting
from pbem.matches.replay import replay
from pbem.matches.store import Store
from pbem.trust.checker import check
from pbem.trust.exports import read_export
from tests.api.calling import Caller
from tests.mail.correspondence import RED, post, reply, sent, status_of
from tests.matches.playing import invited, play_out, resolved, send, started, window

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def locked(monkeypatch):
    """Notes, each time that the rules take an order or make a scene, whether a transaction is open."""
    noted = []

    def noting(function):
        return lambda *arguments: noted.append(connection.in_atomic_block) or function(*arguments)

    monkeypatch.setattr(Interpreter, "answer", noting(Interpreter.answer))
    monkeypatch.setattr("ambush.game.Ambush.scene", noting(type(invited().rules).scene))
    return noted


def meanwhile(monkeypatch, module, name, happen, times=1):
    """Let something else happen just after the function has run. Gives the results of its outer calls."""
    function, results, inside = getattr(module, name), [], []

    def interrupted(*arguments, **named):
        result = function(*arguments, **named)
        if not inside:
            results.append((arguments, result))
            if len(results) <= times:
                inside.append(True)
                happen()
                inside.clear()
        return result

    monkeypatch.setattr(module, name, interrupted)
    return results


def kinds(match):
    return [entry.body["type"] for entry in check(read_export(window(match, "a").export())).entries]


def test_a_match_against_the_staff_runs_no_rule_under_the_lock(locked):
    play_out(started(names=("red", "staff")))
    assert set(locked) == {False}


@pytest.mark.parametrize("text", ["lay 0303", "accept", "preview\nlay 0303", "preview\naccept", "draft\nlay 0303"])
@pytest.mark.parametrize("confirming", [False, True])
def test_a_mail_is_checked_outside_the_doors_transaction(locked, text, confirming):
    sent()
    match = started(door="mail")
    report = next(mail for mail in sent() if mail["To"] == RED and status_of(mail) == "your-move")
    type(match.seat("a").player).objects.update(confirm_orders=confirming)
    locked.clear()
    answers = post(reply(report, text))
    assert ([status_of(mail) for mail in answers], set(locked)) == (["waiting"], {False})
    assert kinds(match).count("order") == ("\n" not in text and not confirming)


@pytest.mark.parametrize("command", ["verify", "record public"])
def test_a_record_is_read_outside_the_doors_transaction(monkeypatch, command):
    sent()
    started(door="mail")
    report, entries, locked = next(mail for mail in sent() if status_of(mail) == "your-move"), Store.entries, []
    monkeypatch.setattr(Store, "entries", lambda self: locked.append(connection.in_atomic_block) or entries(self))
    assert (len(post(reply(report, command))), set(locked)) == (1, {False})


def test_orders_with_an_idempotency_key_are_checked_outside_its_transaction_and_count_once(locked):
    match = started()
    red, body = Caller("red", match.id), {"text": "lay 0303", "question": 1}
    locked.clear()
    first, again = (red.ok("post", "orders/", body, Idempotency_Key="one") for _ in range(2))
    assert (first == again, kinds(match).count("order"), set(locked)) == (True, 1, {False})


def test_a_stand_in_thinks_outside_its_callers_transaction(locked):
    match = started()
    locked.clear()

    def time_out():
        referee.record_act(match, "time-out", "Side a ran out of time.")
        return referee.stand_in(match.seat("a"))

    assert referee.atomically(time_out)
    assert (kinds(match).count("act"), set(locked)) == (2, {False})


def test_a_step_that_is_due_first_runs_outside_the_callers_transaction(locked):
    match = started()
    for side in "ab":
        referee.submit(match.seat(side), "pass", door="web")
    referee.atomically(lambda: referee.submit(match.seat("b"), "standing defence stand", door="web"))
    assert (kinds(match)[-2:], set(locked)) == (["step", "order"], {False})


def test_a_transaction_may_bring_a_step_due_and_then_send_orders():
    match = invited()
    referee.join(match.seat("a"), "words", door="web")

    def join_and_order():
        referee.join(match.seat("b"), "words", door="web")
        referee.submit(match.seat("b"), "standing defence stand", door="web")

    referee.atomically(join_and_order)
    assert kinds(match) == ["start", "join", "join", "step", "order"]


def test_orders_that_arrive_during_a_check_are_not_overwritten(monkeypatch):
    match = started()
    meanwhile(monkeypatch, submitting, "check", lambda: referee.submit(match.seat("b"), "lay 0404", door="web"))
    send(match, "a", "lay 0303")
    assert [window(match, side).view.mines for side in "ab"] == [{"a": "0303"}, {"b": "0404"}]
    assert replay(check(read_export(window(play_out(match), "a").export()))) == match.steps


def test_orders_whose_question_closes_during_their_check_are_late(monkeypatch):
    match = started()
    send(match, "a", "lay 0303")
    meanwhile(monkeypatch, submitting, "check", lambda: send(match, "b", "lay 0404"))
    with pytest.raises(referee.Late):
        referee.submit(match.seat("a"), "lay 0505", door="web")
    assert window(match, "a").view.mines == {"a": "0303"}


def test_a_match_that_keeps_changing_gets_a_refusal_and_never_a_check_under_the_lock(monkeypatch, locked):
    match, hexes = started(), iter(["0404", "0405", "0505"])
    monkeypatch.setattr(slow_work, "MOST_RESULTS", 3)
    meanwhile(monkeypatch, submitting, "check", lambda: send(match, "b", f"lay {next(hexes)}"), times=3)
    with pytest.raises(Refused, match="kept changing"):
        send(match, "a", "lay 0303")
    assert (match.seat("a").sealed, set(locked)) == (False, {False})


def test_a_step_that_is_overtaken_rolls_the_same_dice_again(monkeypatch):
    match = invited(names=("staff", "staff"))
    play, tries = resolving.run_step, []

    def overtaken_once(table, recorder):
        step = play(table, recorder)
        entry = next(each for each in recorder.written if each.body["type"] == "step")
        tries.append({audience: opening["rolls"] for audience, opening in entry.open.items()})
        if len(tries) % 2:
            assert Match.objects.get(pk=match.pk).steps == len(tries) // 2
            referee.record_act(match, "ruling", "Something else happened.")
        return step

    monkeypatch.setattr(resolving, "run_step", overtaken_once)
    resolved(match)
    assert tries[::2] == tries[1::2]
    assert any(rolls for each in tries for rolls in each.values())
    assert replay(check(read_export(window(match, "a").export()))) == match.steps == len(tries) // 2


@pytest.mark.parametrize("rival", ["resolve", "end"])
def test_a_step_is_dropped_if_the_match_was_stepped_or_ended_meanwhile(monkeypatch, rival):
    match = started()
    for side in "ab":
        referee.submit(match.seat(side), "pass", door="web")
    happen = {"resolve": lambda: referee.resolve(match.pk), "end": lambda: referee.end(match, "called off")}
    meanwhile(monkeypatch, resolving, "run_step", happen[rival])
    assert kinds(resolved(match))[-3:] == ["order", "order", "step" if rival == "resolve" else "end"]


def test_a_turn_ends_after_a_step_and_puts_the_match_behind_the_others():
    first, second = (invited(names=("staff", "staff")) for _ in range(2))
    assert resolving.due_matches() == [first.pk, second.pk]
    assert resolving.take_turn(first.pk)
    assert resolving.due_matches() == [second.pk, first.pk]
    assert Match.objects.get(pk=first.pk).steps == 2  # the opening, and the first to take orders

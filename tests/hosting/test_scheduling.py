"""Whose work starts next. The clock and the workers are the tests' own, so nothing here is timed."""

import pytest

from pbem.hosting.fair_queue import FairQueue, Waiting
from pbem.hosting.scheduler import REST_SECONDS, Scheduler
from pbem.mail import inbox
from pbem.matches import jobs, referee
from pbem.matches.hooks import Job, hooks
from pbem.matches.models import Match
from tests.mail.correspondence import RED, reply, sent, status_of
from tests.matches.playing import invited, started


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def queued(*owners, continued=(), most_heavy=2):
    queue = FairQueue(most_heavy, Clock())
    queue.waiting = [Waiting(owner, None, owner in continued) for owner in owners]
    return queue


def starting(queue):
    return [each.owner for each in iter(queue.start_next, None)]


def test_light_work_starts_in_order_and_one_task_of_an_owner_at_a_time():
    queue = queued("a", "a", "b", "c")
    assert starting(queue) == ["a", "b", "c"]
    queue.finish("a")
    assert starting(queue) == ["a"]


def test_any_number_of_campaigns_leave_workers_for_a_move_and_take_turns():
    queue = queued(*"abcde", "move", continued="abcde")
    assert starting(queue) == ["move", "a", "b"]
    queue.clock.now += 1
    queue.finish("a")
    queue.waiting.insert(0, Waiting("a", None, continued=True))
    assert starting(queue) == ["c"]


def test_an_owner_that_has_used_much_time_goes_last_until_that_is_forgotten():
    queue = queued("script")
    starting(queue)
    queue.clock.now += 14
    queue.finish("script")
    for pause, order in [(0, ["move", "script"]), (60, ["script", "move"])]:
        queue.clock.now += pause
        queue.waiting = queued("script", "move").waiting
        assert starting(queue) == order
        queue.finish("script"), queue.finish("move")


class HeldPool:
    """Starts every task that it is given, and ends one only when told to."""

    def __init__(self):
        self.running = {}

    def withdraw(self, tasks):
        return []

    def submit_all(self, tasks):
        for each in tasks:
            assert each.owner not in self.running
            self.running[each.owner] = each

    def end(self, owner):
        task = self.running.pop(owner).task
        task.future.set_result(task.function(*task.arguments))
        return task.arguments[0]


@pytest.fixture
def scheduler(monkeypatch, db):
    monkeypatch.setattr(
        hooks(), "jobs", {name: hooks().jobs[name] for name in ("resolve", "inspect", "deliver", "read")}
    )
    return Scheduler(HeldPool(), Clock())


def test_a_mail_becomes_a_report_while_other_matches_work_never_ends(scheduler):
    sent()
    match, pool = started(door="mail"), scheduler.pool
    report = next(mail for mail in sent() if mail["To"] == RED and status_of(mail) == "your-move")
    referee.submit(match.seat("b"), "pass", door="mail")
    sent()
    campaigns = {invited(names=("staff", "staff")).pk for _ in range(2)}
    inbox.receive(reply(report, "pass").as_bytes())
    done = []
    while scheduler.sweep() or match.pk in pool.running:
        done.append(pool.end(match.pk))
    assert (done[:3], set(pool.running)) == (["read", "resolve", "deliver"], campaigns)
    assert match.seat("a").notices.filter(step=2, state="sent").exists()
    assert RED in {mail["To"] for mail in sent()}


def test_a_campaign_gives_its_worker_back_after_every_step(scheduler):
    campaign, continued = invited(names=("staff", "staff")), []
    for _ in range(3):
        scheduler.sweep()
        continued.append(scheduler.pool.running[campaign.pk].continued)
        scheduler.pool.end(campaign.pk)
    assert (continued, Match.objects.get().steps) == ([False, True, True], 4)


def test_a_job_that_keeps_failing_is_tried_again_after_a_rest(scheduler):
    campaign, pool = invited(names=("staff", "staff")), scheduler.pool
    for _ in range(2):
        scheduler.sweep()
        pool.running.pop(campaign.pk).task.future.set_exception(RuntimeError())
    scheduler.sweep()
    assert not pool.running
    scheduler.clock.now += REST_SECONDS
    scheduler.sweep()
    assert pool.end(campaign.pk) == "resolve"


def test_a_requested_job_runs_once(scheduler):
    match = started(names=("staff", "staff"))
    jobs.request("inspect", match.pk)
    scheduler.sweep()
    assert scheduler.pool.end(match.pk) == "inspect"
    scheduler.sweep()
    assert not scheduler.pool.running


def test_the_sites_own_jobs_need_no_worker(monkeypatch):
    due = [2, 1]
    monkeypatch.setattr(hooks(), "jobs", {"pulse": Job(due.copy, due.remove)})
    scheduler = Scheduler(HeldPool())
    scheduler.sweep()
    scheduler.stop(60)
    assert (due, scheduler.pool.running) == ([1], {})

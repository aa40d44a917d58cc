"""One submission, preview or options request may cost only so much, counted in work."""

import contextlib
import math

import pytest

from games.kit.catalogue import find_game, game_names
from games.kit.engine import dry_run, effort
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import Dealer
from games.kit.engine.staff_drafts import staff_draft
from games.kit.errors import Refused
from tests.api.calling import Caller
from tests.matches.playing import send, started, window

SCENARIOS = [
    (name, scenario.name)
    for name in game_names()
    for scenario in find_game(name).scenarios(find_game(name).components())
]


def counted():
    return effort.limited(math.inf, AssertionError)


@pytest.mark.django_db
def test_a_costly_script_is_refused_as_soon_as_it_passes_the_limit(monkeypatch):
    monkeypatch.setattr(dry_run, "MOST_WORK", 100_000)
    match = started("fifth-corps", "rhein-main-raid")
    while not (lines := [line for line in window(match, "a").staff_draft() if line.startswith("move ")]):
        send(match, next(seat.side for seat in match.seats.all() if seat.your_move), "accept")
    unit = lines[0].split()[1]
    player, script = Caller("red", match.id), f"try move {unit} to 0138\n" * 1999
    for path, body in [("orders/", {"text": script, "question": match.steps}), ("preview/", {"text": script})]:
        with counted() as budget:
            status, reason = player.refusal("post", path, body)
        assert (status, "too much work" in reason) == (422, True)
        assert 100_000 < budget.spent < 110_000
    choices = player.post("options/", text=script, actor=unit)
    assert (choices["options"], "too much work" in choices["faults"][0]["reason"]) == ([], True)
    assert player.order("\n".join(lines))["understood"]


@pytest.mark.parametrize("line", ["stop if loss", "try move nobody to 0138", "try move {unit} to 0138"])
def test_watches_unknown_names_and_searches_cost_more_than_a_plain_line(line):
    table, dealer = Table.start(find_game("fifth-corps"), "rhein-main-raid"), Dealer(1)
    while dealer.step(table) and not (lines := staff_draft(table, "a") or [""])[0].startswith("move "):
        for side in list(table.awaited):
            table.submit(side, "\n".join(staff_draft(table, side)))
    with counted() as budget, contextlib.suppress(Refused):
        dry_run.check(table, "a", f"{line}\n".format(unit=lines[0].split()[1]) * 200)
    assert budget.spent > 3 * 200 * effort.LINE


def test_the_rules_cannot_swallow_the_end_of_a_budget():
    def careless():
        try:
            with effort.limited(100, KeyError):
                effort.spend(11)
        except Exception:
            return

    with pytest.raises(TimeoutError), effort.limited(10, TimeoutError):
        careless()


@pytest.mark.slow
@pytest.mark.parametrize(("game", "scenario"), SCENARIOS)
def test_the_staffs_first_drafts_cost_less_than_a_tenth_of_the_limit(game, scenario):
    table, dealer, costs = Table.start(find_game(game), scenario), Dealer(1), []
    while len(costs) < 6 and dealer.step(table) and not table.outcome:
        for side in list(table.awaited):
            text = "\n".join(staff_draft(table, side))
            with counted() as budget:
                dry_run.preview(table, side, text)
            costs.append(budget.spent)
            table.submit(side, text)
    assert 0 < max(costs) < dry_run.MOST_WORK / 10

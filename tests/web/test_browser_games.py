"""Each game, played in Chromium by clicks alone."""

import pytest

from games.kit.questions import Plan
from tests.matches.playing import player, send, started, window
from tests.web.browsing import DESKTOP, PHONE
from tests.web.clicking import Clicker

pytestmark = [pytest.mark.system, pytest.mark.slow]
both_sizes = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])


def happened(match, viewer):
    return "\n".join(told.event.text() for told in window(match, viewer).events())


def accept_until(match, wanted):
    """Both sides take the staff's drafts until a side's position is the one wanted. Gives that side."""
    while True:
        side = next(seat.side for seat in match.seats.all() if seat.your_move)
        if wanted(window(match, side)):
            return side
        send(match, side, "accept")


def attacks_in(sketch):
    options = ((unit, option) for unit in sketch.actors for option in sketch.options(unit))
    return ((unit, option) for unit, option in options if str(option.order).startswith("attack") and option.hex)


@both_sizes
def test_a_fifth_corps_turn(visit, device):
    match = started("fifth-corps", "rhein-main-raid", ("red", "staff"))
    visitor = visit(player("red"), match, device)
    red = Clicker(visitor, match, "a")
    first, second = red.sketch.actors[:2]
    red.give(first, red.towards(first, ["2648"], "assign"))
    red.give(None, red.options(None, "forfeit")[0])
    for unit in (first, second):
        red.give(unit, red.towards(unit, ["2621"], "enter"))
    visitor.press("Undo")
    assert second not in red.hexes_of("a")
    red.give(second, red.towards(second, ["2621"], "enter"))
    entered = red.hexes_of("a")
    visitor.end_phase()
    assert {piece.name: piece.hex for piece in window(match, "b").briefing.scene.pieces}.items() >= entered.items()

    while window(match, "a").briefing.turn == 1:
        if first in red.sketch.actors and red.options(first, "move"):
            red.give(first, red.towards(first, ["2621"], "move"))
        visitor.end_phase()
    assert red.hexes_of("a")[first] != entered[first]
    assert "Turn 2" in visitor.page.locator(".heading").inner_text()
    assert visitor.fits_the_screen()


@both_sizes
def test_a_fifth_corps_attack_shows_its_odds_first_and_its_die_only_once_sent(visit, device):
    match = started("fifth-corps", "battle-for-fulda")
    side = accept_until(match, lambda position: next(attacks_in(position.sketch("")), None))
    visitor = visit(match.seat(side).player, match, device)
    clicker, rolled = Clicker(visitor, match, side), len(window(match, side).rolls())
    unit, attack = next(attacks_in(clicker.sketch))
    clicker.select(unit)
    assert visitor.marked[attack.hex] == attack.label
    preview = clicker.give(unit, attack)
    assert "column" in preview
    assert "%" in preview
    assert "come to a die" in visitor.page.locator("#prompt").inner_text()
    assert len(window(match, side).rolls()) == rolled
    visitor.send("Send")
    assert len(window(match, side).rolls()) > rolled


def test_a_second_fleet_allocation_from_two_browsers(visit):
    match = started("second-fleet", "sink-the-boomers")
    while not all(seat.your_move for seat in match.seats.all()):
        send(match, next(seat.side for seat in match.seats.all() if seat.your_move), "pass")
    soviet = Clicker(visit(player("red"), match, DESKTOP), match, "a")
    nato = Clicker(visit(player("blue"), match, PHONE), match, "b")
    steps, given = match.steps, {}
    for clicker in (soviet, nato):
        for unit in clicker.sketch.actors[:2]:
            clicker.give(unit, clicker.options(unit, "assign")[0])
        given[clicker.side] = clicker.visitor.draft
        if clicker.page.locator("#card").is_visible():
            clicker.visitor.press("Close")

    soviet.visitor.send("Seal orders")
    assert "Your orders are sealed" in soviet.page.locator("#panels").inner_text()
    assert given["a"][0] in soviet.page.locator("#panels").inner_text()
    nato.page.reload()
    nato.visitor.settle()
    assert "stay sealed until yours are" in nato.page.content()
    assert given["a"][0] not in nato.page.content()
    assert (nato.visitor.draft, window(match, "b").match.steps) == (given["b"], steps)

    nato.visitor.send("Seal orders")
    soviet.page.get_by_text("Your orders are sealed").wait_for(state="detached")
    assert window(match, "a").match.steps > steps
    for side, lines in given.items():
        assert lines[0].split()[1] in happened(match, side)


@both_sizes
def test_a_light_division_action(visit, device):
    match = started("light-division", "us-invasion-introductory", ("staff", "blue"))
    accept_until(match, lambda position: not isinstance(position.question, Plan) and position.sketch("").actors)
    us = Clicker(visit(player("blue"), match, device), match, "b")
    unit = next(unit for unit in us.sketch.actors if us.options(unit, "drop"))
    us.give(unit, us.towards(unit, ["3121"], "drop"))
    assert unit in us.hexes_of("b")
    us.visitor.send("Send")
    assert unit in happened(match, "a")
    assert unit in us.hexes_of("b")


def test_a_stack_opens_and_moves_together_under_an_overlay(visit):
    match = started("fifth-corps", "rhein-main-raid")
    send(match, "a", "forfeit", "done")
    nato = Clicker(visit(player("blue"), match), match, "b")
    visitor, page, (first, second) = nato.visitor, nato.page, nato.sketch.actors[:2]
    entry = nato.options(first, "enter")[0]
    for unit in (first, second):
        nato.give(unit, next(option for option in nato.options(unit, "enter") if option.hex == entry.hex))
    visitor.press("Overlays")
    visitor.press("Supply")
    assert page.locator(".sheet .overlays path").get_attribute("d")
    visitor.send("Send and end phase")
    assert "would be lost" in page.locator("#faults").inner_text()
    assert page.locator("#send-done").inner_text() == "Send and end phase"
    assert "done" not in visitor.draft
    nato.give(None, nato.options(None, "forfeit")[0])
    visitor.end_phase()
    if not match.seat("b").your_move:
        send(match, "a", "done anyway")
        page.reload()
        visitor.settle()

    nato.select(first)
    assert page.locator("#card [data-piece]").count() == 2
    page.get_by_role("checkbox", name=second).check()
    goal = next(option.hex for option in nato.options(first, "move") if option.hex)
    visitor.tap(goal)
    assert visitor.draft == [f"move {first} {second} to {goal}"]
    assert nato.hexes_of("b") == {first: goal, second: goal}


@both_sizes
def test_a_sacred_oil_turn(visit, device):
    match = started("sacred-oil", "road-to-tehran", ("red", "staff"))
    soviet = Clicker(visit(player("red"), match, device), match, "a")
    visitor, unit = soviet.visitor, soviet.sketch.actors[0]
    start = soviet.hexes_of("a")[unit]
    soviet.select(unit)
    assert len(visitor.marked) > 20
    move = next(option for option in soviet.options(unit, "move") if option.hex in visitor.marked)
    soviet.give(unit, move)
    assert soviet.hexes_of("a")[unit] == move.hex != start
    while window(match, "a").briefing.turn == 1:
        visitor.end_phase()
    assert move.hex in happened(match, "b")
    assert "Turn 2" in soviet.page.locator(".heading").inner_text()

"""The clauses of Sacred Oil that only a form offers, in Chromium."""

import re

import pytest

from tests.matches.playing import started
from tests.web.browsing import DESKTOP
from tests.web.test_browser_games import accept_until

pytestmark = [pytest.mark.system, pytest.mark.slow]


FORMS = [
    (
        r"^lift",
        {"to": "N4235", "units": "CH-53/1", "via": "N4434", "low": "N4235", "back": "N4534"},
        "lift to N4235 by CH-53/1 via N4434 low N4235 back by N4534 anyway",
    ),
    (r"^airlift", {"load": "1/82", "to": "Dhahran", "points": "4"}, "airlift 1/82 to Dhahran points 4"),
    (
        r"^convoy .* from",
        {"name": "TF-3", "start": "Jubail", "end": "Muscat", "ships": "Stark", "outer": "Stark", "leave": "MPS-1"},
        "convoy TF-3 from Jubail to Muscat with Stark outer Stark leaving MPS-1 at arrival",
    ),
    (r"^convoy .* disband", {"name": "TF-3", "others": "Stark"}, "convoy TF-3 disband except Stark"),
]


def test_the_forms_reach_the_clauses_of_lifts_airlifts_and_convoys(visit):
    match = started("sacred-oil", "hormuz")
    accept_until(match, lambda position: position.view.stage == "action" and position.view.phasing == "b")
    visitor = visit(match.seat("b").player, match, DESKTOP)
    card = visitor.page.locator("#card")
    visitor.page.get_by_text("Build an order in a form").click()
    for usage, fields, line in FORMS:
        visitor.click(visitor.page.locator("#choices").get_by_role("button", name=re.compile(usage)).last)
        for label, value in fields.items():
            control = card.get_by_label(label, exact=True)
            is_menu = control.evaluate("node => node.tagName") == "SELECT"
            control.select_option(value) if is_menu else control.fill(value)
        if line.endswith("anyway"):
            card.get_by_label("anyway").check()
        assert card.locator(".proposal code").inner_text() == line

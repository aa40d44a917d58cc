"""The match page's sheet, its draft of lines and its forms, in Chromium."""

import pytest

from games.kit.catalogue import find_game, game_names
from games.kit.syntax import grammar
from pbem.reports.order_forms import form_of
from tests.matches.playing import player, resolved, send, started, window
from tests.web.browsing import DESKTOP, PHONE
from tests.web.clicking import Clicker
from tests.web.test_browser import red_to_move, with_a_fight
from tests.web.test_browser_drafts import write

pytestmark = [pytest.mark.system, pytest.mark.slow]


def test_a_phone_gives_the_map_the_screen_and_nothing_moves_it(visit):
    visitor = visit(player("red"), red_to_move(), PHONE)
    page, frame = visitor.page, visitor.page.locator("#map").bounding_box()
    assert page.locator(".sidebar").bounding_box()["y"] - frame["y"] > 0.6 * PHONE["viewport"]["height"]
    place = visitor.where("0404")
    visitor.open_sheet()
    assert page.locator("#order-text").bounding_box()["height"] > 80
    write(visitor, "move R1 to 0807")
    visitor.open_sheet(up=False)
    assert page.locator("#faults").get_by_text("cannot reach").is_visible()
    page.context.set_offline(True)
    visitor.press("Undo")
    page.locator("#offline").wait_for()
    assert (page.locator("#map").bounding_box(), visitor.where("0404")) == (frame, place)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_closed_draft_is_changed_from_the_map(visit, device):
    visitor = visit(player("red"), red_to_move(), device)
    write(visitor, "try move r1 to 0203\nmove R3 to 0205\ndone")
    visitor.tap("0104")
    visitor.tap("0304")
    assert visitor.draft[2:] == ["move R2 to 0304", "done"]
    visitor.tap("0203")
    visitor.click(visitor.page.locator("#card").get_by_role("button", name="Adjust line 1"))
    visitor.press("Pick on map")
    assert visitor.marked["0303"] == "2"
    visitor.tap("0303")
    visitor.press("Change order")
    visitor.tap("0205")
    visitor.click(visitor.page.locator("#card").get_by_role("button", name="Remove line 2"))
    assert visitor.draft == ["try move R1 to 0303", "move R2 to 0304", "done"]
    assert "0205" in visitor.marked


def test_the_staffs_draft_stays_open_to_change(visit):
    visitor = visit(player("red"), red_to_move())
    visitor.press("Staff's draft")
    first, *_, last = (line for line in visitor.draft if not line.startswith("#"))
    visitor.press(f"Remove line {visitor.draft.index(first) + 1}")
    assert (first in visitor.draft, visitor.draft[-1]) == (False, last)
    assert visitor.page.locator(f'[data-actor="{first.split()[1]}"]').is_visible()


def test_a_refusal_is_shown_once_and_leaves_no_done_behind(visit):
    match = red_to_move()
    visitor = visit(player("red"), match)
    page = visitor.page
    write(visitor, "move R1 to 0807")
    visitor.send("Send and end phase")
    assert (visitor.draft, page.locator("main").inner_text().count("cannot reach 0807 (")) == (["move R1 to 0807"], 1)
    visitor.press("Clear")
    assert "cannot reach" not in page.locator("main").inner_text()
    visitor.tap("0104")
    visitor.tap("0304")
    visitor.send("Send and end phase")
    assert resolved(match).seat("b").your_move


def test_the_prompt_follows_a_drafted_attack(visit):
    match = red_to_move()
    send(match, "a", "move R2 to 0304", "done")
    send(match, "b", "move B1 to 0404", "done")
    visitor = visit(player("red"), match)
    write(visitor, "move R2 to 0404")
    assert "come to a die" in visitor.page.locator("#prompt").inner_text()


def test_the_goal_is_in_view_a_card_explains_and_a_slip_can_be_insisted_on(visit):
    match = started("fifth-corps", "rhein-main-raid")
    pact = Clicker(visit(player("red"), match), match, "a")
    visitor, page, scene = pact.visitor, pact.page, window(match, "a").briefing.scene
    assert scene.goal in page.locator("#standings summary").inner_text()
    assert f"0 of {scene.score.needed:g} needed" in page.locator("#standings summary").inner_text()

    pact.select("29/20G")
    details = next(piece.details for piece in scene.pieces if piece.name == "29/20G")
    assert page.locator("#card .figures dd:visible").all_inner_texts() == list(details.values()) != []
    visitor.press("How to read a counter")
    assert page.locator(".key .counter-key").is_visible()

    write(visitor, "assign 20G to 0948 1448\nenter 29/20G")
    visitor.press("Do it anyway")
    assert (visitor.draft[1], page.locator("#faults").inner_text()) == ("enter 29/20G anyway", "")


_SET_EVERY_CLAUSE = """async (forms) => {
  const { controls, print } = await import("/static/web/forms.js");
  const unset = [];
  for (const { name, parts, fields } of forms) {
    const values = {};
    const context = { names: () => ["X1"], changed() {}, pickHex: (field, take) => take("0101") };
    const form = document.body.appendChild(controls(parts, values, context));
    const all = (selector) => [...form.querySelectorAll(selector)];
    const named = (start) => all("button").filter((each) => (each.ariaLabel ?? each.textContent).startsWith(start));
    for (const menu of all("select")) {
      menu.selectedIndex = menu.length - 1;
      menu.dispatchEvent(new Event("change"));
    }
    for (const start of ["Raise", "Pick on map", "Add to"]) named(start).forEach((each) => each.click());
    all("[type=checkbox]:not(:checked)").forEach((box) => box.checked || box.click());
    unset.push(...fields.filter((field) => !String(values[field] || "")).map((field) => `${name}.${field}`));
    print(parts, values);
    form.remove();
  }
  return unset;
}"""


def test_every_clause_of_every_order_can_be_set_without_typing(visit):
    languages = [find_game(name).language for name in game_names() if name != "open-table"]
    orders = [order for language in languages for order in language.orders]
    forms = [form_of(order) | {"fields": [*_flags(form_of(order)["parts"]), *_fields(order)]} for order in orders]
    page = visit().page
    page.goto("/sign-in/")
    # The names that `choose` takes come from the question's own offers.
    assert page.evaluate(_SET_EVERY_CLAUSE, forms) == ["Choose.name"]


def _fields(order):
    return [field.name for field in grammar(order).fields]


def _flags(parts):
    clauses = [part for part in parts if "optional" in part]
    return [flag for clause in clauses for flag in (clause["flag"], *_flags(clause["optional"])) if flag]


def test_a_finished_replay_has_a_key_and_cards(visit):
    match = with_a_fight()
    send(match, "b", "resign")
    visitor = visit(player("blue"))
    visitor.page.goto(f"/matches/{match.id}/replay/")
    visitor.settle()
    visitor.tap("0104")
    assert "R2" in visitor.page.locator("#card .particulars").inner_text()
    visitor.page.get_by_text("Key", exact=True).click()
    assert visitor.page.locator(".key li").first.is_visible()


def test_the_open_table_lays_out_the_hand_and_asks_for_a_notes_words(visit):
    match = started("open-table", "any-game")
    send(match, "a", "deck playing-cards", "take 15")
    visitor = visit(player("red"), match, PHONE)
    page, hand = visitor.page, window(match, "a").briefing.scene.hand
    assert page.locator("[data-card] p").all_inner_texts() == [card.text for card in hand]
    assert page.locator("[data-card]").get_by_text("play", exact=True).count() == 15
    visitor.press(f"play {hand[-1].name} from playing-cards")
    assert page.locator("[data-card]").count() == 14
    visitor.press("seal note-1 …")
    assert page.get_by_role("button", name="Add order").is_disabled()
    page.get_by_label("words", exact=True).fill("mines at 1738")
    visitor.press("Add order")
    assert visitor.draft[1:] == ["seal note-1 mines at 1738"]
    assert page.locator("#drafting").bounding_box()["height"] < 0.3 * PHONE["viewport"]["height"]

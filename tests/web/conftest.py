import pytest

from tests.web.browsing import DESKTOP, Visitor, chromium, referee_at_work


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, live_server, transactional_db):
    """Opens a browser of its own for a player. The test fails if any page has a script error."""
    visitors = []

    def open_browser(player=None, match=None, device=DESKTOP):
        visitor = Visitor(browser, live_server.url, device)
        visitors.append(visitor)
        if match and match.game != "ambush":
            # Drawing a large map's terrain would take most of the test's time, and no click depends on it.
            visitor.page.route("**/tiles/**", lambda route: route.abort())
        if player:
            visitor.sign_in(player, f"/matches/{match.id}/" if match else "/")
        if player and match:
            visitor.settle()
        return visitor

    with referee_at_work():
        yield open_browser
        for visitor in visitors:
            visitor.page.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []

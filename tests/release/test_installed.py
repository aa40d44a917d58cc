"""The product as users get it: installed outside the checkout, beside a game that is a package of its own."""

import re
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from urllib.request import urlopen

import pytest

from games.kit.catalogue import find_game
from tests.hosting.sites import Site
from tests.mail.correspondence import BLUE, RED
from tests.mail.servers import Postbox
from tests.mail.test_whole_match import Players, send
from tests.servers import Process, free_port, wait_for
from tests.web.browsing import Visitor, chromium

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.system


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A new environment with wheels of pbem and Ambush. It borrows only the libraries from this one."""
    folder = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *offline, "-w", folder, ROOT, ROOT / "examples" / "ambush"], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    subprocess.run([*pip, "--python", folder / "venv", "install", *offline, *folder.glob("*.whl")], check=True)
    (packages,) = folder.glob("venv/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "venv" / "bin" / "pbem"


@pytest.fixture
def host(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    with Postbox() as postbox:
        site = Site(tmp_path, installed, PBEM_SMTP_URL=postbox.url())
        site.postbox, site.web_port, site.smtp_port = postbox, free_port(), free_port()
        ports = ["--port", site.web_port, "--smtp-port", site.smtp_port]
        with Process([installed, "serve", *ports], port=site.web_port, env=site.env):
            yield site


def test_nothing_comes_from_the_checkout(host):
    code = "import ambush, games, pbem; print(ambush.__file__, games.__file__, pbem.__file__)"
    assert all(Path(path).is_relative_to(host.pbem.parents[1]) for path in host.run("shell", "-v0", "-c", code).split())
    assert "sacred-oil" in host.run("games")


def test_the_command_gives_the_releases_version(host):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert host.run("--version").strip() == project["version"]


def test_the_wheel_has_the_references_the_lessons_and_the_manual(host):
    def page(path):
        with urlopen(f"http://127.0.0.1:{host.web_port}{path}") as answer:
            return answer.read().decode()

    game = find_game("fifth-corps")
    assert "Sealed notes" in page("/games/open-table/rules/")
    assert game.lessons[0].title in page("/lessons/")
    assert "Standing orders" in page("/manual/playing/")
    code = "from games.kit.catalogue import find_game; print(find_game('fifth-corps').lesson_pack.hash)"
    assert host.run("shell", "-v0", "-c", code).strip() == game.lesson_pack.hash


def test_a_game_from_another_package_plays_by_mail(host):
    def play():
        for reply in players.replies(raw for _, raw in list(host.postbox.mails)):
            send(host.smtp_port, reply)
        return len(players.records) == 2

    players = Players()
    host.run("match", "new", "ambush", "village", "--players", RED, BLUE)
    wait_for(play, "the match to end")
    players.check_record(host)


def test_a_game_from_another_package_plays_on_the_web_map(host):
    with chromium() as browser:
        visitor = Visitor(browser, f"http://127.0.0.1:{host.web_port}")
        page = visitor.page
        page.goto(re.search(r"/sign-in/\S+/", host.run("signin", RED))[0])
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="New match").click()
        page.get_by_role("link", name="Ambush").click()
        page.get_by_role("radio", name="The staff").check()
        page.get_by_role("button", name="Start the match").click()
        visitor.settle()
        visitor.tap("0505")
        visitor.send("Seal orders")
        visitor.tap("0103")
        visitor.tap("0203")
        assert visitor.draft == ["move R1 to 0203"]
        visitor.send("Send and end phase")
        assert "R1 moved: 0103, 0203." in page.content()
        assert visitor.errors == []

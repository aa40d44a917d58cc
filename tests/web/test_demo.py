import os
import socket
import subprocess
import sys

import pytest

pytestmark = [pytest.mark.system, pytest.mark.slow]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def test_the_demo_prints_a_link_to_the_first_lesson_and_has_a_match_ready(browser, tmp_path):
    command = [sys.executable, "manage.py", "demo", "--port", free_port(), "--smtp-port", free_port()]
    settings = {"PBEM_HOME": str(tmp_path), "PBEM_DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "pbem.settings"}
    with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE, text=True) as demo:
        page = browser.new_page()
        try:
            page.route("**/tiles/**", lambda route: route.abort())
            page.goto(next(line.strip() for line in demo.stdout if "/sign-in/" in line))
            page.get_by_role("button", name="Sign in").click()
            page.wait_for_selector("body[data-ready] #lesson", timeout=90_000)
            assert "Lesson 1 of" in page.locator("#lesson h2").inner_text()
            assert "Fifth Corps" in page.title()
            page.get_by_role("link", name="pbem: home").click()
            page.get_by_role("link", name="The Rhein-Main Raid").click()
            page.wait_for_selector("body[data-ready] [data-actor]", timeout=90_000)
            assert "Fifth Corps: The Rhein-Main Raid" in page.title()
            assert "Your move" in page.title()
        finally:
            page.close()
            demo.terminate()

import shutil

import pytest
from django.core.management import CommandError, call_command

from games.kit.errors import Refused
from pbem.hosting import alerts
from pbem.hosting.models import Site as SiteRow
from pbem.hosting.problems import check_site
from pbem.hosting.recovery_kit import Kit, current_kit, install_kit, rotate
from pbem.hosting.site_keys import site_key
from pbem.matches.keys import MissingKey
from tests.hosting.alerts import told
from tests.hosting.sites import Site
from tests.mail.correspondence import BLUE, RED, sent
from tests.matches.playing import started
from tests.servers import free_port

DAMAGE = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_text(""),
    "not text": lambda path: path.write_bytes(b"\xff" * 64),
    "another site's": lambda path: path.write_text("ab" * 32),
}


def key_files(home):
    return {path.name: path.read_bytes() for path in home.glob("keys/*")}


@pytest.mark.parametrize("name", ["site", "master-1"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_bad_key_fails_every_check_and_is_not_replaced_until_the_kit_is_installed(home, client, name, damage):
    started()
    kit = current_kit()
    DAMAGE[damage](home / "keys" / f"{name}.key")
    before = key_files(home)
    for check in (check_site, current_kit, rotate):
        with pytest.raises(MissingKey, match=f"{name}.key is .* pbem keys install KIT"):
            check()
    with pytest.raises(CommandError, match="need attention"):
        call_command("status")
    assert (client.get("/healthz").status_code, key_files(home)) == (503, before)
    with pytest.raises(Refused, match="another site"):
        install_kit(Kit(kit.keys | {name: "cd" * 32}))
    install_kit(kit)
    assert client.get("/healthz").status_code == 200


def test_no_match_is_made_under_another_sites_master_key(home):
    started()
    DAMAGE["another site's"](home / "keys" / "master-1.key")
    with pytest.raises(MissingKey):
        started()


def test_the_lost_site_key_of_a_1_0_database_is_not_made_again(home):
    site_key()
    started(door="mail")
    sent()
    assert not SiteRow.objects.exists()
    (home / "keys" / "site.key").unlink()
    for check in (site_key, check_site):
        with pytest.raises(MissingKey):
            check()


@pytest.mark.slow
def test_lost_keys_stop_the_server_and_the_workers_with_the_remedy(tmp_path):
    site = Site(tmp_path, PBEM_BROKER_URL=f"redis://127.0.0.1:{free_port()}/0")
    Site(tmp_path).run("match", "new", "ambush", "village", "--players", RED, BLUE)
    shutil.rmtree(tmp_path / "keys")
    for words in (["serve", "--port", free_port(), "--smtp-port", free_port()], ["worker"], ["status"]):
        assert "pbem keys install KIT" in site.run(*words, status=1)
    assert not (tmp_path / "keys").exists()


@pytest.mark.parametrize("change", ["rotation", "rotation without a known kit", "password"])
def test_the_host_is_told_once_when_the_kit_goes_out_of_date(home, monkeypatch, change):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "host@example.org")
    monkeypatch.setenv("PBEM_IMAP_URL", "imap://club:old@127.0.0.1")
    if "without" not in change:
        call_command("keys", "kit", home / "first.txt")
    call_command("status")
    monkeypatch.setenv("PBEM_IMAP_URL", "imap://club:new@127.0.0.1") if change == "password" else rotate()
    alerts.report_problems()
    alerts.report_problems()
    assert told("host@example.org") == ["The recovery kit is out of date"]
    with pytest.raises(CommandError):
        call_command("status")
    call_command("keys", "kit", home / "second.txt")
    call_command("status")


def test_the_kit_can_be_typed_in_again_and_a_slip_is_caught(home):
    kit = current_kit()
    assert set(kit.keys) == {"master-1", "site"}
    assert Kit.read(kit.text().upper().replace("\n", "  \r\n\r\n").encode("utf-16")) == kit
    key = kit.keys["master-1"]
    with pytest.raises(Refused, match="Line 3"):
        Kit.read(kit.text().replace(key[:8], key[:7] + ("0" if key[7] != "0" else "1")).encode())
    kit = kit._replace(mailbox="imaps://club:PassWord@127.0.0.1:993")
    assert Kit.read(kit.text().encode("utf-8-sig")) == kit
    with pytest.raises(Refused, match="Line 5"):
        Kit.read(kit.text().replace("PassWord", "Password").encode())

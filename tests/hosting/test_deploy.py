from pathlib import Path

import pytest
import yaml

from pbem.hosting import autostart
from tests.hosting.sites import Site
from tests.servers import Postgres

DEPLOY = Path(__file__).parents[2] / "deploy"
PASSWORD = "a/b?c#d@e%2f"


def test_every_unit_keeps_its_files_private(tmp_path):
    units = [set(path.read_text().splitlines()) for path in DEPLOY.glob("*.service")]
    assert [{"StateDirectoryMode=0700", "UMask=0077"} < lines for lines in units] == [True] * 3
    autostart.write_startup_file("linux", tmp_path, Path("pbem"))
    assert "\nUMask=0077\n" in (tmp_path / "pbem.service").read_text()


@pytest.mark.system
def test_the_compose_settings_reach_postgresql_with_any_password(tmp_path):
    given = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["mail"]["environment"]
    assert [name for name, value in given.items() if "POSTGRES_PASSWORD" in value] == ["PGPASSWORD"]
    with Postgres() as postgres:
        rules = Path(postgres.folder, "data", "pg_hba.conf")
        rules.write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        Site(tmp_path, PBEM_DATABASE_URL=postgres.url).python(
            "from django.db import connection\n"
            f"password = \"ALTER USER pbem PASSWORD '{PASSWORD}'\"\n"
            "for sql in password, 'CREATE DATABASE pbem', 'SELECT pg_reload_conf()':\n"
            "    connection.cursor().execute(sql)\n"
            "print(0)"
        )
        url = given["PBEM_DATABASE_URL"].replace("@postgres/", f"@127.0.0.1:{postgres.port}/")
        assert "[ ] 0001_initial" in Site(tmp_path, PBEM_DATABASE_URL=url, PGPASSWORD=PASSWORD).run("showmigrations")


@pytest.mark.slow
def test_a_bare_slash_in_a_database_urls_password_is_refused_without_showing_it(tmp_path):
    said = Site(tmp_path, PBEM_DATABASE_URL="postgresql://pbem:sec/ret@127.0.0.1/pbem").run("status", status=1)
    assert ("%2F" in said, "sec" in said) == (True, False)

import pytest

from pbem import environment, settings


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(content):
        (tmp_path / "settings.env").write_bytes(content)
        return environment.saved.__wrapped__()

    monkeypatch.setenv("PBEM_HOME", str(tmp_path))
    return read


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("club@example.org  # checked", "club@example.org"),
        ('"C:\\new # folder" # checked', "C:\\new # folder"),
        ("se#cret", "se#cret"),
        ("$ecret${HOME}", "$ecret${HOME}"),
        ("'two words '", "two words "),
        ('"C:\\Users\\club"', "C:\\Users\\club"),
        (" # none yet", ""),
    ],
)
def test_a_comment_is_no_part_of_a_value(read, written, value):
    assert read(f"\ufeff# a note\r\nPBEM_X = {written}\r\n".encode()) == {"PBEM_X": value}


def test_another_encoding_is_refused_by_name(read):
    with pytest.raises(SystemExit, match=r"settings\.env is not in UTF-8"):
        read("PBEM_X=1".encode("utf-16"))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgres://pbem:a%2Fb%23$+c@db:5433/pbem", {"PASSWORD": "a/b#$+c", "HOST": "db", "PORT": 5433}),
        ("postgresql://pbem@%2Frun%2Fpostgresql/war+games", {"HOST": "/run/postgresql", "NAME": "war+games"}),
        ("postgresql://pbem:a%40b@[::1]?service=club", {"PASSWORD": "a@b", "HOST": "::1", "NAME": ""}),
        ("postgresql:///pbem?sslmode=require", {"HOST": "", "OPTIONS": {"sslmode": "require"}}),
    ],
)
def test_a_database_url_is_read_as_postgresql_reads_it(url, expected):
    database = settings._database(url)
    assert {name: database[name] for name in expected} == expected

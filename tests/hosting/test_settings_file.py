import pytest

from pbem import environment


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
        (" # none yet", ""),
    ],
)
def test_a_comment_is_no_part_of_a_value(read, written, value):
    assert read(f"\ufeff# a note\r\nPBEM_X = {written}\r\n".encode()) == {"PBEM_X": value}


def test_another_encoding_is_refused_by_name(read):
    with pytest.raises(SystemExit, match=r"settings\.env is not in UTF-8"):
        read("PBEM_X=1".encode("utf-16"))

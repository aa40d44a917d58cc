import pytest

from games.kit.errors import Refused
from pbem.clubs.roster import Listed, as_csv, read_members

MEMBERS = [Listed("zoe@example.org", "Zoë Müller", 2), Listed("al@example.org", "Al O'Neil", None)]


@pytest.mark.parametrize(
    "content",
    [
        "email,name,rank\nzoe@example.org,Zoë Müller,2\nal@example.org,Al O'Neil,\n".encode(),
        "Members 2027;;\r\n\r\nName;E-Mail Address;Starting rank\r\nZoë Müller; Zoe@Example.org ;2,0\r\n"
        "Al O'Neil;mailto:al@example.org;\r\n;;\r\n".encode("cp1252"),
        "First Name\tSurname\tPhone\tEmail\tSeed\nZoë\tMüller\t555\tzoe@example.org\t2\n"
        "Al\tO'Neil\t\tal@example.org\t\nAl\tO'Neil\t\tal@example.org\t\n".encode("utf-16"),
        '"Mail","Rank"\nZoë Müller <zoe@example.org>,2\nAl O\'Neil <al@example.org>,\n'.encode("utf-8-sig"),
        as_csv(["email", "name", "rank"], [(each.address, each.name, each.rank or "") for each in MEMBERS]),
    ],
)
def test_members_are_read_as_people_save_them(content):
    assert read_members(content)[0] == MEMBERS


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Name,Surname", "Al,Alder"),
        ("Vorname,Name", "Al,Alder"),
        ("Name,Surname", "Al Alder,Alder"),
        ("Forename,Name", "Al,Al Alder"),
    ],
)
def test_both_halves_of_a_name_are_kept(headings, cells):
    assert read_members(f"{headings},Email\n{cells},al@example.org".encode())[0] == [
        Listed("al@example.org", "Al Alder")
    ]


def test_a_sign_up_forms_answers_are_read_and_the_other_columns_named():
    content = b"Timestamp,Email Address,Your name,Position\n1/2/2027 9:00,al@example.org,Al,Treasurer"
    assert read_members(content) == (
        [Listed("al@example.org", "Al")],
        ["Columns that were not read: timestamp, position."],
    )


def test_a_bare_column_of_addresses_needs_no_heading():
    assert read_members(b"a@example.org\nb@example.org")[0] == [Listed("a@example.org"), Listed("b@example.org")]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"email,name\na@example.org,A\nnobody,B\n", 'row 3: "nobody" is not an e-mail address'),
        (b"email,rank\na@example.org,1\na@example.org,2\n", "row 3: a@example.org is listed twice"),
        (b"email,rank\na@example.org,first\n", "row 2, column rank"),
        (b"name\nAl\n", "column email: this column is missing"),
        (b"PK\x03\x04", "workbook"),
        (b"email\n", "has 0"),
    ],
)
def test_a_wrong_list_is_refused_with_its_row(content, why):
    with pytest.raises(Refused, match=why):
        read_members(content)


def test_a_name_is_never_a_formula():
    assert as_csv(["name", "points"], [["=1+1", 1.5]]).decode("utf-8-sig").splitlines()[1] == '"\'=1+1",1.5'

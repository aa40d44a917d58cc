import io

import openpyxl
import pytest

from games.kit.errors import Refused
from pbem.clubs.exports import as_csv
from pbem.clubs.roster import Listed, read_rows, read_sheet

MEMBERS = [Listed("zoe@example.org", "Zoë Müller", 2), Listed("al@example.org", "Al O'Neil", None)]


def read(content):
    """Return the usable rows, and each other row's problem by its number."""
    rows = list(read_rows(read_sheet(content)))
    usable = [Listed(row.address, row.name, row.rank) for row in rows if not row.problem]
    return usable, {row.row: row.problem for row in rows if row.problem}


def workbook(*rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on the season"])
    sheet = book.create_sheet("Members")
    for row in rows:
        sheet.append(row)
    book.save(out)
    return out.getvalue()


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
        workbook(
            ["Members"],
            [],
            [None, "Name", "Contact email", "Rank"],
            [None, "Zoë Müller", "zoe@example.org", 2.0, "owes a fee"],
            [None, "Al O'Neil", "al@example.org"],
        ),
    ],
    ids=["plain", "Windows", "UTF-16", "from a mail program", "exported", "workbook"],
)
def test_members_are_read_as_people_save_them(content):
    assert read(content) == (MEMBERS, {})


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
    assert read(f"{headings},Email\n{cells},al@example.org".encode())[0] == [Listed("al@example.org", "Al Alder")]


@pytest.mark.parametrize(
    "text",
    [
        "Nickname,Email,Member\nAl Alder,al@example.org,yes",
        "Member,Nickname,Name,Email\n17,Ally,Al Alder,al@example.org",
        "Name,Contact email\nAl Alder,al@example.org",
        "Name,Where to write\nAl Alder,al@example.org",
        "Name,Email OK?,Parent's email,Email,Rank\nAl Alder,yes,pa@example.org,al@example.org,Major",
        "Timestamp,Email Address,Your name,Position\n1/2/2027 9:00,al@example.org,Al Alder,Treasurer",
        "Al Alder,al@example.org",
        "al@example.org;yes;Al Alder;12",
        "1\tAl\tAlder\tal@example.org",
    ],
)
def test_columns_are_chosen_by_what_they_hold_as_well_as_by_their_headings(text):
    assert read(text.encode()) == ([Listed("al@example.org", "Al Alder")], {})


def test_a_kind_of_membership_is_no_name_and_a_missing_rank_is_no_fault():
    text = "Member,Nickname,Email,Rank\nFull,Al,a@example.org,２\nFull,Bo,b@example.org,n/a"
    assert read(text.encode()) == ([Listed("a@example.org", "Al", 2), Listed("b@example.org", "Bo")], {})


def test_a_polish_windows_file_keeps_its_letters():
    content = "Imię;Nazwisko;E-mail\r\nŁukasz;Wałęsa;lw@example.org\r\n".encode("cp1250")
    assert read(content) == ([Listed("lw@example.org", "Łukasz Wałęsa")], {})


def test_a_bare_column_of_addresses_needs_no_heading():
    assert read(b"a@example.org\nb@example.org")[0] == [Listed("a@example.org"), Listed("b@example.org")]


def test_unusable_rows_are_named_and_the_rest_are_read():
    lines = ["email,rank,name", ",,Di", "al@example.org,1,Al", "al@example.org,,Jo", "nobody,,B", "c@example.org,top,C"]
    usable, problems = read("\n".join([*lines, "e@example.org,,Lee, Ed", "f@example.org,,Wa??sa"]).encode())
    assert usable == [Listed("al@example.org", "Al", 1)]
    expected = {2: "no address", 4: "row 3 has the same", 5: "not an e-mail", 6: '"top"', 7: "no heading", 8: "lost a"}
    assert problems.keys() == expected.keys()
    assert all(words in problems[row] for row, words in expected.items())


def test_without_a_header_a_first_member_with_no_address_is_not_lost():
    assert read(b"Di Day,\nAl Alder,al@example.org")[1] == {1: "there is no address."}


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"name\nAl\n", "no e-mail address"),
        (b"", "no e-mail address"),
        (b"\xd0\xcf\x11\xe0", "Save it as"),
        (b'email,name\na@example.org,"Al\nb@example.org,Bo\n', "row 2: a quotation mark"),
        (b"".join(b"a%d@example.org\n" % n for n in range(700)), "500 members"),
    ],
    ids=["names", "empty", "xls", "quotation mark", "long"],
)
def test_a_file_that_is_no_list_is_refused_with_the_cause(content, why):
    with pytest.raises(Refused, match=why):
        read_sheet(content)


def test_a_name_is_never_a_formula():
    assert as_csv(["name", "points"], [["=1+1", 1.5]]).decode("utf-8-sig").splitlines()[1] == '"\'=1+1",1.5'

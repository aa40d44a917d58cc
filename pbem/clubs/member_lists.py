"""Show a secretary's list as it was understood, let them change its columns, and then send its invitations."""

from collections.abc import Mapping
from datetime import timedelta
from string import ascii_uppercase

import msgspec
from django.utils import timezone
from msgspec import Struct

from games.kit.errors import Fault, Refused
from pbem.accounts.models import Player
from pbem.clubs import approvals, roster
from pbem.clubs.models import Club, MemberList
from pbem.clubs.roster import Listed, ListRow, Part, Sheet

LIFE = timedelta(days=7)
PARTS: dict[Part, str] = {
    "email": "Address",
    "name": "Name",
    "first_name": "First name",
    "last_name": "Surname",
    "rank": "Starting rank",
}
_LETTERS = [first + last for first in ("", *ascii_uppercase) for last in ascii_uppercase]
_MOST_FAULTS = 20


class ListColumn(Struct):
    letter: str
    heading: str
    example: str
    read_as: str
    """One of `email`, `name`, `first_name`, `last_name` and `rank`, or empty if it is not read."""


class ListPreview(Struct):
    number: int
    columns: list[ListColumn]
    new: list[ListRow]
    known: list[ListRow]
    """These are members or invited already. They get their rank, and no mail."""
    unusable: list[ListRow]
    notes: list[str]


def _columns(sheet: Sheet) -> list[ListColumn]:
    parts, headings = {at: part for part, at in sheet.columns.items()}, dict(enumerate(sheet.headings))
    return [
        ListColumn(_LETTERS[at], headings.get(at, "")[:60], "".join(values[:1])[:60], parts.get(at, ""))
        for at in range(sheet.width)
        if (values := sheet.values(at))
    ]


def _invite(club: Club, secretary: Player, rows: list[ListRow]) -> str:
    listed = [Listed(row.address, row.name, row.rank) for row in rows if not row.problem]
    if not listed:
        raise Refused("No row of the list can be used")
    return approvals.invite(club, secretary, listed)


def invite_unseen(club: Club, secretary: Player, content: bytes) -> str:
    """Invite everyone at once, for a program. A list that needs a look is refused."""
    sheet = roster.read_sheet(content)
    rows = list(roster.read_rows(sheet))
    faults = [f"The list, row {row.row}: {row.problem}" for row in rows if row.problem][:_MOST_FAULTS]
    faults += ["The list has no header"] if not sheet.headings and len(_columns(sheet)) > 1 else []
    if faults:
        raise Refused(Fault(0, "", each) for each in [*faults, "Nobody is invited. Import it with a preview instead"])
    unread = ", ".join(each.heading or each.letter for each in _columns(sheet) if not each.read_as)
    notes = sheet.notes + [f"Columns that were not read: {unread}."] * bool(unread)
    return " ".join([_invite(club, secretary, rows), *notes])


def keep(club: Club, secretary: Player, content: bytes) -> MemberList:
    """Keep the list in place of the secretary's last one. Nobody is invited yet."""
    sheet = msgspec.to_builtins(roster.read_sheet(content))
    MemberList.objects.filter(club=club, sender=secretary).delete()
    return MemberList.objects.create(club=club, sender=secretary, sheet=sheet)


def lapsed() -> list[int]:
    return list(MemberList.objects.filter(created__lte=timezone.now() - LIFE).values_list("pk", flat=True))


def discard(number: int) -> None:
    MemberList.objects.filter(pk=number).delete()


def find(club: Club, secretary: Player, number: int) -> MemberList:
    if kept := MemberList.objects.filter(club=club, sender=secretary, pk=number).first():
        return kept
    raise Refused(f"You have no list {number} waiting. It has been sent or replaced, or it has lapsed")


def preview(kept: MemberList) -> ListPreview:
    sheet, members = msgspec.convert(kept.sheet, Sheet), set(kept.club.members.values_list("address", flat=True))
    shown = ListPreview(kept.pk, _columns(sheet), [], [], [], sheet.notes)
    for row in roster.read_rows(sheet):
        (shown.unusable if row.problem else shown.known if row.address in members else shown.new).append(row)
    return shown


def choose_columns(kept: MemberList, letters: Mapping[Part, str]) -> None:
    """Read each part from the column with that letter, or from `none`. That column is no longer read as another."""
    sheet, chosen = msgspec.convert(kept.sheet, Sheet), dict[Part, int]()
    for part, letter in letters.items():
        if letter.upper() in _LETTERS[: sheet.width]:
            chosen[part] = _LETTERS.index(letter.upper())
        elif letter.lower() != "none":
            raise Refused(f'The list has no column "{letter}". Give a letter from A to {_LETTERS[sheet.width - 1]}')
    if len(set(chosen.values())) < len(chosen):
        raise Refused("A column can be read as one thing only")
    others = {part: at for part, at in sheet.columns.items() if part not in letters and at not in chosen.values()}
    sheet.columns = others | chosen
    if "email" not in sheet.columns:
        raise Refused("One column must hold the addresses")
    kept.sheet = msgspec.to_builtins(sheet)
    kept.save()


def send(kept: MemberList) -> str:
    rows = list(roster.read_rows(msgspec.convert(kept.sheet, Sheet)))
    said, left_out = _invite(kept.club, kept.sender, rows), [str(row.row) for row in rows if row.problem]
    kept.delete()
    return f"{said} Rows left out: {', '.join(left_out)}." if left_out else said

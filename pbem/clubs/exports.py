"""Write a club's tables as CSV files."""

import csv
import io
from collections.abc import Iterable, Sequence

from games.kit.errors import Refused
from games.kit.pack_io.spreadsheet_damage import escaped
from pbem.accounts.models import Player
from pbem.clubs import presenters
from pbem.clubs.models import Club, ClubMatch, Competition
from pbem.clubs.names import People

OF_CLUB, OF_EVENT = ("ratings", "results", "members"), ("standings", "results")


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Write CSV whose text cannot run as a formula. The byte order mark tells Excel that it is UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([escaped(cell) if isinstance(cell, str) else cell for cell in row] for row in (header, *rows))
    return out.getvalue().encode("utf-8-sig")


def _require_one_of(tables: tuple[str, ...], table: str) -> None:
    if table not in tables:
        raise Refused(f"The tables are {', '.join(tables)}")


def of_club(club: Club, table: str, player: Player | None) -> bytes:
    _require_one_of(OF_CLUB, table)
    if table == "members":
        if not club.has_secretary(player):
            raise Refused("The list of members has their addresses, so only a secretary gets it")
        members = club.members.select_related("player")
        rows = ((each.address, each.player.name if each.since else "", each.rank or "") for each in members)
        return as_csv(["email", "name", "rank"], rows)
    if table == "results":
        return _results(club, club.club_matches.select_related("a", "b", "match", "pairing__event"))
    header = ["game", "name", "rating", "doubt", "games", "time_outs", "usual_reply_seconds"]
    lists = ((each.game, row) for each in presenters.rating_lists(club) for row in each.players)
    return as_csv(
        header, ([game, row.player.label, *(getattr(row, name) for name in header[2:])] for game, row in lists)
    )


def of_event(event: Competition, table: str) -> bytes:
    _require_one_of(OF_EVENT, table)
    if table == "results":
        return _results(
            event.club,
            ClubMatch.objects.filter(pairing__event=event).select_related("a", "b", "match", "pairing__event"),
        )
    figures = ["points", "won", "drawn", "lost", "buchholz", "sonneborn_berger"]
    rows = (
        [
            row.place,
            row.player.label,
            *(getattr(row, name) for name in figures),
            "yes" if row.withdrawn else "no",
            row.byes,
        ]
        for row in presenters.sheet(event).standings
    )
    return as_csv(["place", "name", *figures, "withdrawn", "byes"], rows)


def _results(club: Club, club_matches: Iterable[ClubMatch]) -> bytes:
    rows, people = [], People(club)
    for club_match in club_matches:
        if club_match.ended:
            shown = presenters.game(club_match, people)
            within = [str(club_match.pairing.event), club_match.pairing.round or ""] if club_match.pairing else ["", ""]
            played = [
                club_match.game,
                club_match.scenario,
                shown.a.label,
                shown.b.label,
                club_match.winner,
                club_match.how,
            ]
            rows.append(
                [club_match.pk, club_match.ended.date(), *within, *played, shown.replay or "", shown.record or ""]
            )
    return as_csv(
        ["number", "day", "event", "round", "game", "scenario", "a", "b", "winner", "how", "replay", "record"], rows
    )

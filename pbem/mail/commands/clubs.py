"""Show clubs and events by mail, and take their actions: `club CLUB ACTION ...` and `event NUMBER ACTION ...`."""

from collections.abc import Iterator

from games.kit.errors import Refused
from pbem.action_list import actions_about
from pbem.actions import Subject
from pbem.actions.reading import usage
from pbem.clocks.presenters import local, rough
from pbem.clubs import actions, exports, presenters
from pbem.clubs.member_lists import ListPreview
from pbem.clubs.models import Club, Competition
from pbem.clubs.names import People
from pbem.clubs.roster import ListRow
from pbem.mail.commands.actions import run_action
from pbem.mail.commands.base import Request, command
from pbem.reports.report import Attachment


@command("club", r"(?!(?i:found)(?: |$)).*", usage="club [CLUB [ACTION ...]]", needs="player", own_words=True)
def club_(request: Request) -> None:
    """List your clubs and all that can be done in one, show a club, or act in it."""
    name, verb, rest = _split(request.words)
    if name in ("", "list"):
        _show_clubs(request)
    elif (found := Club.objects.filter(pk=name).first()) is None:
        raise Refused(f'There is no club "{name[:60]}". Write "club" for a list of yours')
    elif not verb:
        _show_club(request, found)
    elif verb == "export":
        _attach(request, found.slug, rest.lower(), exports.of_club(found, rest.lower(), request.player))
    else:
        _act(request, actions.CLUB, found, verb, rest)


@command("event", r"[0-9]{1,9}(?: .*)?", usage="event NUMBER [ACTION ...]", needs="player", own_words=True)
def event_(request: Request) -> None:
    """Show a ladder or a tournament, or act in it. "club" lists the actions."""
    number, verb, rest = _split(request.words)
    event = Competition.objects.filter(pk=int(number)).first() if number.isdecimal() else None
    if event is None:
        raise Refused(f"There is no event {number}")
    if not verb:
        _show_event(request, event)
    elif verb == "export":
        _attach(request, f"event-{event.pk}", rest.lower(), exports.of_event(event, rest.lower()))
    else:
        _act(request, actions.EVENT, event, verb, rest)


def _split(words: str) -> tuple[str, str, str]:
    name, verb, rest = [*words.split(maxsplit=2), "", "", ""][:3]
    return name.lower(), verb.lower().rstrip("."), rest.strip()


def _act(request: Request, about: Subject, subject: Club | Competition, verb: str, words: str) -> None:
    kinds = actions_about(about, "mail")
    if verb not in kinds:
        raise Refused(f'"{verb[:40]}" is not one of {", ".join(kinds)} and export')
    shown = run_action(request, kinds[verb], subject, words).data
    if isinstance(shown, ListPreview):
        _show_list(request, f"club {subject.pk}", shown)


def _show_list(request: Request, club: str, shown: ListPreview) -> None:
    request.tell(
        *shown.notes,
        f'If the list below is right, reply "{club} invite-list {shown.number}". To read other columns, reply with a '
        f'line such as "{club} columns {shown.number} email=B name=A rank=none".',
    )
    columns = (f"{c.letter}, {c.heading or c.example}: {c.read_as or 'not read'}" for c in shown.columns)
    request.show("Columns", columns, "column")
    parts = {"Cannot be used": shown.unusable, "To invite": shown.new, "Members or invited already": shown.known}
    for title, rows in parts.items():
        if rows:
            request.show(title, map(_list_line, rows), "row")


def _list_line(row: ListRow) -> str:
    read = ", ".join(filter(None, [row.name, row.address, f"rank {row.rank}" if row.rank else ""]))
    return ": ".join(filter(None, [str(row.row), read, row.problem]))


def _show_corrections(request: Request, notes: list[presenters.CorrectionNote]) -> None:
    if notes:
        request.show("Corrections", (f"{local(each.at, request.player)}: {each.text}" for each in notes), "change")


def _help(start: str, about: Subject, tables: tuple[str, ...]) -> Iterator[str]:
    for kind in actions_about(about, "mail").values():
        yield f"{start} {usage(kind)}: {kind.help()}"
    yield f"{start} export {'|'.join(tables)}: Send that table as a CSV file."


def _attach(request: Request, owner: str, table: str, content: bytes) -> None:
    request.answer.attachments.append(Attachment(f"{owner}-{table}.csv", "text/csv", content))
    request.tell(f"The {table} are attached.")


def _show_clubs(request: Request) -> None:
    rows = request.player.memberships.select_related("club")
    own = [f"{row.club} ({row.club_id}){'' if row.since else ': you are invited'}" for row in rows]
    request.show("Your clubs", own or ["You are in none."], "club")
    founding = f"club found NAME: {actions.StartClub.help()}"
    request.show("In a club", [founding, *_help("club CLUB", actions.CLUB, exports.OF_CLUB)], "help")
    request.show("In an event", _help("event NUMBER", actions.EVENT, exports.OF_EVENT), "help")


def _show_club(request: Request, club: Club) -> None:
    people = People(club)
    names = (f"{people.label(each.player)}{' (secretary)' * each.secretary}" for each in club.joined)
    request.tell(f"The members of {club} are {', '.join(names)}.")
    events = [
        f"{each.id}: {each.name}. {each.kind}. {each.stage}." for each in map(presenters.summary, club.events.all())
    ]
    request.show("Events", events or ["There are none yet."], "event")
    for each in presenters.rating_lists(club):
        request.show(f"Ratings in {each.title}", map(_rating_line, each.players), "rating")
    if games := [presenters.game(each, people) for each in club.club_matches.filter(pairing=None).order_by("-pk")[:20]]:
        request.show("Played elsewhere", map(_game_line, games), "match")
    _show_corrections(request, presenters.corrections(club, people))


def _rating_line(row: presenters.RatedPlayer) -> str:
    usual = "" if row.usual_reply_seconds is None else f", usual reply {rough(row.usual_reply_seconds)}"
    return f"{row.rating} ±{row.doubt} {row.player.label}: games {row.games}, time-outs {row.time_outs}{usual}"


def _show_event(request: Request, event: Competition) -> None:
    sheet = presenters.sheet(event)
    ends = f" It ends on {local(sheet.round_ends, request.player)}." if sheet.round_ends else ""
    request.tell(f"{event}. {sheet.event.kind}: {sheet.event.playing}. {sheet.event.stage}.{ends}")
    request.tell(*filter(None, [" ".join(sheet.terms.in_words()), sheet.warning]))
    request.show("Standings", (_standing_line(row, sheet.terms.is_ladder) for row in sheet.standings), "place")
    if waiting := [
        f"{each.first.label} and {each.second.label}" for each in sheet.pairings if each.bidding and each.second
    ]:
        request.show("Bidding for sides", waiting, "pairing")
    if lines := [_game_line(game) for pairing in sheet.pairings for game in pairing.games]:
        request.show("The latest matches", lines[-100:], "match")
    _show_corrections(request, sheet.corrections)


def _game_line(game: presenters.ClubGame) -> str:
    code = f" [{game.match}]" if game.match else ""
    players = f"{game.a.label} (a) against {game.b.label} (b)"
    return f"Game {game.number}{code}, {players}: {game.result} {game.replay or ''}".strip()


def _standing_line(row: presenters.StandingsRow, is_ladder: bool) -> str:
    points = "" if is_ladder else f"points {row.points:g}, Buchholz {row.buchholz:g}, "
    games = f"won {row.won}, drawn {row.drawn}, lost {row.lost}" + f", byes {row.byes}" * bool(row.byes)
    return f"{row.place}. {row.player.label}: {points}{games}{' (withdrawn)' * row.withdrawn}"

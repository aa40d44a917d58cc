"""Make a round's pairings, and make them again after a correction. A game that has begun always stands."""

from django.utils import timezone

from pbem.clocks.vacations import away_until
from pbem.clubs import draws, pairings, standings
from pbem.clubs.models import ClubMatch, Competition, Pairing


def pair_round(event: Competition) -> None:
    """Make the current round's pairings. A knockout may have kept some of them from before a correction."""
    taken = set(event.pairings.filter(round=event.round).values_list("board", flat=True))
    _pair(event, {board: pair for board, pair in enumerate(_draw(event)) if pair and board not in taken})


def _pair(event: Competition, boards: dict[int, draws.Pair]) -> None:
    players = {each.player_id: each.player for each in event.entrants.select_related("player")}
    for board, (first, second) in boards.items():
        pairings.pair(event, players[first], players[second] if second else None, board)


def _ids(pairing: Pairing) -> frozenset[int | None]:
    return frozenset((pairing.first_id, pairing.second_id))


def _draw(event: Competition) -> list[draws.Pair] | list[draws.Pair | None]:
    match event.terms.kind:
        case "round-robin":
            return draws.round_robin(_circle(event), event.round)
        case "knockout":
            return _bracket(event, event.round)
        case "swiss":
            return _swiss(event, [each.player_id for each in event.field])
    at_home = [each.player_id for each in event.field if not away_until(each.player)]
    return draws.neighbours(at_home, event.round) if len(at_home) > 1 else []


def _seeds(event: Competition) -> list[int]:
    return [each.player_id for each in event.entrants.all()]


def _circle(event: Competition) -> list[int]:
    """List a round robin's players as its first round had them, so that a corrected seed repeats no pairing."""
    first = list(event.pairings.filter(round=1).order_by("board"))
    ring = [each.first_id for each in first] + [each.second_id for each in reversed(first) if each.second_id]
    return ring or _seeds(event)


def _bracket(event: Competition, round: int) -> list[draws.Pair | None]:
    """List a knockout round's pairs. One is None while a pairing that leads to it is undecided."""
    if round == 1:
        return [*draws.bracket(_seeds(event))]
    entrants = {each.player_id: each for each in event.entrants.all()}
    settled = event.pairings.filter(round=round - 1).exclude(settled=None)
    through = {pairing.board: standings.goes_through(pairing, entrants) for pairing in settled}
    feeders = ((2 * board, 2 * board + 1) for board in range(2 ** (event.rounds - round)))
    return [(through[high], through[low]) if {high, low} <= through.keys() else None for high, low in feeders]


def _swiss(event: Competition, players: list[int]) -> list[draws.Pair]:
    points = {line.entrant.player_id: line.points for line in standings.table(event, before=event.round)}
    return draws.swiss(
        players, points, list(event.pairings.filter(round__lt=event.round).values_list("first", "second"))
    )


def redraw(event: Competition, changed: int) -> list[Pairing]:
    """Pair again what follows from a change in that round, where round 0 is the seeds. Return what has to stand."""
    kind = event.terms.kind
    if kind in ("knockout", "round-robin") and not changed and _is_untouched(event):
        _replace(event, list(event.pairings.all()), _first_round(event))
    if kind == "knockout":
        return _mend_bracket(event)
    if kind in ("swiss", "round-ladder") and changed < event.round:
        _redraw_round(event)
    return []


def _first_round(event: Competition) -> list[draws.Pair]:
    seeds = _seeds(event)
    return draws.bracket(seeds) if event.terms.kind == "knockout" else draws.round_robin(seeds, 1)


def _is_untouched(event: Competition) -> bool:
    has_results = ClubMatch.objects.filter(pairing__event=event).exclude(how="").exists()
    return event.round == 1 and not has_results and not any(map(pairings.has_begun, event.pairings.all()))


def _replace(event: Competition, old: list[Pairing], new: list[draws.Pair]) -> None:
    """Put the new pairs in place of those pairings of the current round. Two who meet anyway keep their match."""
    used = set(event.pairings.filter(round=event.round).values_list("board", flat=True)) - {each.board for each in old}
    boards = dict(zip((board for board in range(len(used) + len(new)) if board not in used), new, strict=False))
    for pairing in old:
        board = next((board for board, pair in boards.items() if frozenset(pair) == _ids(pairing)), None)
        if board is None:
            pairings.cancel(pairing)
            continue
        first, second = boards.pop(board)
        points = {"first_points": pairing.points_of(first), "second_points": pairing.points_of(second or 0)}
        event.pairings.filter(pk=pairing.pk).update(board=board, first=first, second=second, **points)
    _pair(event, boards)


def _go_back(event: Competition, round: int) -> None:
    if round < event.round:
        event.round, event.round_began = round, timezone.now()


def _mend_bracket(event: Competition) -> list[Pairing]:
    """Cancel each pairing that no longer follows, and go back to the first round that is not complete."""
    standing = []
    for round in range(2, event.rounds + 1):
        wanted = _bracket(event, round)
        for pairing in event.pairings.filter(round=round):
            if frozenset(wanted[pairing.board] or ()) == _ids(pairing):
                continue
            if pairings.has_begun(pairing):
                standing.append(pairing)
            else:
                pairings.cancel(pairing)
        is_drawn = event.pairings.filter(round=round).count() == len(wanted)
        if not is_drawn or event.open_pairings().filter(round=round - 1).exists():
            _go_back(event, round - 1)
    return standing


def _can_move(pairing: Pairing, field: list[int]) -> bool:
    if pairing.settled:
        return pairing.second_id is None and pairing.first_id in field
    return not pairings.has_begun(pairing) and not pairing.club_matches.exclude(how="").exists()


def _redraw_round(event: Competition) -> None:
    """Draw the current round of a Swiss or a ladder again, among those whose games have not begun."""
    field, is_swiss = [each.player_id for each in event.field], event.terms.kind == "swiss"
    current = list(event.pairings.filter(round=event.round))
    loose = [each for each in current if _can_move(each, field)]
    if is_swiss and loose == current and event.open_pairings().filter(round=event.round - 1).exists():
        _replace(event, loose, [])
        _go_back(event, event.round - 1)
        event.entrants.filter(left_in__gt=event.round).update(left_in=event.round)
        return
    fixed = {_ids(each) for each in current if each not in loose}
    drawn, busy = frozenset().union(*map(_ids, current)), frozenset().union(*fixed)
    players = [each for each in _seeds(event) if each in (drawn | set(field) if is_swiss else drawn & set(field))]
    if not (free := [each for each in players if each in field and each not in busy]):
        return
    whole = _swiss(event, players) if is_swiss else draws.neighbours(players, event.round)
    new = [pair for pair in whole if frozenset(pair) not in fixed]
    if {player for pair in new for player in pair if player} != set(free):
        new = _swiss(event, free) if is_swiss else draws.neighbours(free, 1)
    _replace(event, loose, new)

"""Sixteen players, a ladder and a Swiss, on a controlled clock. The expected tables come from the script alone."""

from collections import Counter
from datetime import timedelta

import pytest

from games.kit.errors import Refused
from pbem.actions import perform
from pbem.clocks import adjustments as clocks
from pbem.clocks import vacations
from pbem.clocks.actions import SpendVacationAutomatically
from pbem.clocks.presenters import clock_status, reliability
from pbem.clubs import presenters, ratings
from pbem.matches import jobs, referee
from pbem.trust.checker import check
from pbem.trust.exports import read_export
from tests.clubs.founding import SECRETARY, club_match_of, club_of, do, join, open_club_matches, order, running
from tests.matches.playing import play_out, player, send, window

NAMES = [f"p{number:02}" for number in range(16)]
TERMS = {"clock_hours": "48", "clock_grace_hours": "0", "clock_vacation_days": "5", "answer_days": "3"}
STEP = timedelta(hours=6)


class Ledger:
    """What a secretary with a pencil would write down."""

    def __init__(self):
        self.swiss, self.ladder, self.rated = [], list(NAMES), Counter()

    def note(self, club_match, winner, *, rated=True):
        a, b = club_match.a.name, club_match.b.name
        self.rated.update([a, b] * rated)
        if club_match.pairing.round:
            self.swiss += [(x, y, 0.5 if winner is None else float(winner == x)) for x, y in ((a, b), (b, a))]
        elif winner == max(a, b, key=self.ladder.index):
            self.ladder.remove(winner)
            self.ladder.insert(self.ladder.index(a if winner == b else b), winner)

    def points(self, name):
        return sum(score for who, _, score in self.swiss if who == name)

    def buchholz(self, name):
        return sum(self.points(other) for who, other, _ in self.swiss if who == name)

    def berger(self, name):
        return sum(self.points(other) * score for who, other, score in self.swiss if who == name)

    def standings(self):
        def key(name):
            tied = [n for n in NAMES if (self.points(n), self.buchholz(n)) == (self.points(name), self.buchholz(name))]
            direct = sum(score for who, other, score in self.swiss if who == name and other in tied)
            return -self.points(name), -self.buchholz(name), -direct, -self.berger(name), name

        return [(n, self.points(n), self.buchholz(n), self.berger(n)) for n in sorted(NAMES, key=key)]


def side_of(club_match, name):
    return "a" if club_match.a.name == name else "b"


def rival(club_match, name):
    return club_match.b.name if club_match.a.name == name else club_match.a.name


def resign(ledger, club_match, loser, **more):
    send(join(club_match.match), side_of(club_match, loser), "resign")
    ledger.note(club_match, rival(club_match, loser), **more)


def play_the_rest(ledger, swiss, but=()):
    """The higher seed wins, except where the two seeds add up to a multiple of five."""
    for club_match in open_club_matches(swiss):
        strong, weak = sorted([club_match.a.name, club_match.b.name])
        if club_match not in but:
            resign(ledger, club_match, weak if (int(strong[1:]) + int(weak[1:])) % 5 else strong)


def first_round(calendar, ledger, swiss, ladder):
    """A time-out that a day of downtime puts off, and a vacation that prevents another."""
    assert [(p.first.name, p.second.name) for p in swiss.pairings.all()] == list(zip(NAMES, NAMES[8:], strict=False))
    late, away = club_match_of(swiss, "p00"), club_match_of(swiss, "p01")
    play_the_rest(ledger, swiss, but=[late, away])
    for club_match, prompt in ((late, "p08"), (away, "p09")):
        send(join(club_match.match), side_of(club_match, prompt), "pass")
    perform(SpendVacationAutomatically(False), player("p00"), player("p00"), "web")
    vacations.take_vacation(player("p01"), 4)
    with pytest.raises(Refused, match="p01 is on vacation"):
        do(ladder, "p02", "challenge", player="p01")
    calendar.wait(days=1, every=STEP)
    calendar.outage(days=1)
    calendar.wait(hours=18, every=STEP)
    assert not clock_status(late.match.seat(side_of(late, "p00"))).overdue
    calendar.wait(hours=18, every=STEP)
    clocks.claim(late.match.seat(side_of(late, "p08")))
    ledger.note(late, "p08")
    calendar.wait(days=1, every=STEP)
    assert not clock_status(away.match.seat(side_of(away, "p01"))).overdue
    assert open_club_matches(swiss) == [away]
    resign(ledger, away, "p09")


def second_round(calendar, ledger, swiss, ladder):
    """A substitute wins for p02, and p15 forfeits by never joining. On the ladder, p10 ignores a challenge."""
    handed, ignored = club_match_of(swiss, "p02"), club_match_of(swiss, "p15")
    play_the_rest(ledger, swiss, but=[handed, ignored])
    join(handed.match)
    do(swiss, SECRETARY, "substitute", match=handed.match_id, side=side_of(handed, "p02"), player="spare")
    send(handed.match, side_of(handed, "p02"), "pass")
    resign(ledger, handed, rival(handed, "p02"), rated=False)
    do(ladder, "p13", "challenge", player="p10")
    challenge = club_match_of(ladder, "p13")
    for club_match, present in ((ignored, rival(ignored, "p15")), (challenge, "p13")):
        referee.join(club_match.match.seat(side_of(club_match, present)), "here", door="web")
        ledger.note(club_match, present, rated=False)
    calendar.wait(days=2, hours=18, every=STEP)
    assert open_club_matches(swiss) == [ignored]
    calendar.wait(hours=6, every=STEP)


def third_round(calendar, ledger, swiss, ladder):
    """One match is played to its end, and one is ruled a draw. Three challenges are played."""
    whole, drawn = open_club_matches(swiss)[:2]
    play_the_rest(ledger, swiss, but=[whole, drawn])
    ledger.note(whole, whole.a.name if play_out(join(whole.match)).winner == "a" else whole.b.name)
    for challenger, defender, loser in (("p03", "p00", "p00"), ("p07", "p05", "p07"), ("p13", "p08", "p08")):
        do(ladder, challenger, "challenge", player=defender)
        resign(ledger, club_match_of(ladder, challenger), loser)
    join(drawn.match)
    do(swiss, SECRETARY, "adjudicate", match=drawn.match_id, result="draw", reason="Both asked for it")
    ledger.note(drawn, None)


def last_round(calendar, ledger, swiss, ladder):
    """p14 withdraws before joining."""
    left = club_match_of(swiss, "p14")
    do(swiss, "p14", "withdraw")
    ledger.note(left, rival(left, "p14"), rated=False)
    play_the_rest(ledger, swiss)


@pytest.mark.slow
def test_a_season_runs_itself_to_the_standings_that_the_script_implies(calendar):
    club, ledger, began = club_of(*NAMES, "spare"), Ledger(), calendar.now
    swiss = running("swiss", NAMES[::-1], club, **TERMS)
    ladder = running("ladder", NAMES, club, idle_days="14", **TERMS)
    for number, play in enumerate((first_round, second_round, third_round, last_round), start=1):
        swiss.refresh_from_db()
        assert (swiss.round, len(open_club_matches(swiss))) == (number, 8)
        play(calendar, ledger, swiss, ladder)
        jobs.settle()

    swiss.refresh_from_db()
    sheet = presenters.sheet(swiss)
    assert swiss.status == "finished"
    assert [(r.player.name, r.points, r.buchholz, r.sonneborn_berger) for r in sheet.standings] == ledger.standings()
    assert len({(who, other) for who, other, _ in ledger.swiss}) == 64

    calendar.wait(hours=(began + timedelta(days=14, hours=18) - calendar.now) // timedelta(hours=1), every=STEP)
    played = [3, 0, 1, 2, 4, 5, 6, 7, 13, 8, 9, 10, 11, 12, 14, 15]
    assert order(ladder) == ledger.ladder == [NAMES[number] for number in played]
    calendar.wait(hours=12, every=STEP)
    # Fifteen days less the downtime: p02 and p04 fall past p05, and p06 past p07. The vacation spares p01.
    dropped = [3, 0, 1, 5, 2, 4, 7, 6, 13, 8, 9, 10, 11, 12, 14, 15]
    assert order(ladder) == [NAMES[number] for number in dropped]

    (listed,) = presenters.rating_lists(club)
    assert {row.player.name: row.games for row in listed.players} == ledger.rated
    assert [name for name in NAMES if reliability([player(name)])[player(name).pk].time_outs] == ["p00"]
    for club_match in ratings.rated(club):
        assert check(read_export(window(club_match.match, "all").export()), []).summary(0)

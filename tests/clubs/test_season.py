"""Seasons with random results, withdrawals, time-outs and corrections, against tables that are worked out afresh."""

import math
import random
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import timedelta
from itertools import combinations

import pytest

from games.kit.errors import Refused
from pbem.clubs import presenters
from pbem.clubs.models import ClubMatch
from pbem.matches import jobs, referee
from tests.clocks.calendar import Calendar
from tests.clubs.founding import SECRETARY, decide, do, join, open_club_matches, running
from tests.matches.playing import send

NAMES = ["ann", "bob", "cy", "di", "ed", "flo"]
CLOCK = {"clock_hours": "12", "clock_grace_hours": "0", "clock_vacation_days": "0", "answer_days": "1"}
KINDS = ["swiss", "knockout", "ladder", "round-robin", "round-ladder"]


class TickingCalendar(Calendar):
    """No two things happen at the same moment, so a ladder's history can be put in order."""

    @property
    def now(self):
        self._now += timedelta(microseconds=1)
        return self._now

    @now.setter
    def now(self, moment):
        self._now = moment


class Season:
    """Does random things in one event, and keeps its own notes of what should then be true."""

    def __init__(self, calendar, kind, seed):
        self.calendar, self.kind, self.random = calendar, kind, random.Random(f"{kind} {seed}")
        self.names = NAMES[: self.random.randint(4, 6)]
        terms = {"round_days": "3", "rounds": "3"} if kind == "round-ladder" else {}
        sides = "mirrored" if seed % 3 == 2 else "alternate"
        self.event = running(kind, self.names, sides=sides, idle_days="0", **CLOCK, **terms)
        self.winners, self.moves, self.done = {}, [], Counter()

    def secretary(self, action, **fields):
        do(self.event, SECRETARY, action, **fields)

    def any_of(self, rows):
        if not (rows := list(rows)):
            raise Refused("there is none")
        return self.random.choice(rows)

    def games(self):
        return ClubMatch.objects.filter(pairing__event=self.event)

    def play(self):
        game = self.any_of(open_club_matches(self.event))
        side = self.random.choice(["a", "b", "a", "b", ""])
        margin = self.random.randint(1, 3) * {"a": 1, "b": -1, "": 0}[side]
        decide(game, getattr(game, side).name if side else None, margin)
        self.winners[game.pk] = side

    def begin(self):
        join(self.any_of(open_club_matches(self.event)).match)

    def elsewhere(self):
        game = self.any_of(open_club_matches(self.event))
        self.secretary("result", a=game.a.name, b=game.b.name, winner=self.random.choice(["a", "b", "draw"]))

    def decline(self):
        game = self.any_of(open_club_matches(self.event))
        referee.decline(game.match.seat("a"))
        self.winners[game.pk] = "b"

    def time_out(self):
        match = join(self.any_of(open_club_matches(self.event)).match)
        send(match, "a", "pass")
        self.calendar.wait(days=2, every=timedelta(hours=16))

    def challenge(self):
        for _ in range(2 if self.kind == "ladder" else 0):
            low, high = sorted(self.random.sample(list(self.event.field), 2), key=lambda each: -each.place)
            with suppress(Refused):
                do(self.event, low.player.name, "challenge", player=high.player.name)

    def withdraw(self):
        field = list(self.event.field)
        name, at = self.any_of(field if len(field) > 2 else []).player.name, self.calendar.now
        do(self.event, name, "withdraw")
        self.moves.append((at, name, None))

    def reinstate(self):
        name = self.any_of(self.event.entrants.filter(withdrawn=True)).player.name
        self.secretary("reinstate", player=name)
        self.moves = [move for move in self.moves if move[1:] != (name, None)]

    def correct(self):
        game, result = self.any_of(self.games().exclude(how="")), self.random.choice(["a", "b", "draw", "void"])
        self.secretary("correct", number=game.pk, result=result)
        self.winners[game.pk] = result if result in "ab" else ""

    def strike(self):
        self.secretary("strike", number=self.any_of(self.games().exclude(how="")).pk)

    def rank(self):
        entrant, at = self.any_of(self.event.field), self.calendar.now
        place = self.any_of(set(range(1, self.event.field.count() + 1)) - {entrant.place})
        self.secretary("rank", player=entrant.player.name, place=place)
        self.moves.append((at, entrant.player.name, place))

    def step(self):
        weights = {self.play: 5, self.correct: 3, self.strike: 2, self.elsewhere: 2, self.reinstate: 2}
        weights |= dict.fromkeys([self.begin, self.decline, self.time_out, self.withdraw, self.rank], 1)
        self.challenge()
        (deed,) = self.random.choices(list(weights), list(weights.values()))
        with suppress(Refused):
            deed()
            self.done[deed.__name__] += 1
        self.settle()

    def settle(self):
        jobs.sweep(names=["event"])
        self.event.refresh_from_db()


def scores(pairing, kind):
    """Return each player's points, from the pairing's games alone. A walk-over has none, and is taken as it stands."""
    if pairing.second is None:
        return {pairing.first.name: pairing.first_points * (kind in ("swiss", "knockout"))}
    games, names = list(pairing.club_matches.all()), (pairing.first.name, pairing.second.name)
    if not games:
        return dict(zip(names, (pairing.first_points, pairing.second_points), strict=True))
    won, margin = dict.fromkeys(names, 0), dict.fromkeys(names, 0)
    counted = [game for game in games if game.how not in ("", "void") and game.ended <= pairing.settled]
    for game in counted:
        for side, sign in (("a", 1), ("b", -1)):
            won[getattr(game, side).name] += (game.winner == side) if game.winner else 0.5
            margin[getattr(game, side).name] += sign * game.margin
    on_points = len(counted) == len(games) and all(game.margin for game in games)
    first, second = ((won[name], margin[name] * on_points) for name in names)
    return dict(
        zip(names, (0.5 * bool(counted),) * 2 if first == second else (first > second, first < second), strict=True)
    )


def rungs(season, settled):
    order, results = list(season.names), [(each.settled, scores(each, season.kind), 0) for each in settled]
    for _, what, place in sorted([*season.moves, *results], key=lambda move: move[0]):
        if isinstance(what, str):
            order.remove(what)
            if place:
                order.insert(place - 1, what)
        elif len(set(what.values())) == 2 and set(what) <= set(order):
            loser, winner = sorted(what, key=what.get)
            if order.index(winner) > order.index(loser):
                order.remove(winner)
                order.insert(order.index(loser), winner)
    return order


def check_table(season):
    event, kind = season.event, season.kind
    rows, settled = presenters.sheet(event).standings, list(event.pairings.exclude(settled=None))
    met = defaultdict(list)
    for each in filter(lambda each: any(each.values()), (scores(pairing, kind) for pairing in settled)):
        for name, scored in each.items():
            met[name].append((next((other for other in each if other != name), name), scored))
    points = {name: sum(scored for _, scored in met[name]) for name in season.names}
    for row in rows:
        own = met[row.player.name]
        assert row.points == points[row.player.name]
        assert [row.won, row.drawn, row.lost] == [[scored for _, scored in own].count(each) for each in (1, 0.5, 0)]
        if "ladder" not in kind:
            assert row.buchholz == sum(points[other] for other, _ in own)
            assert row.sonneborn_berger == sum(points[other] * scored for other, scored in own)
    if "ladder" in kind:
        assert [row.player.name for row in rows] == rungs(season, settled)
    elif kind != "knockout":
        levels = [(row.points, row.buchholz) for row in rows if not row.withdrawn]
        assert levels == sorted(levels, reverse=True)


def check_pairings(season):
    event = season.event
    pairings = list(event.pairings.exclude(round=0))
    assert max(Counter((each.round, who) for each in pairings for who in each.players).values(), default=1) == 1
    if season.kind == "round-robin":
        met = sorted(tuple(sorted(who.name for who in each.players)) for each in pairings if each.second)
        assert met == (list(combinations(season.names, 2)) if event.status == "finished" else sorted(set(met)))
    for pairing in pairings if season.kind == "knockout" else ():
        if pairing.round > 1 and not pairing.club_matches.exclude(match__steps=0).exists():
            for who in pairing.players:
                (before,) = (each for each in pairings if each.round == pairing.round - 1 and who in each.players)
                assert before.settled
                assert scores(before, "knockout")[who.name] == max(scores(before, "knockout").values())


def check_ratings(season):
    """Follow Weng and Lin's update for two teams, without openskill."""
    games = list(season.games().order_by("ended", "pk"))
    assert all(game.winner == season.winners[game.pk] for game in games if game.how and game.pk in season.winners)
    mu, variance = defaultdict(lambda: 25), defaultdict(lambda: (25 / 3) ** 2, a=(25 / 6) ** 2, b=(25 / 6) ** 2)
    for game in (game for game in games if game.how in ("played", "elsewhere")):
        teams = {side: (getattr(game, side).name, side) for side in "ab"}
        for each in (*teams["a"], *teams["b"]):
            variance[each] += (25 / 300) ** 2
        spread = {side: sum(variance[each] for each in team) for side, team in teams.items()}
        c = math.sqrt(sum(spread.values()) + 2 * (25 / 6) ** 2)
        strength = {side: math.exp(sum(mu[each] for each in team) / c) for side, team in teams.items()}
        for side, team in teams.items():
            chance = strength[side] / sum(strength.values())
            for each in team:
                mu[each] += variance[each] / c * (((game.winner == side) if game.winner else 0.5) - chance)
                variance[each] *= 1 - variance[each] / c**3 * math.sqrt(spread[side]) * chance * (1 - chance)
    shown = {
        r.player.name: (r.rating, r.doubt) for each in presenters.rating_lists(season.event.club) for r in each.players
    }
    assert shown == {
        name: (round(1500 + 40 * (mu[name] - 25)), round(40 * math.sqrt(variance[name])))
        for name in set(mu) - {"a", "b"}
    }


def check(season):
    check_table(season)
    check_pairings(season)
    check_ratings(season)


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        ("swiss", 0),
        ("knockout", 0),
        *(pytest.param(kind, 1 + n % 2, marks=pytest.mark.slow) for n, kind in enumerate(KINDS)),
    ],
)
def test_tables_and_ratings_always_follow_from_the_final_results(db, monkeypatch, kind, seed):
    season = Season(TickingCalendar(monkeypatch), kind, seed)
    for _ in range(25 if seed else 10):
        season.step()
        check(season)
    assert season.done
    for _ in range(20):
        if kind == "ladder" or season.event.status == "finished":
            break
        season.calendar.wait(days=2, every=timedelta(days=2))
        season.settle()
    assert kind == "ladder" or season.event.status == "finished"
    check(season)

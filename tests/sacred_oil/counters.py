"""Counters that many tests use, and short ways to read a trial."""

from games.sacred_oil.geography import MP
from games.sacred_oil.position import Position
from games.sacred_oil.rules.land.combat import Fought

TANKS = "SU armor division 16B12"
RIFLES = "SU mechanized division 13B15"
REGIMENT = "SU mechanized regiment 2D3"
BRIGADE = "US mechanized brigade 3D3"
HEAVY = "US armor brigade 8C8"
BATTALION = "US marine battalion 4D5"
FIGHTER = "US fighter 6-2-4"
MIG = "SU fighter 6-2-4"


def column(a, first, last):
    """A chain of hexes down one column, as `hexsides` takes it."""
    return " ".join(f"{a:02}{b:02}" for b in range(first, last + 1))


def duel(attacker=TANKS, defender=BRIGADE, at="0505", theirs=None, ours=None, **position):
    """TD in 0505, next to Bde in 0506."""
    return (
        Position(**position)
        .unit("TD", attacker, at, **{"category": "I"} | (ours or {}))
        .unit("Bde", defender, "0506", **(theirs or {}))
    )


def spent(trial, name):
    return trial.state.efforts[name].spent / MP


def odds(trial, number=-1):
    return trial.events(Fought)[number].odds


def at(trial, name):
    return trial.state.units[name].at


def losses(trial, name):
    return trial.state.units[name].losses


def end_turn(trial):
    """Both sides finish, from the Soviet action phase."""
    return trial.send("a", "done").send("b", "done")

"""A position for the air and sea tests. On the blank map these hexes are the centres of megahexes in a row."""

from games.sacred_oil.position import Position
from games.sacred_oil.rules.air.flak import FlakFired
from games.sacred_oil.rules.air.strikes import Struck
from games.sacred_oil.state import Area

HOME, TARGET, BEYOND = "0428", "1329", "2229"
"""The Soviet airfield, the megahex next to it, and the US airfield in the one after."""
BOMBER = "SU bomber 0-4-2"
MISS, QUIET = 20, 1
"""A die with which flak misses, and one with which a strike or a fighter does nothing."""


def airfields(size=(44, 34), **position):
    sheet = {"sources": {HOME: "a", BEYOND: "b"}, "control": {HOME: "a"}} | position
    return Position(size=size, **sheet).base("Red", "SU", HOME, repair=1).base("Blue", "US", BEYOND, repair=1)


def raid(target="US headquarters brigade", bomber=BOMBER, state=None, **position):
    """Su at the Soviet airfield, and one US unit, Tgt, in the next megahex."""
    return airfields(**position).squadron("Su", bomber, HOME).unit("Tgt", target, TARGET, **state or {})


def held_by(side, zone=TARGET):
    return {zone: Area(side, side)}


def shots(trial):
    return [(each.rating, each.modifier) for each in trial.events(FlakFired)]


def struck(trial, number=-1):
    return trial.events(Struck)[number]


def steps(trial, name):
    """Destroyed and damaged."""
    squadron = trial.state.squadrons[name]
    return squadron.lost, squadron.damaged

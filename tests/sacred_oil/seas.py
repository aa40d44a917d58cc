"""A gulf for the sea tests, and some fleets to put in it."""

from games.sacred_oil.position import Position
from games.sacred_oil.rules.sea.ships import NavalAttack

PORT, OFFING, FAR_PORT, BEACH = "0428", "1329", "3130", "1333"
"""Two US ports three megahexes apart, the megahex next to the first, and a beach in that."""
MARINES = "US marine brigade 6D6"
TF = {"task_force": "TF-1"}


def gulf(hexes=None, **sheet):
    coasts = dict.fromkeys((PORT, FAR_PORT, BEACH, "2229"), "plain coast") | {
        "1334": "plain",
        "3131": "plain",
        "0427": "plain",
    }
    sheet = {"sources": {PORT: "b", "2229": "a"}, "control": {"2229": "a"}} | sheet
    position = Position(coasts | (hexes or {}), terrain="sea", size=(40, 34), **sheet).base("Red", "SU", "2229")
    return position.base("Jubail", "US", PORT, port="naval-base").base(
        "Bushehr", "IR", FAR_PORT, airfield=False, port="port"
    )


def task_force(position=None, where=OFFING):
    position = (position or gulf()).ship(
        "CV", "US CVN", where, air_capacity=6, toughness=4, flak="C", missile_defence="C", **TF
    )
    position.ship("CG", "US CG", where, missile=6, gun=3, asw=2, flak="A", missile_defence="A", **TF)
    return position.ship("FF", "US FFG", where, missile=2, gun=1, asw=4, flak="B", missile_defence="B", **TF)


def attacks(trial):
    return [(each.target, each.value) for each in trial.events(NavalAttack)]


def fleet(trial, name):
    return trial.state.fleets[name]


def duel(ours, theirs, enemy="SU DDG", **start):
    position = gulf().ship("Us", ours.pop("counter", "US DDG"), OFFING, **ours).ship("Them", enemy, "1330", **theirs)
    return position.start("b", **start).send("a", "standing evasion never")


def convoy(capacity=6, position=None, dice=(), **fields):
    position = (position or gulf()).ship("MPS", "US TAK", PORT, supply=capacity).ship("FF", "US FFG", FAR_PORT)
    trial = position.start(stage="weather", dice=dice, **fields).send("a", "pass")
    return trial.send("b", "convoy TF-2 from Jubail to Bushehr with MPS FF")

"""Explains the figures and badges on the counters: all of them in the key, and each counter's own on its card."""

from games.kit.words import counted
from games.sacred_oil.counters import Counter
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.losses import casualty_marker
from games.sacred_oil.rules.land.odds import cadre
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.state import Ship, Squadron, State, Unit

COUNTER_KEY = {
    "13B15": "A combat unit: attack 13, flak rating B, defence 15. Flak runs from A+, the best, to D; a dash is none.",
    "5-3": "Artillery: it adds 5 to an attack within two hexes, or 3 to a defence within one.",
    "A/3": "Anti-aircraft missiles: flak rating A, with a range of 3 hexes.",
    "(1)": "A support unit. It cannot attack, and defends with 1 when alone. With no figure, it has no defence.",
    "TD, MRD, HQ, FSH": "In a name: tank division, motor rifle division, headquarters, Front Supply Head.",
    "XX, X, III, II": "Division, brigade, regiment, battalion.",
    "-1, -2, -3": "Steps lost. A ground unit's enemy adds this to his modifiers; outside NATO, two losses show as -3.",
    "R": "Road Mode: fast on roads, but it cannot attack and is easy to hit.",
    "H": "Hedgehog Mode: dug in. It cannot move, attack or retreat.",
    "6-5-4": "On a fighter: air attack 6, strike 5, evasion 4.",
    "B-7-4": "A bomber: strike 7, evasion 4. N is naval, R reconnaissance, ECM jamming and AEW early warning.",
    "T-3-0": "A transport: it carries 3 points, and has evasion 0.",
    "50-3-2": "A helicopter: 50 movement points, strike 3 (or, unarmed, a load of 3), evasion 2.",
    "6-3-5": "On a ship: missiles 6, guns 3, anti-submarine weapons (ASW) 5.",
    "I5130": "A hex: the letter of its map sheet, and then its number.",
    "Pale counter": "It has finished moving, or has flown its mission.",
}
LABEL_KEY = {
    "enter": "It can come on to the map here.",
    "by road": "It can come on here only in Road Mode.",
    "standard": "The usual assault: 4 movement points, at full strength.",
    "column": "A quick assault: 2 movement points, at half strength.",
    "single-echelon": "An all-out assault: 6 movement points and half as strong again, but failure costs a step more.",
    "march": "A surprise assault on one hex: 4 movement points, with the defender's support halved.",
    "bridge": "The bridge here can be blown up, bombed or repaired.",
    "air": "Fighters can contest the sky over this megahex.",
    "strike": "It can bomb the units or the base here.",
    "sead": "It can attack the air defences here.",
    "weasel": "It can hold down the flak in this megahex.",
    "recon": "It can spot the stack here from the air.",
    "interdict": "It can slow enemy movement here.",
    "mine": "It can lay mines here.",
    "naval": "Aircraft can attack, or watch for, ships here.",
    "asw": "Aircraft can watch for submarines here.",
    "supply": "It can fly supplies here.",
    "drop": "It can drop troops here by parachute.",
    "airlift": "It can be flown here, with its equipment.",
    "personnel": "Its men can be flown to their equipment here.",
    "ferry": "It can move to this base.",
    "land": "It can land here.",
    "raid": "Special forces can raid this hex by helicopter.",
    "last raid": "They can raid this hex, but none of them would survive.",
    "dock": "It can dock in this port.",
    "active": "It can intercept this fleet with radar and sonar on, which gives it away too.",
    "gas": "Chemical weapons can strike here.",
    "nuke": "A nuclear weapon can strike here.",
    **{work: f"The {work} here can be repaired." for work in ("airfield", "port", "battery")},
    "operational": "The captured airfield here can be put to use.",
    **{store: f"The unit here can take on {store}." for store in ("ammunition", "fuel")},
    "flak": "The unit here can take on anti-aircraft ammunition.",
}

_MODES = {
    "road": "R, Road Mode: fast on roads, but it cannot attack and has no zone of control",
    "hedgehog": "H, Hedgehog Mode: dug in, so it cannot move, attack or retreat, and has no zone of control",
}
_USES = {
    "headquarters": "passes supply on to the units near it",
    "supply-head": "passes supply on from the map's edge; railroad regiments move it",
    "railroad": "moves a Front Supply Head",
    "engineer": "adds 1 to the modifiers of the combat unit that it stands with",
    "electronic-warfare": "may jam the enemy in a combat in or beside its hex",
    "missile": "delivers chemical or nuclear warheads, under those options",
    "militia": "holds ground until it is beaten once",
    "division-base": "passes supply on to its division's components",
    "brigade-base": "passes supply on to its brigade's components",
}
_ROLES = {
    "bomber": "B, a bomber, which cannot fight other aircraft",
    "naval": "N, a naval bomber, which strikes ships and lays mines",
    "recon": "R, reconnaissance, which spots enemy stacks",
    "transport": "T, a transport, which carries troops or supply",
    "ecm": "ECM, a jammer, which protects the mission that it joins",
    "aew": "AEW, early warning, which helps the fighters in its area",
}
_CODES = {
    "Li": "grounded in bad weather",
    "Rn": "long range: twice the usual radius",
    "St": "attacks ships with missiles, from outside their flak",
    "W": "a Wild Weasel, which holds down flak",
    "Sh": "stealthy: hard to intercept and to hit",
    "Sl": "slow",
    "Ml": "lays mines",
    "Ms": "sweeps mines",
    "De": "helps to detect enemy ships in its megahex",
    "landing": "lands marines on a beach",
    "helipad": "takes helicopters",
    "supply-helipad": "handles supply by helicopter",
}


def printed_details(counter: Counter) -> dict[str, str]:
    """Explain what is printed on a ground counter."""
    row, details = counter.row, {"Size": f"{counter.mark}, a {counter.size}"}
    if counter.combat:
        details |= {"Attack": f"{row.attack}{' (0 against larger units)' * counter.small}"}
        details |= {"Defence": f"{row.defence}{' (1 against larger units)' * counter.small}"}
    elif counter.kind == "artillery":
        details |= {"Barrage in attack": f"{row.attack}, within two hexes", "In defence": f"{row.defence}, within one"}
    if row.flak:
        details["Flak"] = f"{row.flak}, on a scale from A+, the best, to D"
    if row.range:
        details["Flak range"] = f"{row.range} hexes"
    if not counter.combat:
        details["Defence when alone"] = str(row.contingency or "none")
    if counter.kind in _USES:
        details["Use"] = _USES[counter.kind]
    if row.category:
        march = ", so it can assault from the march" * (row.category == "I" and counter.division)
        details["Category"] = f"{row.category}{march}"
    return details


def unit_details(view: State, unit: Unit) -> dict[str, str]:
    """Explain a ground unit's counter. An enemy's losses are those last seen."""
    counter, own = view.counter(unit), unit.side == view.viewer
    details = {"Nation": view.pack.nations[counter.nation].name, **printed_details(counter)}
    details["Cadre"] = f"{cadre(view, unit)}, its troop quality, added to its combat modifiers"
    details["Steps"] = f"{counter.steps - unit.losses} of {counter.steps}{'' if own else ', as far as is known'}"
    if unit.losses:
        marker = casualty_marker(view, unit)
        details["Losses"] = f"-{marker}, {counted(unit.losses, 'step')} lost: the enemy adds {marker} to his modifiers"
    if unit.mode in _MODES:
        details["Mode"] = _MODES[unit.mode]
    if own and counter.kind == "artillery":
        details["Rounds"] = f"{stores.ammo_left(view, unit)} of {stores.SHELLS}, one for each combat"
    return details


def squadron_details(view: State, squadron: Squadron) -> dict[str, str]:
    row = view.aircraft(squadron)
    details = {"Role": _ROLES[row.role]} if row.role in _ROLES else {}
    if row.role == "helicopter":
        details["Movement"] = f"{row.movement} points, there and back"
    if row.role == "fighter":
        details["Air attack"] = str(air.value_of(view, squadron, "attack"))
    if row.strike or not row.capacity:
        details["Strike"] = f"{air.value_of(view, squadron, 'strike')}, against the ground and ships"
    if row.capacity:
        details["Load"] = f"{air.value_of(view, squadron, 'capacity')}, in battalions or supply points"
    details["Evasion"] = f"{row.evasion}, against fighters and flak"
    details["Pilot"] = f"{row.pilot:+} in air combat"
    if out := squadron.lost + squadron.damaged:
        details["Losses"] = f"-{out}, {squadron.lost} destroyed and {squadron.damaged} damaged of {row.steps} steps"
    return details | {code: _CODES[code] for code in row.codes}


def ship_details(view: State, ship: Ship) -> dict[str, str]:
    row = view.vessel(ship)
    weapons = {"Missiles": "missile", "Guns": "gun", "Anti-submarine (ASW)": "asw"}
    details = {label: str(naval.value_of(view, ship, what)) for label, what in weapons.items()}
    details |= {"Flak": row.flak or "none", "Missile defence": row.missile_defence or "none"}
    details["Toughness"] = f"{row.toughness}, taken from each roll against it"
    if row.troop or row.supply:
        troop, supply = (naval.value_of(view, ship, hold) for hold in ("troop", "supply"))
        details["Lift"] = f"{troop} troop and {supply} supply points"
    if ship.damaged:
        details["Losses"] = "-1, damaged: its values are reduced, and another hit sinks it"
    return details | {code: _CODES[code] for code in row.codes}

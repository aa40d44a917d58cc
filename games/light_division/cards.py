"""Explains the counters in words: the key to all of them, and each one's card."""

from games.light_division.rules.movement import allowance
from games.light_division.schema import COMPANIES, Counter
from games.light_division.state import State, Unit

COUNTER_KEY = {
    "8-2-3": "A ground or helicopter unit: combat value, anti-tank value and movement allowance.",
    "(2)-1-(4)": (
        "A combat value in brackets is armour, multiplied when it attacks. An allowance in brackets is motorized: it "
        "needs a road or trail in rough, mountain and marsh."
    ),
    "4-4 on an aircraft": "Its air superiority value, and the support that it adds to an attack.",
    "2-3 on a ship": "What it adds to a defence, and what it adds to an attack.",
    "I, II, III": "Company, battalion (three companies) and regiment (nine). A hex holds nine companies.",
    "Pale, with movement 0": (
        "Fatigued: it has acted or fought, and cannot be activated again in this cycle. "
        "Its other two figures may be lower too."
    ),
    "MIL, SF": "In place of a symbol: militia, and special forces or Rangers.",
    "CUT": "Cut off from supply: it attacks at half strength, and gives no fire support.",
    "ISO": "Isolated, after two turns without supply: it attacks with 1, defends at half strength and moves 1.",
}
LABEL_KEY = {
    "drop": "It can land here by parachute.",
    "land": "Marines can land on this empty beach.",
    "lift": "Helicopters can carry it here.",
    "fly": "It can fly here.",
    "on foot": "It can get here only by leaving its vehicles for good.",
    "collect": "It can go here, and pick up its helicopters on the way.",
    "strike": "It can strike the vehicles on the road here.",
}
BADGES = {"supplied": "", "cut off": "CUT", "isolated": "ISO"}
_MISSIONS = {"superiority": "Air superiority", "ground-support": "Ground support", "none": "None"}


def details_of(view: State, name: str) -> dict[str, str]:
    """Return each of a counter's values and states, with what it means."""
    counter, unit = view.counter(name), view.units[name]
    if counter.arm == "air":
        details = {
            "Air superiority": f"{counter.superiority}, in the air battle",
            "Support": f"{counter.support}, added to a concentrated attack",
            "Mission": _MISSIONS[unit.mission],
        }
    elif counter.arm == "naval":
        weight = counter.kind.removesuffix("-naval")
        kinds = "concentrated" if weight == "heavy" else "prepared or concentrated"
        details = {
            "Combat": f"{counter.combat}, added to a defence",
            "Support": f"{counter.support}, added to a {kinds} attack",
            "Range": f"South of the {weight} naval range line",
        }
    else:
        details = _printed_values(view, counter, unit) | _abilities(counter)
    if unit.fatigued:
        details["Fatigued"] = f"Cannot act or give support until the {'turn' if counter.arm == 'air' else 'cycle'} ends"
    if badge := BADGES[unit.supply]:
        details[badge] = COUNTER_KEY[badge]
    return details


def _printed_values(view: State, counter: Counter, unit: Unit) -> dict[str, str]:
    combat, anti_tank = str(counter.combat), counter.anti_tank
    if unit.fatigued:
        combat, anti_tank = str(counter.fatigued_combat), counter.fatigued_anti_tank
    elif counter.variable and not unit.dismounted:
        combat += ", multiplied when it attacks"
    return {
        "Combat": combat,
        "Anti-tank": f"{anti_tank}, against attacking armour",
        "Movement": _movement(view, counter, unit),
    }


def _movement(view: State, counter: Counter, unit: Unit) -> str:
    points = allowance(view, counter.name)
    if unit.fatigued:
        return f"0 while fatigued; {allowance(view.supposing([counter.name], fatigued=False), counter.name)} when fresh"
    why = " (just landed)" if unit.just_landed else " (isolated)" if unit.supply == "isolated" else ""
    if counter.arm == "helicopter":
        return f"{points}{why}, over any terrain"
    way = "motorized" if view.is_motorized(counter.name) else "dismounted" if unit.dismounted else "on foot"
    return f"{points}{why}, {way}; {3 * points} if it does not attack"


def _abilities(counter: Counter) -> dict[str, str]:
    details = {}
    if counter.support:
        details["Support"] = f"{counter.support}, added to a friend's attack"
    if counter.range:
        details["Range"] = f"{counter.range} hexes"
    if counter.airmobile:
        details["Airmobile"] = f"Lifts {counter.airmobile} in one action"
    if counter.size:
        room = f"{COMPANIES[counter.size]} of a hex's 9 places" if counter.companies else "takes no room in a hex"
        details["Size"] = f"{counter.size.capitalize()}: {room}"
    if counter.formation:
        details["Formation"] = counter.formation + (f", counting as {counter.serves}" if counter.serves else "")
    return details

"""Explains a counter's figures and badges, in general for the key and for one unit on its card."""

from games.fifth_corps.state import State, Unit, halves

COUNTER_KEY = {
    "8-12": "Attack strength, then defence strength.",
    "3(5)3": "Artillery or helicopters: attack strength, range in hexes, defence strength.",
    "Yellow badge": "Friction Points (FP), gained by acting and fighting. A unit with too many is destroyed.",
    "Pale and hatched": "Flipped: it has acted in this turn. It can go again, but more slowly.",
    "I, II, III, X": "Company, battalion, regiment, brigade. Bigger units can bear more FP.",
    "117/39G": "The unit's name, and then its formation.",
    "Colour": "Red is Soviet, green US, and grey West German.",
}
LABEL_KEY = {
    "entry": "It can come on to the map here.",
    "column": "It can come on here, behind a division's column.",
    "exit": "It can leave the map here, for victory points.",
    "bridge": "It can blow up the bridge to this hex, on 5 rolls in 6.",
    "remote": "The bridge to this hex can be blown up from afar, on 1 roll in 6.",
    "fire": "It can shell the enemy artillery here.",
    "drop": "It can land here by parachute.",
    "fly": "It can be flown in to this airhead.",
    "lift": "A helicopter can carry it here.",
    "nuke": "A nuclear weapon can strike here.",
    "mine": "It can set off its nuclear mine (ADM) here.",
    "1 FP": "The Friction Points that you take if you retreat to this hex, or that aircraft would inflict here.",
}
CARRIERS = {
    "air": "Aircraft",
    "any": "Any unit",
    "scud": "Non-divisional artillery",
    "frog": "A DAG",
    "cannon": "Numbered divisional artillery",
    "lance": "Artillery with Lance",
    "heavy-cannon": "Heavy cannon",
    "light-cannon": "Light cannon",
}
"""Names, for players, each kind of unit that can deliver a nuclear weapon."""


def explain(view: State, unit: Unit) -> dict[str, str]:
    """Return the lines of a unit's card."""
    helping = " when it fires in support" * unit.is_support
    details = {"Attack": f"{unit.attack}{helping}"}
    if unit.is_support:
        details["Range"] = f"{unit.range} hexes"
    details |= {
        "Defence": f"{unit.defence}{helping}",
        "Mobile strength": f"{unit.mobile}, used by both sides in a mobile attack",
        "Friction Points (FP)": _friction(unit),
        "Flipped": "Yes: it has acted in this turn, and pays extra to go again" if unit.flipped else "No",
        "Size": unit.size.capitalize(),
        "Target": _target(unit),
        "Zone of control": "Enemies must stop next to it" if unit.exerts_zone else "None",
        "Command": f"Division {unit.division}" if unit.division else "Non-divisional",
        "If destroyed": _worth(unit),
    }
    if unit.warheads and view.nuclear_war():
        details["Nuclear delivery"] = "; ".join(CARRIERS.get(kind, kind) for kind in unit.warheads)
    return details


def _friction(unit: Unit) -> str:
    if unit.exhausted:
        return f"{unit.fp}, its limit: it cannot move, attack or give support, and 1 more destroys it"
    return f"{unit.fp}. At {unit.maximum} it can only defend, and at {unit.maximum + 1} it is destroyed"


def _target(unit: Unit) -> str:
    if unit.kind in ("helicopter", "static"):
        return f"{'Soft' if unit.soft else 'Hard'}, and never retreats"
    return "Soft: it takes 2 FP before it can retreat" if unit.soft else "Hard: it takes 1 FP before it can retreat"


def _worth(unit: Unit) -> str:
    if not unit.worth:
        return "No victory points"
    return f"The Pact {'gains' if unit.worth > 0 else 'loses'} {halves(abs(unit.worth))} VP"

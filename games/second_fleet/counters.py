"""Explains the counters (2.3, 10.2): in a key, on each unit's card, and in a report's unit lists."""

from collections.abc import Iterator

from games.kit.words import listed
from games.second_fleet.rules.combat.weapons import has_cruise_missile
from games.second_fleet.rules.damage import defense_of, steps_of
from games.second_fleet.rules.logistics import STORES, boxes_left, capacity
from games.second_fleet.rules.victory import loss_points
from games.second_fleet.state import Contact, State, Unit, half_up

KINDS = {
    "CV": ("carrier", "aircraft carrier"),
    "BB": ("battleship", "battleship"),
    "CG": ("cruiser", "missile cruiser"),
    "CL": ("cruiser", "light cruiser"),
    "DD": ("destroyer", "destroyer"),
    "FF": ("frigate", "frigate"),
    "PC": ("corvette", "patrol squadron"),
    "AA": ("amphibious", "assault ship"),
    "CR": ("merchant", "cargo ship"),
    "CS": ("auxiliary", "combat support ship"),
    "AM": ("auxiliary", "ammunition ship"),
    "TK": ("auxiliary", "tanker"),
    "ST": ("auxiliary", "submarine tender"),
    "SN": ("submarine", "nuclear submarine"),
    "SS": ("submarine", "diesel submarine"),
    "SB": ("submarine", "ballistic missile submarine"),
    "INT": ("fighter", "interceptor"),
    "ATK": ("bomber", "attack aircraft"),
    "RCN": ("patrol", "reconnaissance aircraft"),
    "AEW": ("aew", "early warning aircraft"),
    "EW": ("electronic-warfare", "jamming aircraft"),
}
COLOURS = {"UK": "#7fa8c9", "NO": "#8fbf9f", "NE": "#e3a95c", "CA": "#c9b3d9", "WG": "#a9adb3"}
_BADGES = {
    "S": ("Strategic detection (S)", "It can be attacked until the Night turn ends"),
    "L": ("Local detection (L)", "It can be attacked until it ends a turn out of contact"),
    "CAP": ("Combat air patrol (CAP)", "It can attack enemy flights within four hexes"),
}
COUNTER_KEY = {
    "4-3": "A ship's or submarine's Defense and Movement. A combat result of half its Defense damages it.",
    "9-28": "An aircraft's Anti-Air, and its Movement in hexes, which must cover the way home too.",
    **{badge: f"{name.partition(' (')[0]}. {meaning}." for badge, (name, meaning) in _BADGES.items()},
    "No S or L": "A ship or submarine that is not detected, and cannot be attacked.",
    "Pale": "Damaged: slower and weaker, and the next hit destroys it.",
    "-2": "Under double-blind, an enemy that was last seen here, that many turns ago.",
    "TF1, TG1": "On a card or in a unit list, its Task Force or Task Group, which moves and fights as one.",
    "Colour": "The Soviets are red. Each NATO nation has a colour of its own.",
    "SSM 10 at 5": "In a unit list, missiles that attack with 10 points at up to 5 hexes.",
    "ASW, AA": "Anti-submarine weapons, and anti-air weapons.",
}
LABEL_KEY = {
    "fast": "It gets here only at full speed, which is noisy: it will be detected.",
    "mines": "The way here leads through mines.",
    "lost": "It would leave play here, and score nothing.",
    "full": "Landing here would leave no room for aircraft that are away on missions.",
    "extended": "It can attack here only at extended range.",
    "+1": "The same attack, with this added to the die by aircraft on tactical coordination.",
    "intensive": "A heavier attack, which uses more ammunition.",
    "maximum": "The heaviest attack, which uses the most ammunition.",
    "nuclear": "An attack with nuclear warheads.",
    "land": "Marines can go ashore here, or aircraft can land.",
    "drop": "Paratroops can land here.",
    "ssm": "It can attack this hex with missiles.",
    "bombing": "It can bomb this hex.",
    "asw": "It can attack a submarine here.",
}
_SPECIALS = {"air": "Bombing", "submarine": "Torpedo", "surface": "Close combat"}
_SHORT = {"Close anti-air": "close AA", "Area anti-air": "area AA", "Boxes": "boxes:"}
_MEANINGS = {
    "ASW": "finds and attacks submarines",
    "Anti-air": "the first number; its strength against aircraft",
    "Close anti-air": "guards itself, and the ship above it, against missiles and bombs",
    "Area anti-air": "guards its whole hex against missiles and bombs",
    "Assault": "the marines aboard",
    "Bombing": "against ships or a base in the hex that it is over",
    "Torpedo": "against ships in the next hex",
    "Close combat": "against ships in the next hex, which fire back",
    "Cruise missile": "one shot in the game, at a base",
}
_TRAITS = {
    "noisy": ("Noisy", "Easier to find from the air and by SOSUS"),
    "all-weather": ("All-weather", "Leaves a carrier in darkness or a squall, and bombs at full strength in the dark"),
    "special-ssm": ("Few missiles", "One SSM attack in the game or, with logistics, its carrier's stock"),
    "no-sonar": ("No sonar", "Cannot search for submarines"),
    "helicopter": ("Helicopter", "Helps a patrol less than an E2 does at four hexes"),
    "long-range-missiles": ("Long-range missiles", "On patrol, adds 2 to its hex's defense against missiles"),
}


def _old_contact(view: State, unit: Unit) -> Contact | None:
    return None if view.hex_of(unit) else view.contacts.get(unit.name)


def badge_of(view: State, unit: Unit) -> str:
    if contact := _old_contact(view, unit):
        return f"-{view.turn - contact.turn}"
    return "CAP" if unit.duty == "cap" else unit.detected[:1].upper()


def _values(view: State, unit: Unit) -> dict[str, str]:
    """Return the values that a unit has and that this match uses, beginning with the two on its counter."""
    face, air = view.face(unit), unit.arm == "air"
    values = {
        "Anti-air" if air else "Defense": str(face.anti_air if air else face.defense),
        "Movement": face.movement,
        "SSM": face.ssm and "single-shot" not in unit.spent and f"{face.ssm} at {face.ssm_range}",
        "ASW": face.asw,
        "Close anti-air": not air and face.anti_air,
        "Area anti-air": face.area,
        "Assault" if unit.type == "AA" else _SPECIALS[unit.arm]: face.special,
        "Cruise missile": not air and has_cruise_missile(view, unit) and "1",
        "VP if lost": abs(loss_points(view, unit)),
    }
    if "close-combat" not in view.options:
        values.pop("Close combat", None)
    if "logistics" in view.options and unit.hex:
        stores = (store for store in STORES if capacity(view, unit, store))
        values["Boxes"] = ", ".join(f"{store.upper()} {boxes_left(view, unit, store)}" for store in stores)
    return {name: str(value) for name, value in values.items() if value}


def armament_of(view: State, unit: Unit) -> str:
    """List, for a report, the values that the counter does not show."""
    hidden = (pair for pair in _values(view, unit).items() if pair[0] not in ("Defense", "Anti-air", "Movement"))
    return ", ".join(f"{_SHORT.get(name, name)} {value}" for name, value in hidden)


def _meanings(view: State, unit: Unit) -> dict[str, str]:
    face, defense = view.face(unit), defense_of(view, unit)
    hurt = f"{half_up(defense)} damages it, and {defense}" if steps_of(view, unit) > 1 else half_up(defense)
    reach = "the next hex" if face.ssm_range == 1 else f"{face.ssm_range} hexes"
    weakened = f"it counts as {defense} for now, and " if defense < face.defense else ""
    return _MEANINGS | {
        "Defense": f"the first number; {weakened}a combat result of {hurt} sinks it",
        "Movement": f"the second number; hexes {'out and back together' if unit.arm == 'air' else 'in a turn'}",
        "SSM": f"missiles of {face.ssm} points that reach {reach}",
    }


def _looks(view: State, unit: Unit) -> Iterator[tuple[str, str]]:
    """Yield what a counter's badge, paleness and group mean."""
    badge = badge_of(view, unit)
    if contact := _old_contact(view, unit):
        yield f"Old contact ({badge})", f"Last seen here on turn {contact.turn}. It may have moved."
    elif badge:
        yield _BADGES[badge]
    elif unit.arm != "air" and unit.status == "play":
        yield "Not detected", "It cannot be attacked"
    if unit.damaged:
        yield "Damaged (pale)", "These are its reduced values, and the next hit destroys it"
    if unit.group:
        name = view.group_name(unit.side, unit.group)
        yield (
            name,
            f"{'A Task Force, with +2' if name[1] == 'F' else 'A Task Group, with no penalty'} to its Defense rolls",
        )


def _stores(view: State, unit: Unit) -> Iterator[tuple[str, str]]:
    """Yield what the logistics roster says of a unit besides its boxes (20.2, 21.1)."""
    roster = view.pack.roster(unit.counter)
    if roster.harpoon_attack:
        yield "Harpoon", f"A second SSM, {roster.harpoon_attack} at {roster.harpoon_range} when undamaged"
    if roster.port_only and unit.arm == "surface":
        yield "Reloading", "Its SSM boxes are refilled only in port"
    if "nuclear" in view.options and (roster.nuclear or view.has_trait(unit, "nuclear-bombs")):
        yield "Warheads", f"For {listed((use.upper() for use in roster.nuclear), empty='bombing')}"


def details_of(view: State, unit: Unit) -> dict[str, str]:
    """Explain each of a unit's values, marks and traits, for its card."""
    meanings = _meanings(view, unit)
    details = {
        name: f"{value}: {meanings[name]}" if name in meanings else value for name, value in _values(view, unit).items()
    }
    traits = (_TRAITS[trait] for trait in view.pack.fronts[unit.counter].traits if trait in _TRAITS)
    return (
        details
        | dict(_looks(view, unit))
        | dict(traits)
        | dict(_stores(view, unit) if "logistics" in view.options else ())
    )

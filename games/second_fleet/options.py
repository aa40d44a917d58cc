"""Lists the match's options, and says which of them each level of scenario uses."""

from collections.abc import Sequence

ANY_SCENARIO = {
    "double-blind": "House rule: undetected ships and submarines are unseen, and old contacts show with their age.",
    "solitaire-allocation": "The die decides how many of each side's strategic missions are flown (7.1).",
}
INTERMEDIATE = {
    "cruise-missiles": "Each US unit with SSM Range 5, and each Soviet submarine with 6, has a cruise missile (24.1).",
    "heavy-wings": "A US carrier may trade two F18 for a second A6 at set-up (24.3).",
    "future-combatants": "Burke and Kremlin may replace ships of their types at set-up (24.4).",
    "tattletales": "NATO's ships are detected throughout the first three turns (24.5).",
    "air-range": "Aircraft may fly at extended range, and one flight a day may refuel in the air (24.7).",
    "variable-targeting": "A die may limit which ships a missile attack can aim at (24.8).",
    "close-combat": "Adjacent ships may close and exchange fire (24.9).",
}
CAMPAIGN = {
    "period-1": "Campaign: January or February (16.0). With no period given, it is July or August.",
    "period-2": "Campaign: March, April, November or December (16.0).",
    "period-3": "Campaign: May, June, September or October (16.0).",
    "long-game": "Campaign: no +1 to armistice rolls (28.1).",
    "moderate-preparedness": "Campaign: more units start on the map (28.2).",
    "high-preparedness": "Campaign: every starting unit is deployed (28.2).",
    "logistics": "Campaign: ammunition, fuel and replenishment (20.0).",
    "fuel-by-movement": "Campaign: logistics, in which ships burn fuel only on days when they steam (20.5).",
    "nuclear": "Campaign: logistics, with tactical nuclear weapons (21.0).",
    "deep-mode": "Campaign: submarines may run deep (22.0).",
    "mines": "Campaign: mining and minesweeping (23.0).",
    "b-1": "Campaign: a B-1 may come to Keflavik (24.2).",
    "high-speed": "Campaign: logistics, in which large ships may buy an extra hex with fuel (24.6).",
    "one-defection": "Campaign: Britain or Norway may leave the war, but not both (25.3).",
    "free-substitution": "Campaign: units of one type and nation may change places at set-up (28.3).",
}
OPTIONS = ANY_SCENARIO | INTERMEDIATE | CAMPAIGN


def in_force(level: str, chosen: Sequence[str]) -> list[str]:
    """Return the chosen options that the level allows (13.0), adding logistics where one of them needs it."""
    usable = {"introductory": ANY_SCENARIO, "intermediate": ANY_SCENARIO | INTERMEDIATE}.get(level, OPTIONS)
    options = {option for option in chosen if option in usable}
    return sorted(options | ({"logistics"} if options & {"fuel-by-movement", "nuclear", "high-speed"} else set()))


def period_of(options: Sequence[str]) -> int:
    return next((period for period in (1, 2, 3) if f"period-{period}" in options), 4)

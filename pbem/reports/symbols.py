"""Draws the middle of a counter: military map symbols, and our own silhouettes of ships and aircraft.

Each is centred on the origin. A framed symbol is 34 by 20, and a silhouette up to 54 by 24.
"""

from pbem.reports.styles import disc
from pbem.reports.svg import BOLD, INK, filled, stroked, text


def _line(path: str) -> str:
    return stroked(path, INK, 1.6)


def _letters(letters: str) -> str:
    return text(letters, (0, 5), 15, INK, BOLD)


_CROSS, _TRACKS = _line("M-17-10L17 10M-17 10L17-10"), _line("M-6-5.5H6a5.5 5.5 0 0 1 0 11H-6a5.5 5.5 0 0 1 0-11z")
_SHOT = filled(disc((0, 0), 3.5), INK)

FRAMED = {
    "infantry": _CROSS,
    "mechanized": _CROSS + _TRACKS,
    "motorized": _CROSS + _line("M0-10V10"),
    "armor": _TRACKS,
    "cavalry": _line("M-17 10L17-10") + _TRACKS,
    "airborne": _CROSS + _line("M-7 9q3.5-6 7 0q3.5-6 7 0"),
    "airmobile": _CROSS + _line("M-6-9L0-4 6-9"),
    "marine": _CROSS + _line("M-9 8q2.2-4 4.5 0t4.5 0 4.5 0 4.5 0"),
    "mountain": _CROSS + filled("M-6 10L0 3 6 10z", INK),
    "special-forces": _letters("SF"),
    "militia": _letters("MIL"),
    "engineer": _line("M-9 5V-4H9V5M0-4V5"),
    "artillery": _SHOT,
    "sp-artillery": _TRACKS + filled(disc((0, 0), 2.8), INK),
    "rocket": filled(disc((0, 5), 3), INK) + _line("M-5-3L0-8 5-3M-5 1L0-4 5 1"),
    "missile": _line("M-4 8V-3q4-9 8 0V8M0 8V-3"),
    "air-defence": _line("M-17 10Q0-8 17 10"),
    "anti-tank": _line("M-17 10L0-10 17 10"),
    "headquarters": _letters("HQ"),
    "supply": _line("M-17 4H17"),
    "railway": _line("M-12-3H12M-12 3H12M-8-6V6M0-6V6M8-6V6"),
    "electronic-warfare": _letters("EW"),
    "unknown": _letters("?"),
}

_ESCORT = "M-25 3H26L21 10H-23z"
SILHOUETTES = {
    "helicopter": "M-14-9H24v1.6H6V-5q10 0 13 7 0 4-6 4H-1L-7 1-21-1l-3-7h2.5l3 4L3-5v-2.4H-14zM-2 8.5H17V10H-2z"
    "M2 6h1.5v3H2zM11 6h1.5v3H11z",
    "fighter": "M23 0L13-2 5-2.5-8-12h-4l3 9h-5l-5-4h-2l2 5.5v3L-21 7h2l5-4h5l-3 9h4L5 2.5 13 2z",
    "bomber": "M26 0L20-2H8L-5-13H-9L-2-2H-16L-22-7H-25L-22 0-25 7H-22L-16 2H-2L-9 13H-5L8 2H20zM0-8H7v2H0zM0 6H7v2H0z",
    "patrol": "M21 0Q20-2 16-2H7L5-13H1L-1-2H-13L-16-7H-18V-1L-27 0-18 1V7H-16L-13 2H-1L1 13H5L7 2H16Q20 2 21 0z"
    "M5-10h5v1.8H5zM5-6h6v1.8H5zM5 4.2h6V6H5zM5 8.2h5V10H5z",
    "transport-aircraft": "M22 0Q21-3.5 15-3.5H7L5-13H0L-1-3.5-14-2.5-18-8H-22L-21 0-22 8H-18L-14 2.5-1 3.5"
    " 0 13H5L7 3.5H15Q21 3.5 22 0z",
    "aew": "M25 4Q22 1 16 1H-14L-21-8H-24L-22 3-10 7H18Q23 7 25 4zM-12-7q11-5 22 0-11 5-22 0zM-4-5h2V1H-4zM1-5h2V1H1z"
    "M-2 7H8L-6 12H-10z",
    "carrier": "M-27 0H27V2L23 4 21 10H-23L-24 4-27 2zM1-6H11V0H1zM4-12H5.5V-6H4zM2-9.5H8v1.2H2z"
    "M-20-1l1-4 2 2.5h5l2 1.5z",
    "battleship": "M-27 3H27L23 10H-25zM-10 3V-2H-7V-7H-3V-2H1V-9H3V-13H4.5V-9H7V-3H10V3z"
    "M11 3V-1H16V0L23-2v1.2L16 1.5V3zM-12 3V-1H-17V0L-24-2v1.2L-17 1.5V3z",
    "cruiser": "M-27 3H18L27 1 22 10H-25zM-15 3V-1H-9L-7-9H-5L-3-1H1L3-7V-12H4.5V-7L7-4H11V3zM14 3V0H18L22-2v1L18 2V3z"
    "M-22 3V0H-18V3z",
    "destroyer": _ESCORT + "M-13 3V0H-9V-5H-5V0H-1V-4H3V-11H4.5V-4H9V3zM13 3V0H17L21-1.5v1L17 1.5V3z",
    "frigate": "M-22 4H23L18 10H-21zM-13 4V0H-7V-3H-4V0H1V-9H2.5V-2H8V4zM12 4V1.5H16V4z",
    "corvette": "M-16 5H18L13 10H-15zM-8 5V1H-1V-6H.5V-1H5L7 5z",
    "amphibious": "M-25 1H20L27-3V-1L22 10H-24zM-20 1V-5H-15V-11H-13.5V-5H-8V1zM2 1V-5L11-8v1.2L3.5-4V1z",
    "auxiliary": _ESCORT + "M-21 3V-3H-18V-7H-15V-3H-12V3zM-5 3V-9H-3.5V-7H4.5V-9H6V3H4.5V-5.5H-3.5V3zM11 3V-3H17V3z",
    "merchant": "M-26 2H19L20 0H27L22 10H-24zM-23 2V-5H-21V-9H-18V-5H-14V2zM-11 1V-3H-3V1zM-2 1V-3H6V1zM7 1V-3H15V1z",
    "submarine": "M-22 3Q-12-1 2-1L3-7H6V-11H7.2V-7H11V-1H20Q27 0 27 3.5T20 8H0Q-12 8-22 5L-25 9H-27V-2H-25z",
    "task-force": "M-25-3H3L0 2H-24zM-17-3V-6H-12V-11H-10.5V-7H-6V-3zM-6 7H26L22 12H-5zM2 7V4H7V-3H8.5V2H14V7z",
}


def symbol(key: str, ink: str, ground: str) -> str:
    """Draw a silhouette in `ink`, or a framed symbol on `ground`. An unknown key gives a question mark."""
    if key in SILHOUETTES:
        return "".join(filled(f"M{part}", ink) for part in SILHOUETTES[key].split("M")[1:])
    frame = filled("M-17-10H17V10H-17z", ground, f'stroke="{INK}" stroke-width="1.6"')
    return frame + FRAMED.get(key, FRAMED["unknown"])

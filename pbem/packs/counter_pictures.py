"""Keeps the pictures of a module's counters with its scan, and says which of a pack's counters has which."""

import secrets
from collections.abc import Sequence
from typing import Literal

from django.db import transaction
from msgspec import Struct

from games.kit.errors import Refused
from games.kit.pack_io.faults import quoted
from games.kit.packs import Row
from pbem.matches.store import stored_pack
from pbem.packs.counter_names import match_names
from pbem.packs.models import CounterPicture, OwnPack, Scan
from pbem.packs.vassal.counters import Counter

FACES = ("front", "back")


class Choice(Struct):
    counter: str
    face: Literal["front", "back"]
    key: str
    """A picture's key, or nothing for the drawn counter."""


def name_in(row: Row) -> str:
    return str(getattr(row, row.__struct_fields__[0]))


def counters_of(own: OwnPack) -> list[str]:
    files = stored_pack(own.stored_id).files
    return list(dict.fromkeys(name_in(row) for table in own.rules.counter_tables for row in files.get(table, [])))


def keep(own: OwnPack, scan: Scan, counters: Sequence[Counter], before: Scan | None) -> str:
    """Store a module's counters, and give them to the pack's by name. Choices made for the scan before it stand."""
    pictures: list[CounterPicture] = []
    faces: dict[bytes, list[str]] = {}
    # A unit is often in a palette and in a starting stack too. Pieces with one front are one counter.
    for names, front, back in sorted(counters, key=lambda each: each.back is None):
        if front not in faces:
            pair = [_picture(scan, names[0], front), *([_picture(scan, f"{names[0]} (back)", back)] if back else [])]
            pair[0].back = pair[1].key if back else ""
            faces[front] = [pair[0].key, pair[0].back]
            pictures += pair
    CounterPicture.objects.bulk_create(pictures, batch_size=200)
    wanted = counters_of(own)
    fronts = match_names(wanted, [(each.front, each.names) for each in counters])
    matched = {name: faces[front] for name, front in fronts.items()}
    scan.counters = matched | (_chosen_before(before, pictures) if before else {})
    scan.save(update_fields=["counters"])
    found = sum(bool(scan.counters.get(name, [""])[0]) for name in wanted)
    return f"{found:,} of the pack's {len(wanted):,} counters have a picture from the module."


def _picture(scan: Scan, label: str, jpeg: bytes) -> CounterPicture:
    return CounterPicture(scan=scan, key=secrets.token_hex(16), label=label, image=jpeg)


def _chosen_before(before: Scan, pictures: list[CounterPicture]) -> dict[str, list[str]]:
    """Carry over each counter's pictures, where the new module has just one of the same name."""
    keys: dict[str, list[str]] = {}
    for picture in pictures:
        keys.setdefault(picture.label, []).append(picture.key)
    old = before.counter_pictures.values_list("key", "label")
    renewed = {"": ""} | {key: keys[label][0] for key, label in old if len(keys.get(label, ())) == 1}
    return {
        name: [renewed[key] for key in pair]
        for name, pair in before.counters.items()
        if all(key in renewed for key in pair)
    }


def carry_over(before: Scan, scan: Scan) -> None:
    """Give a scan that brings no counters those of the scan that it replaces."""
    rows = before.counter_pictures.values("key", "label", "back", "image")
    CounterPicture.objects.bulk_create([CounterPicture(scan=scan, **row) for row in rows], batch_size=200)
    scan.counters = before.counters
    scan.save(update_fields=["counters"])


@transaction.atomic
def choose(own: OwnPack, choice: Choice) -> dict[str, str]:
    """Give one face of a counter a picture. A new front brings its own back. Return each face's address."""
    scan = Scan.objects.select_for_update().defer("image").filter(pack=own).first()
    if choice.counter not in counters_of(own):
        raise Refused(f"This pack has no counter {quoted(choice.counter)}")
    is_key = choice.key.isalnum()
    picture = scan.counter_pictures.defer("image").filter(key=choice.key).first() if scan and is_key else None
    if scan is None or (choice.key and picture is None):
        raise Refused("That picture is not in the pack's module. Open this page again")
    if choice.face == "front":
        pair = [choice.key, picture.back if picture else ""]
    else:
        pair = [scan.counters.get(choice.counter, [""])[0], choice.key]
    scan.counters[choice.counter] = pair
    scan.save(update_fields=["counters"])
    return {face: key and scan.counter_url(key) for face, key in zip(FACES, pair, strict=True)}

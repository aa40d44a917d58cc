"""The reference, the charts and the cards say what the referee does."""

import re

import pytest

from games.kit.pack_io.files import read_files
from games.kit.testing import assert_reference_holds
from games.second_fleet.position import GAME, FleetTrial, position
from games.second_fleet.rules.combat.resolving import Attacked

RULES = """
    2.1 2.3 3.0 3.0a 3.0b 3.0c 3.0d 4.0 4.1 4.2 4.3 4.3a 4.3b 4.3c 4.4 4.4a 4.4b 4.4c 4.5 4.6 5.0 5.1 5.2 5.2a 5.2b
    5.3 5.3a 5.3b 5.4 5.4a 5.4b 5.5 6.0 6.1 6.1a 6.1b 6.2 6.2a 6.2b 6.2c 6.2d 6.2e 6.2f 6.2g 7.0 7.1 7.1a 7.1b 7.1c
    7.1d 7.1e 7.2 7.2a 7.2b 7.3 7.4 7.5 7.5a 7.5b 8.0 8.1 8.1a 8.2 8.2a 8.2b 8.2c 8.2d 8.3 8.4 8.4a 9.0 9.1 9.1a 9.2
    9.2a 9.2b 9.2c 9.2d 9.2e 9.2f 9.3 9.3a 9.3b 9.3c 9.4 9.5 9.5a 9.5b 10.0 10.1 10.1a 10.1b 10.1c 10.1d 10.1e 10.1f
    10.2 10.2a 10.2b 10.3 10.3a 10.3b 10.3c 10.4 10.4a 10.4b 10.4c 10.4d 10.5 10.5a 10.5b 10.5c 10.5d 10.6 10.6a
    10.6b 10.7 10.7a 10.7b 10.7c 10.7d 10.7e 10.7f 10.8 11.0 11.1 11.2 11.3 12.1 12.1a 12.1b 12.2 12.3 12.3a 12.3b
    12.3c 13.0 13.1 13.2 13.3 13.4 13.5 14.0 14.1 14.1a 14.1b 14.1c 14.1d 14.1e 14.2 15.0 15.1 15.2 15.3 15.4 16.0
    16.1 16.1a 16.1b 16.1c 16.2 16.2a 16.2b 17.0 17.0a 17.0b 17.0c 18.0 18.1 18.1a 18.2 18.2a 18.2b 18.2c 18.3 18.3a
    18.4 18.4a 18.5 18.5a 18.5b 18.5c 18.5d 19.1 19.2 19.2a 19.2b 20.0 20.1 20.2 20.2a 20.2b 20.2c 20.2d 20.2e 20.2f
    20.2g 20.3 20.3a 20.3b 20.4 20.4a 20.5 20.5a 20.5b 20.5c 20.6 20.6a 20.6b 20.6c 20.6d 20.6e 20.6f 20.7 21.0 21.1
    21.2 21.2a 21.2b 21.2c 21.2d 21.3 22.0 22.1 22.2 22.2a 22.2b 22.2c 22.2d 23.0 23.1 23.1a 23.1b 23.1c 23.2 23.2a
    23.3 23.3a 24.0 24.1 24.1a 24.1b 24.2 24.3 24.4 24.5 24.6 24.7 24.7a 24.7b 24.8 24.9 24.9a 24.9b 24.9c 25.0 25.1
    25.1a 25.1b 25.2 25.2a 25.2b 25.2c 25.2d 25.2e 25.3 25.3a 25.3b 25.3c 25.3d 25.3e 25.3f 26.0 26.1 26.1a 26.1b
    26.2 26.2a 26.2b 27.0 27.1 27.1a 27.1b 27.2 27.2a 27.2b 27.2c 27.2d 28.0 28.1 28.2 28.3 28.3a 28.3b 28.3c 28.3d
    28.4 28.5 28.5a 28.5b 28.5c 28.5d 28.5e 28.5f 28.5g 28.5h 28.5i 28.5j 28.6
"""
TEXT = "\n".join(topic.text for topic in GAME.reference)


def chart(slug, pack=None):
    """Return a chart's cells by the headings of their row and column."""
    found = next(each for each in GAME.charts(GAME.components(pack)) if each.slug == slug)
    return {(row[0].text, column): cell for row in found.rows for column, cell in zip(found.columns, row, strict=True)}


def card(trial, side, name):
    return next(piece for piece in GAME.scene(trial.table.view(side)).pieces if piece.name == name)


def test_every_rule_has_a_topic_and_every_link_and_diagram_works():
    assert_reference_holds(GAME, RULES.split())


def test_every_option_standing_order_and_order_is_explained():
    spans = " ".join(re.findall("`([^`\n]+)`", TEXT)).split()
    verbs = {order.example.split()[0] for order in GAME.language.orders}
    policies = {kind for kind, policy in GAME.language.policies.items() if "second_fleet" in policy.__module__}
    assert {*GAME.options, *policies, *verbs} - set(spans) == set()


def test_each_standing_orders_default_is_the_one_given():
    given = dict(re.findall(r"^\| (?:NATO: )?`([a-z-]+) [^|]+\| `([a-z-]+)` \|", TEXT, re.MULTILINE))
    assert len(given) > 20
    assert {kind: str(GAME.language.policies[kind]()).split()[1] for kind in given} == given


def test_every_example_of_an_order_can_be_read():
    verbs = {order.example.split()[0] for order in GAME.language.orders} - {"coordinate", "search", "intercept"}
    spans = (span.split() for span in re.findall("`([^`\n]+)`", TEXT))
    examples = [" ".join(words) for words in spans if words[0] in verbs and re.search("[A-Z0-9]", " ".join(words))]
    assert len(examples) > 40
    assert all(GAME.language.statement(line) for line in examples if line != "land 3605")


def test_the_first_turn_can_be_played():
    blocks = GAME.reference.topics["orders"].text.split("```")[1::2]
    placing, scouting, searching, sailing, hunting, raid = (block.strip().splitlines() for block in blocks)
    trial = FleetTrial(GAME.opening("into-the-norwegian-sea")).send("b", *placing).send("a", "pass")
    trial.send("b", *scouting).send("a", *searching).send("a", *sailing).send("b", *hunting).send("a", *raid)
    assert (trial["Kiev"].group, trial["Olypa"].hex, trial.last(Attacked).hex) == (1, "3108", "3313")


def test_each_counter_in_a_diagram_has_its_real_values():
    pack = GAME.components()
    faces = {face.counter.rpartition(":")[2]: face.counter for face in pack.fronts.values()}
    for piece in (piece for topic in GAME.reference for diagram in topic.diagrams() for piece in diagram.pieces):
        face = (pack.backs if piece.spent else pack.fronts)[faces[piece.name]]
        assert piece.values == f"{face.defense or face.anti_air}-{face.movement}", piece.name


@pytest.mark.parametrize(
    ("slug", "row", "column", "text", "reconstructed"),
    [
        ("crt", "5", "21-27", "4", True),
        ("defense-table", "11", "21-27", "7", True),
        ("air-table", "9", "Bounce", "0/3r", False),
        ("carrier-cap", "With an SKG or HLX", "Range 4", "1/8", False),
        ("base-list", "Bodo (3516)", "Garrison", "3", False),
        ("base-list", "Bodo (3516)", "Anti-air", "5", True),
        ("armistice-table", "7", "Result", "The talks advance", True),
        ("victory-levels", "Standing Naval Force Atlantic", "Marginal win", "10 to 11", False),
        ("victory-levels", "Campaign: Restricted", "Decisive loss", "-44 or less", False),
        ("points-north-cape-convoy", "NATO AA reaches Banak (3308)", "NATO VP", "Assault x 2", False),
    ],
)
def test_a_chart_gives_the_packs_value_and_its_source(slug, row, column, text, reconstructed):
    cell = chart(slug)[row, column]
    assert (cell.text, cell.reconstructed) == (text, reconstructed)


def test_the_charts_follow_the_matchs_own_pack():
    text = (GAME.pack_folder / "air-combat.csv").read_text().replace("1/1 1/1,0/0,reconstructed", "1/1 1/1,0/1,printed")
    cell = chart("air-table", read_files(GAME.pack_schema, {"air-combat.csv": text.encode()}, GAME.shipped_pack))[
        "0", "Bounce"
    ]
    assert (cell.text, cell.reconstructed) == ("0/1", False)


def test_a_card_explains_the_numbers_the_badge_and_the_look_of_its_counter():
    trial = position("2820 TG1 = Frnze*- Udloy*; 2830 = Rsvlt Buyer; Rsvlt cap = US:F14; Rsvlt = US:E2")
    cruiser = card(trial, "b", "Frnze").details
    assert cruiser["Defense"] == "7: the first number; a combat result of 4 sinks it"
    assert {"Movement", "SSM", "Strategic detection (S)", "Damaged (pale)", "TG1"} <= cruiser.keys()
    assert card(trial, "b", "Rsvlt").details["Defense"].endswith("of 5 damages it, and 9 sinks it")
    assert card(trial, "b", "Buyer").details["Defense"].endswith("a combat result of 2 sinks it")
    assert {"Anti-air", "Combat air patrol (CAP)", "All-weather"} <= card(trial, "a", "F14").details.keys()
    assert card(trial, "a", "E2").details["Anti-air"].startswith("0: the first number")
    assert {card(trial, "a", name).badge for name in ("Frnze", "F14")} <= GAME.counter_key.keys()


def test_a_card_explains_an_old_contact():
    trial = position("2820 = Kiev~; 2830 = Knox", "double-blind", phase="stand-down")
    kiev = card(trial, "b", "Kiev")
    assert kiev.details[f"Old contact ({kiev.badge})"].startswith("Last seen here on turn 2")

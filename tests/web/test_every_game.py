"""The map's calls on each installed game, which the web door knows only through the kit."""

import pytest

from games.kit.catalogue import find_game, game_names
from tests.matches.playing import player, send, started, window

pytestmark = [pytest.mark.django_db, pytest.mark.slow]
QUESTIONS = 5


def try_the_map(client, base, text):
    """Choose some units after a draft. The first order offered to each must be one that can be added."""
    position = client.post(f"{base}sketch/", {"text": text}).json()
    assert [fault for fault in position["faults"] if fault["line"]] == []
    hexes = {piece["name"]: piece["hex"] or "" for piece in position["pieces"]}
    for actor in position["actors"][:3]:
        asked = {"text": text, "piece": actor, "hex": hexes[actor]}
        lines = "\n".join(option["text"] for option in client.post(f"{base}inspect/", asked).json()["options"][:2])
        assert [
            each for each in client.post(f"{base}describe/", asked | {"lines": lines}).json() if each["fault"]
        ] == []
    assert client.post(f"{base}overlays/", {"text": text, "piece": next(iter(hexes), "")}).status_code == 200


@pytest.mark.parametrize("name", game_names())
def test_the_map_follows_the_staffs_drafts(client, name):
    game = find_game(name)
    match = started(name, game.scenarios(game.components())[0].name)
    base = f"/matches/{match.id}/"
    for _ in range(QUESTIONS):
        seat = next(seat for seat in match.seats.all() if seat.your_move)
        client.force_login(seat.player)
        lines = client.post(f"{base}staff/").json()["text"].splitlines()
        for count in sorted({0, len(lines) // 2, len(lines)}):
            try_the_map(client, base, "\n".join(lines[:count]))
        assert {client.get(base + path).status_code for path in ("", "standing/", f"replay/{match.steps}/")} == {200}
        send(match, seat.side, *lines)
        if match.finished:
            break


def test_hidden_units_reach_neither_the_opponent_nor_a_spectator(client):
    match = started("fifth-corps", "battle-for-fulda", open_to_spectators=True)
    send(match, "b", "pass")
    known = {piece.name for piece in window(match, "a").briefing.scene.pieces}
    hidden = next(piece for piece in window(match, "b").briefing.scene.pieces if piece.hex and piece.name not in known)
    base, asked = f"/matches/{match.id}/", {"hex": hidden.hex, "piece": hidden.name}

    def shown():
        answers = [client.post(f"{base}{path}/?side=b", asked) for path in ("sketch", "inspect", "overlays")]
        answers += [
            client.get(f"{base}{path}?side=b") for path in ("", f"replay/{match.steps}/", "map.svg", "record.json")
        ]
        return [hidden.name in answer.content.decode() for answer in answers]

    assert not any(shown())
    client.force_login(player("red"))
    assert not any(shown())
    client.force_login(player("blue"))
    assert sum(shown()) >= 5

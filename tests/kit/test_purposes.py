"""What a staff's purposes and standing orders become in a draft."""

from ambush.game import Ambush

from games.kit.engine.dry_run import check
from games.kit.engine.players import staff_player
from games.kit.engine.staff_drafts import expand_accept, explained_draft, staff_draft
from tests.kit.ambush_positions import position


def two_squads():
    return position(R1="0103", R2="0104", B1="0805")


def test_a_purpose_stands_once_above_its_group_and_is_not_counted():
    table = two_squads().table
    purpose, first, second, done = drafted = explained_draft(table, "a")
    assert (purpose, staff_draft(table, "a")) == ("# Make for 0604", [first, second, done])
    assert check(table, "a", "\n".join(drafted)).submission.understood == [first, second, done]
    assert expand_accept(table, "a", "accept except 1", drafted) == f"try {second}\ndone"


def test_the_staffs_standing_order_is_drafted_once_and_never_replaces_a_players(monkeypatch):
    staff = Ambush.staff
    monkeypatch.setattr(Ambush, "staff", lambda *asked: ["standing defence stand", *staff(*asked)])
    table = two_squads().table
    drafted = explained_draft(table, "a")
    assert drafted[:3] == ["# Standing orders", "standing defence stand", "# Make for 0604"]
    assert len(drafted) == 6
    table.submit("a", "standing defence hide")
    assert explained_draft(table, "a") == drafted[2:]
    assert staff_draft(table, "a")[0] == "standing defence stand"
    table.submit("a", "standing all ask")
    assert "standing" not in staff_player(table, "a", None)

"""What drafts, previews and reports say so that a player is not taken by surprise."""

from games.fifth_corps.position import position as land
from games.kit.engine.dry_run import check
from games.kit.engine.staff_drafts import staff_draft
from games.kit.events import causes_first
from games.second_fleet.position import position as sea
from pbem.reports.reference_text import phone_tables


def drafted(trial, *lines):
    left = iter(lines)
    draft = staff_draft(trial.table, "a", staff=lambda view, side, question: [next(left)])
    check(trial.table, "a", "\n".join(draft))
    return draft


def test_a_drafted_line_that_counts_on_the_dice_says_so():
    trial = sea("2820 = Tula; 2819 = Frnze; 2810 = Kirov; 2822 = Knox* Luce* Moldr* PHein* Hawes* IJima*")
    lines = [
        "attack 2822 with Tula ssm",
        "move Tula to 2720",
        "attack 2822 with Frnze ssm",
        "move Kirov to 2811",
        "done",
    ]
    assert drafted(trial, *lines) == [
        "attack 2822 with Tula ssm",
        "try move Tula to 2720",
        "if enemy in 2822 then attack 2822 with Frnze ssm",
        "move Kirov to 2811",
        "done anyway",
    ]


def test_a_preview_warns_of_a_long_way_round():
    trial = land("T tank 0510")
    assert "long way round" not in trial.preview("a", "move T to 0508")
    assert "0510 to 0509 is a long way round" in trial.preview("a", "move T via 0610 0710 0709 0708 0608 0609 0509")


def test_a_detection_on_the_way_is_told_after_the_move():
    trial = sea("2820 = Kiev", hexes={"2821": "coastal NO"}).send("a", "move Kiev via 2821 2822")
    events = trial.events(object)
    told = [events[index].text() for index in causes_first(events)]
    assert told[-2:] == [
        "Kiev moved 2820 - 2821 - 2822.",
        "Kiev came under strategic detection in 2821 (seen from the coast).",
    ]


def test_the_prompt_gives_missile_ranges_once_there_is_a_ship_to_fire_at():
    for enemy, is_given in (("Knox", False), ("Knox*", True)):
        trial = sea(f"2820 = Frnze; 2830 = {enemy}")
        assert ("range in hexes is 5 for Frnze." in trial.asked("a").prompt(trial.table.view("a"))) == is_given


def test_a_wide_chart_is_cut_into_tables_that_each_repeat_its_first_column():
    table = [["Die", *(f"{n}-1" for n in range(1, 21))], ["6", *"ABCDEFGHIJKLMNOPQRST"]]
    parts = phone_tables(table)
    assert len(parts) == 3
    assert {(part[0][0], part[1][0]) for part in parts} == {("Die", "6")}
    assert [cell for part in parts for cell in part[1][1:]] == table[1][1:]

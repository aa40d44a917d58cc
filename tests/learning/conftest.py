from textwrap import dedent

import pytest

from games.kit.catalogue import find_game
from games.kit.charts import Cell, Chart
from games.kit.lessons import Lesson, LessonStep
from games.kit.reference import Reference, Topic
from tests.mail.conftest import laying, match, moving  # noqa: F401

MOVING = dedent("""\
    A squad walks, and then it may [fight](fighting). <script>alert(1)</script>

    ```
    move R1 to 0303
    ```

    ```diagram
    caption = "R1 walks into the village."
    size = [3, 2]
    terrain = { village = ["0202"] }
    pieces = [{ name = "R1", side = "a", hex = "0101", symbol = "infantry" }]
    arrows = [{ kind = "move", side = "a", path = ["0101", "0201", "0202"] }]
    ```""")
TOPICS = [
    Topic("moving", "Getting about", MOVING, ["2"], ["walk"]),
    Topic("fighting", "Close combat", "Squads fight.\n\n## Cover\n\n- Woods give shelter.", ["3.1"], [], ["crt"]),
]
STEPS = [
    LessonStep("Move R2.", ["move R2 to 0304"], "It walked.", event="Moved"),
    LessonStep("Walk to 0303.", ["move R1 to 0303"], "That was [a move](moving).", until="R1 in 0303"),
]
LESSONS = [Lesson(slug, slug.title(), "village", "a", "Red begins.", STEPS) for slug in ("first", "second")]


def charts(components):
    return [
        Chart(
            "crt",
            "Results",
            ["Die", "Result"],
            [[Cell("1"), Cell("Miss", "reconstructed")], [Cell("2"), Cell("Hit", "printed")]],
        )
    ]


@pytest.fixture
def taught(monkeypatch):
    """The example game, with a reference, a chart, a key and two lessons."""
    game = find_game("ambush")
    taught = {"reference": Reference(TOPICS), "lessons": LESSONS, "charts": charts, "counter_key": {"R1": "Its name."}}
    for name, value in taught.items():
        monkeypatch.setitem(vars(game), name, value)
    return game

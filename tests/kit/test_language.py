import contextlib
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.kit.conditions import Attacked, EnemyWithin, Vacant
from games.kit.errors import Illegal, Refused
from games.kit.fields import Hex, Ratio, Text, Unit
from games.kit.language.names import Names
from games.kit.language.parser import Language
from games.kit.orders import Done, OnSkip, Order, Pass
from games.kit.syntax import Phrase, usage
from games.kit.testing import blank_board


class Fire(Phrase):
    unit: Unit
    times: int = 1

    syntax = "{unit} [times {times}]"


class Attack(Order):
    target: Hex
    units: list[Unit]
    kind: Literal["hasty", "prepared"] = "prepared"
    mobile: bool = False
    support: list[Fire] = []
    minimum: Ratio | None = None
    advance: bool = False

    syntax = (
        "attack|assault {target} with {units} [{kind}] [mobile] [support {support}] [only at {minimum} or better] "
        "[?advance advance if vacated]"
    )
    example = "attack 2038 with 1/11"


class Remark(Order):
    text: Text

    syntax = "remark {text}"


LANGUAGE = Language([Attack, Remark, Done, Pass], [OnSkip], [Attacked, EnemyWithin, Vacant])


def test_case_spacing_commas_and_the_order_of_clauses_do_not_matter():
    order = LANGUAGE.order(
        "ASSAULT  2038 with a,b and c advance if vacated support g times 2 h Mobile only at 3-1 or better hasty"
    )
    assert order == Attack("2038", ["a", "b", "c"], "hasty", True, [Fire("g", 2), Fire("h")], "3-1", True)
    assert LANGUAGE.order(str(order)) == order


def test_usage_comes_from_the_declaration():
    assert usage(Attack).startswith("attack HEX with UNIT... [hasty|prepared] [mobile] [support (UNIT [times N])...]")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("If not attacked and 2038 is empty: pass", "if not attacked and 2038 vacant then pass"),
        ("attack 2038 with a if enemy within 2 of b", "if enemy within 2 of b then attack 2038 with a"),
        (
            "try attack 2038 with a until 2038 vacated or attacked",
            "try attack 2038 with a until 2038 vacant or attacked",
        ),
        ("if attacked then pass else if 2038 empty then done", "if attacked then pass else if 2038 vacant then done"),
        ("pass # nothing to do", "pass"),
        ("remark Hill #3, if You dare until then", "remark Hill #3, if You dare until then"),
        ("STANDING skipped go-on for 1/11", "standing skipped go-on for 1/11"),
    ],
)
def test_statements_print_as_they_read(typed, read):
    assert str(LANGUAGE.statement(typed)) == read
    assert LANGUAGE.statement(read) == LANGUAGE.statement(typed)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("atack 2038 with a", 'Did you mean "attack"?'),
        ("attack 238 with a", 'expected a hex number, but found "238"'),
        ("attack 2038", 'expected "with", but the line ends'),
        ("if attacked pass", 'needs a "then"'),
        ("else pass", 'must follow an "if"'),
        ("standing retreat hold", "The kinds are skipped"),
        ("attack 2038 with " + "a " * 300, "250 words at most"),
        ("attack 2038 with " + "a " * 120 + "support " + "b " * 120 + "!", "tangled|expected"),
        ("pass\n" * 2001, "2,000 orders at most"),
    ],
)
def test_errors_name_the_cause(typed, said):
    with pytest.raises(Refused, match=said.replace("?", r"\?")):
        LANGUAGE.script(typed)


WORDS = [
    "attack",
    "with",
    "support",
    "times",
    "if",
    "then",
    "else",
    "until",
    "try",
    "stop",
    "standing",
    "for",
    "not",
    "and",
    "or",
    "2038",
    "a",
    "3-1",
    "#",
    ":",
    "pass",
    "٣",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=14).map(" ".join))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(Refused):
        for _, statement in LANGUAGE.script(text):
            assert LANGUAGE.statement(str(statement)) == statement


class Roster:
    def board(self, view):
        return blank_board("clear")

    def names(self, view, side, category):
        return ["1/11C", "A/1/11C", "A/12/3A", "12/11C", "Roosevelt", "Rodgers"]


@pytest.mark.parametrize(
    ("typed", "name"), [("1/11", "1/11C"), ("a/1", "A/1/11C"), ("roos", "Roosevelt"), ("12", "12/11C")]
)
def test_an_unambiguous_short_name_will_do(typed, name):
    assert Names(Roster(), None, "a", short=True).name(typed, "unit") == name


@pytest.mark.parametrize(
    ("typed", "short", "said"), [("ro", True, "could be"), ("1/1", True, "no unit"), ("roos", False, "no unit")]
)
def test_a_name_is_never_guessed(typed, short, said):
    with pytest.raises(Illegal, match=said):
        Names(Roster(), None, "a", short=short).name(typed, "unit")

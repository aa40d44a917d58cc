from games.second_fleet.rules.activation import TypeChosen
from pbem.reports.contents import event_sections


def test_a_report_leaves_out_the_choice_of_a_type():
    events = [TypeChosen("NATO", "air", passed=True), TypeChosen("NATO", "surface")]
    assert event_sections(events) == []

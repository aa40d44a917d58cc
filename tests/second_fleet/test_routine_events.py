from games.second_fleet.rules.activation import TypeChosen
from pbem.reports.contents import event_sections


def test_a_report_leaves_out_the_passes():
    events = [TypeChosen("NATO", "air", passed=True), TypeChosen("NATO", "surface")]
    assert [each.lines for each in event_sections(events)] == [["NATO activates surface units."]]

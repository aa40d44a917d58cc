import pytest

from games.sacred_oil.game import SacredOil
from games.sacred_oil.rules.land.zones import Battlefield, controlled_by


@pytest.mark.parametrize("change", [{"at": "I6031"}, {"mode": "road"}, {"no_zone": True}, {"equipment_only": True}])
def test_the_zones_that_are_remembered_follow_a_change_in_a_unit(change):
    state = SacredOil().opening("road-to-tehran")
    unit = next(each for each in state.units_of("b") if controlled_by(state, each))

    def zone():
        field = Battlefield(state, "SU")
        return {site for site in field.zones if unit in field.exerting(site)}

    before = zone()
    assert before == set(controlled_by(state, unit))
    for name, value in change.items():
        setattr(unit, name, value)
    assert zone() == set(controlled_by(state, unit)) != before

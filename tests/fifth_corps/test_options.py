"""The options alone drive the web map and the random player."""

from games.fifth_corps.position import GAME, position, scenario
from games.fifth_corps.rules.reinforcements import Attach
from games.fifth_corps.state import Charge
from games.kit.engine.briefing import brief
from games.kit.engine.dry_run import check
from games.kit.questions import options_of

EDGES = {"0501": "flat exit-road", "0520": "flat exit-road", "1005": "flat airfield"}
WAR = {"weapons": {"a": {"bomb-10kt": 1}, "b": {"bomb-10kt": 1, "adm": 1}}}


def pact_phase():
    units = (
        *("T tank 0503", "R rifle 1010", "P para 1005", "A airmobile 1006", "H hind 1007", "G rocket 1013"),
        *("D rifle due formation=Y", "E engineer due formation=Army", "J hind due formation=Army", "Q para airborne"),
        *("M armor 1011", "F howitzer 1014", "B airmobile spare", "V para converted", "W airmobile 1505 parent=V"),
        "C airmobile spare",
        "K airmobile spare",
    )
    sheet = {"exits": [{"edge": "west"}], "off_map_range": 20, "contaminated_hexes": 1, "air_points": {"a": 8}}
    return position(
        *units,
        hexes=EDGES,
        hexsides={"0503 0504": "river bridge"},
        sheet=sheet | {"strike": "units", "strike_targets": 1},
        columns={"Y": ["D"]},
        air="a",
        change=lambda state: state.land.depots.update(V="1505"),
    )


def fight():
    game = position("T tank 0505", "S scout 0505 attack=0", "M infantry 0506", "H howitzer 0509")
    return game.nato("standing all ask").pact("standing all ask", "attack 0506 with T S")


def moments():
    yield pact_phase()
    yield pact_phase().pact("assign Y to 0520")
    yield pact_phase().pact("assign Y to 0520", "attach E at 0520")
    yield position("T tank 0505", "M armor 1505", sheet={"objectives": {"0101": 1}})
    yield fight()
    yield fight().nato("hold", dice=[3])
    yield fight().nato("hold", dice=[3]).nato("retreat to 0507")
    yield position("T tank 0505", "U tank 0506").pact("standing all ask", "move U to 0505 overstack", "done anyway")
    guns = (f"{name} gun 1006 fp=2 delivered" for name in "ABC")
    yield position("P para 1005", *guns, hexes=EDGES).pact("standing all ask", "pass")
    once = {"chemicals": {"b": [1, 1]}, "nato_chemicals_once": True}
    yield position("T tank 0505", "M armor 1505", sheet=once).nato("standing all ask").end_turn()
    war = position("T tank 0505", "M armor 1505", sheet=WAR, options=["nuclear"], stage="preparation")
    yield war
    yield war.pact("done")
    mined = position("M armor 0505", phase=2, change=lambda state: state.secrets.charges.append(Charge("M", 1)))
    yield mined.nato("move M to 0506")
    yield scenario("battle-for-fulda")


def test_every_kind_of_order_is_offered_somewhere_and_is_legal_there():
    offered = set()
    for game in moments():
        ((side, question),) = game.table.awaited.items()
        view = game.table.view(side)
        options = (option for actor in (None, *question.actors(view)) for option in options_of(question, view, actor))
        for kind, order in {type(option.order): option.order for option in options}.items():
            check(game.table, side, str(order))
            offered.add(kind.__name__)
    assert {kind.__name__ for kind in GAME.language.orders} - offered == {"Pass"}


def test_a_report_explains_only_the_orders_that_can_be_used():
    game = scenario("rhein-main-raid")
    verbs = [usage.syntax.split()[0] for usage in brief(game.table, "a").asked.orders]
    assert verbs == ["contaminate", "assign", "attach", "enter", "forfeit", "march", "move", "move", "demolish", "done"]
    assert Attach not in game.pact("forfeit", "pass").asked("b").usable(game.table.view("b"))


def test_the_airborne_artillery_is_offered_with_each_regiment():
    game = position("P para airborne", "Q para airborne regiment=394", "G gun airborne")
    options = options_of(game.asked("a"), game.table.view("a"), "G")
    assert [option.order.units for option in options if option.hex == "1010"] == [["G", "P"], ["G", "Q"]]

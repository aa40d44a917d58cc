"""The orders that a player can write."""

from typing import Annotated

from games.fifth_corps.rows import AttackKind
from games.kit.fields import Enemy, Formation, Hex, Name, Place, Ratio, Unit
from games.kit.orders import Order

Weapon = Annotated[str, Name("weapon")]


class Move(Order):
    units: list[Unit]
    to: Hex | None = None
    via: list[Hex] = []
    exit: bool = False
    overstack: bool = False

    syntax = "move {units} [to {to}] [via {via}] [exit] [overstack]"
    help = "Move a unit or a stack by the cheapest path, or through the hexes given. It may then attack or move on."
    example = "move 29/20G to 1738"


class Attack(Order):
    hex: Hex
    units: list[Unit]
    kind: AttackKind | None = None
    mobile: bool = False
    support: list[Unit] = []
    rockets: int = 1
    air: int = 0
    chemicals: bool = False
    smoke: bool = False
    releaser: Unit | None = None
    from_air: bool = False
    jam: bool = False
    only_at: Ratio | None = None
    advance: bool = False
    if_vacated: bool = False

    syntax = (
        "attack {hex} with {units} [{kind}] [mobile] [support {support}] [rockets {rockets}] [air {air}] [chemicals] "
        "[smoke] [from {releaser}] [?from_air from aircraft] [jam] [only at {only_at} or better] "
        "[?advance advance [?if_vacated if vacated]]"
    )
    help = "Attack an adjacent hex: prepared costs 6 OP, hasty 3, march 2. Left out, it is the best you can afford."
    example = "attack 2038 with 29/20G hasty chemicals only at 3-1 or better advance if vacated"


class March(Order):
    formation: Formation
    to: Hex
    via: list[Hex] = []
    rest: bool = False

    syntax = "march {formation} to {to} [via {via}] [?rest with the rest]"
    help = "Send each free unit of a formation as far along the way as it can go. Arrivals enter in march order."
    example = "march 20G to 1738"


class Assign(Order):
    formation: Formation
    hexes: list[Hex]

    syntax = "assign {formation} to {hexes}"
    help = "Before any unit moves, give an arriving Pact formation its entry hex, or one for each of its two columns."
    example = "assign 20G to 2248"


class Attach(Order):
    units: list[Unit]
    hex: Hex

    syntax = "attach {units} at {hex}"
    help = "Before any unit moves, give non-divisional arrivals an entry hex. They follow the last column there."
    example = "attach 206/8GA at 2248"


class Enter(Order):
    unit: Unit
    at: Hex | None = None
    to: Hex | None = None
    via: list[Hex] = []
    overstack: bool = False

    syntax = "enter {unit} [at {at}] [to {to}] [via {via}] [overstack]"
    help = "Bring a reinforcement on, and move it. A Pact unit comes on at the hex that it was assigned."
    example = "enter A/1/11C at 3917 to 2621"


class Exit(Order):
    units: list[Unit]
    at: Hex | None = None

    syntax = "exit {units} [at {at}]"
    help = "Move Soviet units to an exit hex and off the map, for victory points."
    example = "exit 29/20G at 1126"


class FlipAll(Order):
    formation: Formation | None = None

    syntax = "flip all [of {formation}]"
    help = "Flip every unit that has not moved, or every such unit of one formation."
    example = "flip all of 11C"


class Flip(Order):
    units: list[Unit]

    syntax = "flip {units}"
    help = "In your initial phase, take 1 FP without moving, so as to be free to move later in the turn."
    example = "flip A/1/11C"


class Bombard(Order):
    target: Enemy
    unit: Unit
    rockets: int = 1
    chemicals: bool = False

    syntax = "bombard|counterbattery {target} with {unit} [rockets {rockets}] [chemicals]"
    help = "Counterbattery fire, by artillery that has not moved in this phase, at enemy artillery in range."
    example = "bombard HOW/11 with DAG/20G rockets 2"


class Demolish(Order):
    hex: Hex
    across: Hex

    syntax = "demolish {hex} {across}"
    help = "Try to blow the bridge between two hexes: on 1-5 with a unit in either, otherwise on a 1."
    example = "demolish 1738 1739"


class Forfeit(Order):
    units: list[Unit] = []

    syntax = "forfeit [{units}]"
    help = "Let the phase end without these reinforcements, or any that are still waiting. They are lost for good."
    example = "forfeit 944/20G"


class Station(Order):
    units: list[Unit]

    syntax = "station {units}"
    help = "Keep arriving Pact helicopters off the map for good, to give support near the east edge."
    example = "station 20/8GA"


class Convert(Order):
    unit: Unit

    syntax = "convert {unit}"
    help = "Leave a unit's vehicles behind, and replace it with airmobile counters."
    example = "convert 29/20G"


class Reconvert(Order):
    unit: Unit

    syntax = "reconvert {unit}"
    help = "Restore a converted unit from the airmobile counters that have come back to its vehicles."
    example = "reconvert 29/20G"


class Lift(Order):
    unit: Unit
    to: Hex
    helicopter: Unit
    via: list[Hex] = []
    overstack: bool = False

    syntax = "lift {unit} to {to} by {helicopter} [via {via}] [overstack]"
    help = "Fly an airmobile unit, by the safest path in range or the one given."
    example = "lift 1/AM to 1636 by 20/8GA"


class Drop(Order):
    units: list[Unit]
    hexes: list[Hex]

    syntax = "drop {units} in|at {hexes}"
    help = "The turn's whole airdrop, before any unit moves: the first unit in the first hex, and so on."
    example = "drop 1/393/103 2/393/103 3/393/103 in 1530 1531 1532"


class Deliver(Order):
    unit: Unit
    to: Hex

    syntax = "deliver {unit} to {to}"
    help = "Fly one of this turn's motor rifle or artillery reinforcements to an airhead."
    example = "deliver 170/57G to 3737"


class Contaminate(Order):
    hexes: list[Hex]

    syntax = "contaminate {hexes}"
    help = "Open the Rhein-Main Raid by laying chemicals that slow NATO in these hexes."
    example = "contaminate 3518 3419 3319 3220"


class Strike(Order):
    targets: list[Place]

    syntax = "strike {targets}"
    help = "Open turn 1 with the pre-emptive air strike, on units or on groups of seven hexes as the scenario says."
    example = "strike HOW/11 Air/11 3/III"


class Interdict(Order):
    hexes: list[Hex]
    points: int = 1

    syntax = "interdict {hexes} [with {points}]"
    help = "As a turn opens, put 1 to 4 Air Points on each hex. The first enemy to enter it gains that many FP."
    example = "interdict 1838 1938 with 2"


class Nuke(Order):
    hex: Hex
    weapon: Weapon
    carrier: Unit | None = None

    syntax = "nuke {hex} with {weapon} [from {carrier}]"
    help = "Fire a Pact nuclear weapon. Without a unit named, the first that can fire it does."
    example = "nuke 1738 with missile-20kt from DAG/20G"


class Plot(Order):
    weapon: Weapon
    target: Place
    carrier: Unit | None = None

    syntax = "plot {weapon} on {target} [from {carrier}]"
    help = "Secretly aim a NATO nuclear weapon at a hex or a Pact unit, for the next turn."
    example = "plot cannon-1kt on 29/20G from HOW/11"


class Issue(Order):
    unit: Unit

    syntax = "issue adm to {unit}"
    help = "Secretly give a unit an atomic demolition munition, for its first phase of the next turn."
    example = "issue adm to A/1/11C"


class Detonate(Order):
    hex: Hex

    syntax = "detonate {hex}"
    help = "Straight after its holder's move, fire a demolition munition in a hex on its path."
    example = "detonate 1838"


class PlaceUnit(Order):
    unit: Unit
    hex: Hex

    syntax = "place {unit} in|at {hex}"
    help = "Set a unit up. Those that you leave out take their places in the ready deployment."
    example = "place A/1/11C in 1840"


class Support(Order):
    units: list[Unit] = []
    air: int = 0
    chemicals: bool = False
    releaser: Unit | None = None
    from_air: bool = False

    syntax = "support [{units}] [air {air}] [chemicals] [from {releaser}] [?from_air from aircraft]"
    help = "Help a defence with artillery, helicopters, Air Points or chemicals."
    example = "support HOW/11 air 2"


class Retreat(Order):
    to: Hex | None = None
    via: list[Hex] = []

    syntax = "retreat [to {to}] [via {via}]"
    help = "Fall back, and gain 1 FP less for each hex."
    example = "retreat to 1636"


class Advance(Order):
    units: list[Unit]
    to: Hex | None = None
    via: list[Hex] = []

    syntax = "advance {units} [to {to}] [via {via}]"
    help = "Advance after combat. With no hex given, the units follow the path of retreat to its end."
    example = "advance 29/20G to 1738"


class Lose(Order):
    units: list[Unit]

    syntax = "lose {units}"
    help = "Give up units from a hex that is overstacked."
    example = "lose Tk/20G"


class Resupply(Order):
    units: list[Unit]

    syntax = "resupply {units}"
    help = "Name the two air-delivered units that your airheads supply."
    example = "resupply DAG/57G L/8GA"


class DeclareChemicals(Order):
    syntax = "declare chemicals"
    help = "Make this NATO's one turn of chemical warfare."
    example = "declare chemicals"

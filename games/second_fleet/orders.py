"""Everything that a player can order."""

from typing import Annotated, Literal

from games.kit.fields import Enemy, Hex, Name, Pattern, Place, Unit
from games.kit.orders import Order
from games.kit.syntax import Phrase
from games.second_fleet.rows import Facility, Strategy

Arm = Literal["surface", "submarine", "air"]
Kind = Literal["torpedo", "ssm", "bombing", "asw", "cruise", "close-combat"]
Salvo = Literal["normal", "intensive", "maximum", "nuclear"]
Mission = Literal["interception", "reconnaissance", "coordination", "mining"]
Missile = Literal["harpoon", "maverick", "sea-eagle"]
Quarry = Literal["ships", "submarines"]
ZoneName = Annotated[str, Name("zone")]
Marker = Annotated[str, Pattern(r"t[fg][1-8]", "a group from TF1 to TF8", "GROUP")]


class Activate(Order):
    arm: Arm

    syntax = "activate {arm}"
    help = "Choose this segment's unit type. Your first move or attack does that too; alone, it passes with that type."
    example = "activate air"


class Move(Order):
    units: list[Unit]
    to: Hex | None = None
    toward: Hex | None = None
    via: list[Hex] = []
    fast: bool = False
    extended: bool = False
    refuel: bool = False

    syntax = "move {units} [to {to}] [toward|towards {toward}] [via {via}] [?fast at full speed] [extended] [refuel]"
    help = "Move a stack, a group or a submarine, or fly aircraft to a base. `toward` goes as far as the turn allows."
    example = "move TF1 toward 3311"


class Share(Phrase):
    target: Enemy
    points: int = 0
    bonus: int = 0

    syntax = "{target} [{points}] [plus {bonus}]"


class Firer(Phrase):
    unit: Unit
    salvo: Salvo | None = None
    missile: Missile | None = None

    syntax = "{unit} [{salvo}] [{missile}]"


class Attack(Order):
    place: Place
    units: list[Unit]
    kind: Kind | None = None
    base: Facility | None = None
    salvo: Salvo = "normal"
    missile: Missile | None = None
    escort: list[Unit] = []
    firing: list[Firer] = []
    shares: list[Share] = []
    coordinate: int = 0
    launch: Hex | None = None
    via: list[Hex] = []
    back: list[Hex] = []
    land: Hex | None = None
    extended: bool = False
    refuel: bool = False

    syntax = (
        "attack {place} with {units} [{kind}] [{base}] [{salvo}] [using {missile}] [escort {escort}] "
        "[firing {firing}] [at {shares}] [coordinate {coordinate}] [from {launch}] [via {via}] [back {back}] "
        "[land {land}] [extended] [refuel]"
    )
    help = "Attack a detected unit, a hex or a base. Aircraft fly out, attack and fly home on this one order."
    example = "attack 3011 with Byrd Scott Luce ssm at Frnze 21 Obrsv 3"


class Form(Order):
    marker: Marker
    units: list[Unit]

    syntax = "form {marker} with {units}"
    help = "Make a group of just these ships or groups, before any ship acts. Four combat ships make a Task Force."
    example = "form TF1 with Kiev Frnze Tula Udloy"


class Disband(Order):
    marker: Marker

    syntax = "disband {marker}"
    help = "Break up a group, before any ship acts."
    example = "disband TF1"


class Assign(Order):
    units: list[Unit]
    mission: Mission
    zone: ZoneName
    quarry: Quarry | None = None
    seek: list[Enemy] = []

    syntax = "assign {units} to {mission} in [north] {zone} [sea|isles] [{quarry}] [seek {seek}]"
    help = "Send aircraft on a strategic mission for the whole day. Reconnaissance may say what to look for first."
    example = "assign P3/1 to reconnaissance in barents submarines"


class Patrol(Order):
    units: list[Unit]

    syntax = "assign {units} to cap"
    help = "Fly combat air patrol over their own base, from the next CAP Phase until they are released."
    example = "assign F14/1 F14/2 E2 to cap"


class Release(Order):
    units: list[Unit]

    syntax = "release {units}"
    help = "Take aircraft off combat air patrol from the next CAP Phase."
    example = "release F14/2"


class Depth(Order):
    way: Literal["dive", "rise"]
    units: list[Unit]

    syntax = "{way} {units}"
    help = "Enter or leave deep mode in the next Submarine Mode Phase."
    example = "dive Volga"


class Mine(Order):
    hex: Hex
    unit: Unit

    syntax = "mine {hex} with {unit}"
    help = "Lay a mine in the next Mine Segment, with an aircraft on a mining mission or a Soviet submarine."
    example = "mine 3516 with T95F"


class Invade(Order):
    hex: Hex
    units: list[Unit] = []
    paratroops: int = 0
    escort: list[Unit] = []

    syntax = "invade {hex} [with {units}] [paratroops {paratroops}] [escort {escort}]"
    help = "In the next Invasion Phase, land marines from assault ships, commandos from submarines, or paratroops."
    example = "invade 3308 with Cshky paratroops 2 escort M23 S24"


class Replenish(Order):
    unit: Unit
    source: Unit | None = None
    stores: list[Literal["ammunition", "fuel", "bomb"]] = []

    syntax = "replenish {unit} [from {source}] [{stores}]"
    help = "Refill in the next Replenishment Phase, in port or from a supply ship, which spends a point for each word."
    example = "replenish Byrd from Cmden ammunition fuel"


class Land(Order):
    units: list[Unit]
    hex: Hex

    syntax = "land {units} at {hex}"
    help = "Choose the airfield to which aircraft return from their strategic mission tonight."
    example = "land P3/1 at 3516"


class Deploy(Order):
    units: list[Unit]
    hexes: list[Hex]

    syntax = "place {units} in|at {hexes}"
    help = "Set up units. Further hexes are your next choices, should the first be taken."
    example = "place Frnze in 2516"


class Swap(Order):
    unit: Unit
    other: Unit

    syntax = "swap {unit} with {other}"
    help = "At set-up, exchange two ships of one type and nation, or bring in Burke or Krmln."
    example = "swap Luce with Burke"


class HeavyWing(Order):
    carrier: Unit

    syntax = "heavy-wing {carrier}"
    help = "At set-up, give a US carrier a second A6 in place of two F18."
    example = "heavy-wing Rsvlt"


class Adopt(Order):
    strategy: Strategy

    syntax = "strategy {strategy}"
    help = "Choose the Soviet strategy as the campaign is set up."
    example = "strategy unrestricted"


class Proceed(Order):
    what: Literal["intercept", "bounce", "evacuate", "abort"]

    syntax = "{what}"
    help = "Agree to what you are asked: intercept a raid, bounce, evacuate an airfield, or abort a raid."
    example = "intercept"


class Lose(Order):
    units: list[Unit]

    syntax = "lose {units}"
    help = "Name an air unit for each step that you lose."
    example = "lose F18/1"


class Pick(Order):
    units: list[Place]

    syntax = "pick {units}"
    help = "Name the victims of mines or an accident, a decoy, or the hex that you are asked for."
    example = "pick Knox"


class Stack(Order):
    units: list[Unit]

    syntax = "stack {units}"
    help = "Put the ships under attack in order, from the top down. Those left out go underneath."
    example = "stack Rsvlt Vncns Knox"


class Aim(Order):
    shares: list[Share]

    syntax = "aim at {shares}"
    help = "Share an attack's points among its targets. `plus` spends tactical coordination on a target."
    example = "aim at Frnze 21 plus 2 Obrsv 3"


class Fire(Order):
    salvo: Salvo = "normal"
    units: list[Unit] = []

    syntax = "fire [{salvo}] [with {units}]"
    help = "Use area anti-air missiles, or reply in close combat, with all your ships or with those named."
    example = "fire intensive"


class Search(Order):
    quarry: Quarry | None = None
    target: Enemy | None = None

    syntax = "search [{quarry}] [at {target}]"
    help = "Use a reconnaissance aircraft on the best target of a kind, or on the one that you name."
    example = "search at Frnze"


Noted = Depth | Mine | Invade | Replenish | Land | Deploy | Form
"""Orders that are kept, in secret, until their phase comes."""

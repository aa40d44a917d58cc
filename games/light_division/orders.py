"""What a player can write: operational actions, plans, and answers."""

from typing import Literal

from games.kit.fields import Enemy, Formation, Hex, Ratio, Unit
from games.kit.orders import Order
from games.light_division.state import Mission

Pace = Literal["tactical", "operational", "strategic", "non-combat"]
AttackKind = Literal["hasty", "prepared", "concentrated"]
TeamBox = Literal["long-range", "tactical"]


class Move(Order):
    units: list[Unit]
    to: Hex
    pace: Pace | None = None
    dismount: bool = False

    syntax = "move {units} to {to} [{pace}] [dismount]"
    help = "Activate a unit, a task force or a helicopter, and move it by the cheapest path. One action."
    example = "move 1/325 to 3823"


class MoveVia(Order):
    units: list[Unit]
    path: list[Hex]
    pace: Pace | None = None
    dismount: bool = False

    syntax = "move {units} via {path} [{pace}] [dismount]"
    help = "Move along the hexes given, each next to the one before."
    example = "move 1/325 via 3722 3823"


class MoveToward(Order):
    units: list[Unit]
    goal: Hex

    syntax = "move {units} toward|towards {goal}"
    help = "Move as near to a hex as one activation allows, wherever the enemy has gone by then."
    example = "move 1/325 toward 2629"


class March(Order):
    formation: Formation
    goal: Hex

    syntax = "march {formation} to|toward|towards {goal}"
    help = "Move each fresh ground unit of a formation toward a hex, the nearest first. One action each."
    example = "march 82 to 2629"


class Attack(Order):
    hex: Hex
    units: list[Unit]
    kind: AttackKind | None = None
    origin: Hex | None = None
    path: list[Hex] = []
    joined: list[Unit] = []
    using: list[Unit] = []
    waves: list[Unit] = []
    support: list[Unit] = []
    as_able: bool = False
    odds: Ratio | None = None
    advance: bool = False
    dismount: bool = False

    syntax = (
        "attack {hex} with {units} [{kind}] [from {origin}] [via {path}] [joined by {joined}] [using {using}] "
        "[wave {waves}] [support {support}] [?as_able as able] [only at {odds} or better] [advance] [dismount]"
    )
    help = (
        "Activate units, move them up if need be, and attack every enemy next to them. One action, and one more for "
        "each supporter; `as able` leaves out any that cannot fire, or that the roll cannot pay for."
    )
    example = "attack 3924 with 1/325 support 1/319 only at 3-1 or better advance"


class Fortify(Order):
    units: list[Unit]
    dismount: bool = False

    syntax = "fortify {units} [dismount]"
    help = "Build an Improved Position, or make one a Strongpoint. One action."
    example = "fortify 1/325"


class Rest(Order):
    units: list[Unit]
    dismount: bool = False

    syntax = "rest {units} [dismount]"
    help = "Spend an action without passing: the units are activated, do nothing, and are fatigued."
    example = "rest A-1/75"


class Lift(Order):
    units: list[Unit]
    to: Hex
    by: Unit | None = None

    syntax = "lift {units} to {to} [by {by}]"
    help = "Airmobile movement (US). Lines in a row for one headquarters are one action."
    example = "lift 1/325 to 3121 by HQ/82"


class Drop(Order):
    units: list[Unit]
    hex: Hex

    syntax = "drop {units} in|at|on {hex}"
    help = "Parachute drop (US). Lines in a row are one action, and a cycle allows one drop."
    example = "drop 1/325 A-1/75 in 3722"


class Finish(Order):
    syntax = "finish"
    help = "Close a drop or a lift that took your last action. In a list, your next line does this by itself."
    example = "finish"


class Land(Order):
    units: list[Unit]
    hex: Hex
    support: list[Unit] = []
    as_able: bool = False

    syntax = "land {units} at|in|on {hex} [support {support}] [?as_able as able]"
    help = "Amphibious assault (US) by an MEU, with or without a Marine tank company. Three a cycle at most."
    example = "land 22MEU A-1TK at 2228"


class Strike(Order):
    hex: Hex
    units: list[Unit]

    syntax = "strike {hex} with {units}"
    help = "Air strike (US, optional) by an A-10 and any attack helicopters. One action for each."
    example = "strike 4015 with 353TFS"


class Place(Order):
    units: list[Unit]
    hex: Hex

    syntax = "place {units} in|at {hex}"
    help = "Set a unit up, or deploy it from its box. A headquarters brings its helicopters."
    example = "place 1RVGD in 3924"


class Assign(Order):
    units: list[Unit]
    mission: Mission

    syntax = "assign {units} to {mission}"
    help = "Give air units their secret mission. A unit that you leave out flies the mission it is better at."
    example = "assign VF-1 VF-2 to superiority"


class AssignTeams(Order):
    number: int
    box: TeamBox

    syntax = "assign {number} teams|team to {box}"
    help = "Put special forces teams in one mission box, secretly and for good. The rest go in the other."
    example = "assign 4 teams to long-range"


class Choose(Order):
    units: list[Unit]

    syntax = "choose|buy {units}"
    help = "Take variable reinforcements. What you do not take is lost."
    example = "choose HQ/82 1/504"


class Defend(Order):
    units: list[Unit]

    syntax = "defend with {units}"
    help = "Name the battalion, or up to three companies, that fights for each attacked hex."
    example = "defend with 1/325"


class Support(Order):
    units: list[Unit]

    syntax = "support {units}"
    help = "Add one artillery unit, up to three helicopters and up to two ships to a defence."
    example = "support 1/319"


class UseAdvantage(Order):
    syntax = "use advantage"
    help = "Spend a Tactical Advantage on this combat."
    example = "use advantage"


class Posture(Order):
    posture: Literal["mobile", "entrenched"]

    syntax = "posture {posture}"
    help = "A mobile defence retreats before it takes a loss. An entrenched one never does, and costs attackers more."
    example = "posture mobile"


class Retreat(Order):
    units: list[Unit]
    to: Hex

    syntax = "retreat {units} to {to}"
    help = "Say where units end their three-hex retreat."
    example = "retreat 101 to 3921"


class LoseTeam(Order):
    box: TeamBox

    syntax = "lose {box} team"
    help = "Say which mission box loses a special forces team."
    example = "lose tactical team"


class Lose(Order):
    unit: Unit

    syntax = "lose {unit}"
    help = "Choose the unit to be eliminated."
    example = "lose 1/325"


class Advance(Order):
    units: list[Unit]
    to: Hex

    syntax = "advance {units} to|into {to}"
    help = "Move activated attackers into a hex that the defenders have left."
    example = "advance 1/325 to 3924"


class Tire(Order):
    unit: Unit

    syntax = "fatigue {unit}"
    help = "Choose the unit that your roll of 0 fatigues."
    example = "fatigue A-1/75"


class Pick(Order):
    unit: Enemy

    syntax = "pick {unit}"
    help = "Choose the enemy unit that a result falls on."
    example = "pick 1RVGD"


class Bomb(Order):
    hex: Hex

    syntax = "bomb {hex}"
    help = "Choose the target of a B-52 attack."
    example = "bomb 4015"


class Airhead(Order):
    division: Formation
    hex: Hex

    syntax = "airhead {division} at|in {hex}"
    help = "Give an airfield to the division that alone may be airlifted into it."
    example = "airhead 82 at 3924"


class Send(Order):
    box: Literal["overland", "airlift"]

    syntax = "send by {box}"
    help = "Choose the box for Soviet special reinforcements."
    example = "send by airlift"

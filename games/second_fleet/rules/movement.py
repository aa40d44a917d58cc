"""Declares the move order, for ships, submarines and aircraft (5.0)."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, is_allowed
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.units import names_of
from games.second_fleet.rules import activation
from games.second_fleet.rules.activation import ForceOrder, force_of
from games.second_fleet.rules.airfields import airfields_for, would_strand
from games.second_fleet.rules.flights import Flight, check_room_tonight, plan_transfer, take_off
from games.second_fleet.rules.sailing import SeaMove, sail
from games.second_fleet.rules.sorties import Sortie
from games.second_fleet.state import State, Unit


class Move(ForceOrder):
    units: list[UnitName]
    to: Hex | None = None
    toward: Hex | None = None
    via: list[Hex] = []
    fast: bool = False
    extended: bool = False
    refuel: bool = False
    extending: list[UnitName] = []
    anyway: bool = False

    syntax = (
        "move {units} [to {to}] [toward|towards {toward}] [via {via}] [?fast at full speed] [extended] "
        "[extending {extending}] [refuel] [anyway]"
    )
    help = "Move a stack, a group or a submarine, or fly aircraft to a base. `toward` goes as far as the turn allows."
    example = "move TF1 toward 3311"
    wording = (
        "sail|steam|fly|rebase|transfer|ferry|set course|cruise|sprint|shadow|escort|chase|pursue|put in|put into|dock|"
        "put into port|make port|enter port|return to port; "
        "escort|escorted by = with"
    )

    def check(self, view: State, side: Side) -> "Move":
        force = force_of(view, self.units)
        if force[0].arm == "air":
            self.flight(view, force)
            return self
        *via, to = self._sea_path(view, force)
        return Move(self.units, to, via=via, fast=self.fast, anyway=self.anyway)

    def flight(self, state: State, force: Sequence[Unit]) -> Flight:
        flight = take_off(
            state, force, names_of(force), names_of(force) if self.extended else self.extending, self.refuel
        )
        if self.toward or self.fast or not (self.to or self.via):
            raise Illegal("aircraft fly to a base", "5.4", 'Write "move UNIT to HEX".')
        flight = plan_transfer(state, flight, self.via, self.to or self.via[-1])
        check_room_tonight(state, flight, self.anyway)
        return flight

    def _sea_path(self, state: State, force: Sequence[Unit]) -> list[str]:
        if state.active and activation.is_under_way(state, force):
            if state.active.moved:
                raise Illegal(f"{force[0].name} has made its move", "4.4")
            if not force[0].group and len(activation.named_units(state, state.side, self.units)) < len(force):
                raise Illegal(f"{', '.join(names_of(force))} were activated together, and must move together", "4.4")
        if self.extended or self.extending or self.refuel:
            raise Illegal("only aircraft fly at extended range or refuel in the air", "24.7")
        if bool(self.toward) == bool(self.to or self.via):
            raise Illegal("say where to go", hint='Write either "to HEX", "via HEX..." or "toward HEX".')
        move = SeaMove(state, force, fast=self.fast)
        return (
            move.path_toward(self.toward, self.anyway)
            if self.toward
            else move.path_through(self._waypoints(), self.anyway)
        )

    def _waypoints(self) -> list[str]:
        return [*self.via, self.to] if self.to else self.via

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        force = force_of(state, self.units)
        flight = self.flight(state, force) if force[0].arm == "air" else None
        active = yield from activation.begin(state, force)
        active.moved = True
        yield from Sortie(state, flight).fly() if flight else sail(state, force, self._waypoints(), fast=self.fast)

    def describe(self, view: State, side: Side) -> Iterable[str]:
        return [] if force_of(view, self.units)[0].arm == "air" else [f"Path: {' - '.join(self._waypoints())}"]

    @classmethod
    def options_for(cls, view: State, force: Sequence[Unit]) -> Iterable[Option]:
        units = activation.names_in_order(view, force)
        if force[0].arm == "air":
            start = view.hex_of(force[0])
            fields = [] if force[0].carrier else airfields_for(view, force)
            for hex in fields:
                if 0 < view.distance(start, hex) <= min(view.face(unit).movement for unit in force):
                    full = bool(would_strand(view, force, hex))
                    yield Option(Move(units, hex, anyway=full), hex, "full" if full else str(view.distance(start, hex)))
        elif not (view.active and activation.is_under_way(view, force) and view.active.moved):
            courses = SeaMove(view, force).courses()
            for hex, (length, loss) in courses.items():
                yield Option(Move(units, hex, anyway=bool(loss)), hex, loss or str(length))
            if is_allowed(SeaMove, view, force, fast=True):
                for hex, (_, loss) in SeaMove(view, force, fast=True).courses().items():
                    if hex not in courses:
                        yield Option(Move(units, hex, fast=True, anyway=bool(loss)), hex, loss or "fast")

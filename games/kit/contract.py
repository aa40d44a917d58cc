"""Defines `Game`, the class that a game subclasses to give the referee its rules."""

import tomllib
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import msgspec

from games.kit import conditions as _conditions  # noqa: F401  (declares the conditions that every game has)
from games.kit.board import Board
from games.kit.charts import Chart
from games.kit.errors import Refused
from games.kit.events import Event
from games.kit.flow import Flow
from games.kit.language.parser import Language
from games.kit.lessons import Lesson
from games.kit.orders import Condition, Order, Policy
from games.kit.pack_cache import PackCache
from games.kit.pack_io.files import read_folder
from games.kit.packs import Pack, Schema
from games.kit.questions import AnyQuestion
from games.kit.reference import Reference
from games.kit.scene import Scene
from games.kit.sides import Side, Viewer
from games.kit.staff import Chance, StaffLines
from games.kit.state import GameState

P = TypeVar("P")
S = TypeVar("S", bound=GameState[Any])
T = TypeVar("T")


class Scenario(NamedTuple):
    name: str
    title: str
    summary: str
    turns: int
    sides: Mapping[Side, str] | None = None
    """The sides' names, where they differ from the game's."""


class Balance(msgspec.Struct):
    """Counts how a scenario's games ended, with the same built-in player on both sides and no optional rule."""

    player: str
    games: int
    wins: dict[Side, int]


class Game(ABC, Generic[P, S]):
    """Holds one game's rules. `P` is its components, built once from a pack, and `S` its state.

    The kit finds its orders, policies, conditions and events among the classes that its package defines.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    sides: ClassVar[Mapping[Side, str]]
    revision: ClassVar[int] = 1
    older_revisions: ClassVar[Mapping[int, str]] = {}
    """Names the release that has each earlier revision, such as {1: "pbem 1.0"}. A replay of an old record needs it."""
    options: ClassVar[Mapping[str, str]] = {}
    """Each optional rule's name, and a sentence that explains it."""
    passes_files: ClassVar[bool] = False
    """Whether a turn may carry files. A door then writes a line `file SHA256 NAME` for each."""
    pack_folder: ClassVar[Path]
    pack_schema: ClassVar[Schema]
    counter_tables: ClassVar[Sequence[str]] = ("counters.csv", "units.csv")
    """The pack's files whose first column names counters. Each such counter can be given a picture."""
    d10_from_zero: ClassVar[bool] = False
    """Whether its ten-sided die reads from 0 to 9, as `dice.d10` does. Dice logs then show face 10 as 0."""
    summary: ClassVar[str] = ""
    """What the game is about, in a sentence or two."""
    counter_key: ClassVar[Mapping[str, str]] = {}
    """Explains each figure, badge and look of a counter, such as {"8-12": "Attack and defence strengths."}."""
    label_key: ClassVar[Mapping[str, str]] = {}
    """Explains each word that an `Option` shows on a hex, such as {"drop": "Drop by parachute here."}."""
    search_work: ClassVar[int] = 1000
    """What the general may spend on a phase, in segments played and answers of the staff. Aim for about 3 s in
    the first scenario."""
    search_rollouts: ClassVar[int] = 36
    """The general looks as far ahead as it can while it affords this many rollouts. Raise it if `evaluate` is good."""
    state_type: type[S]

    def __init__(self) -> None:
        self._components: PackCache[P] = PackCache()

    @abstractmethod
    def build(self, pack: Pack) -> P:
        """Turn a pack into the components that the rules read. Raise `BadPack` where files contradict each other."""

    @abstractmethod
    def scenarios(self, components: P) -> Sequence[Scenario]:
        """Return the scenarios, the shortest first."""

    @abstractmethod
    def start(self, components: P, scenario: str, options: list[str]) -> S:
        """Return a scenario's state before anything has happened."""

    @abstractmethod
    def play(self, state: S) -> Flow[None]:
        """Play one short segment: one order, or one automatic stage. Setting `state.outcome` ends the match."""

    @abstractmethod
    def view(self, state: S, viewer: Viewer) -> S:
        """Build a new state from what the viewer knows. It may share parts with `state`, which may be a view too."""

    @abstractmethod
    def board(self, state: S) -> Board:
        """Return the map in play, which is the same for every viewer and all through the match."""

    @abstractmethod
    def scene(self, view: S) -> Scene:
        """Return the view's pieces, markers and scores."""

    def staff(self, view: S, side: Side, question: AnyQuestion) -> StaffLines:
        """Return the built-in player's next lines for an `Action`, or its whole answer to a `Plan`.

        It is asked again until it ends the phase. The first line must be legal. Write either this, or `plans` and
        `staff_by_plan`.
        """
        return self.staff_by_plan(view, side, question, next(iter(self.plans(view, side)), None))

    def plans(self, view: S, side: Side) -> Sequence[Hashable]:
        """Return the few ways in which the staff could play this side now, its own first. The general needs them."""
        return ()

    def staff_by_plan(self, view: S, side: Side, question: AnyQuestion, plan: Any) -> StaffLines:
        """Do as `staff`, following one of `plans`. It may be one from an earlier turn, or from a sampled position."""
        raise NotImplementedError(f"{self.name} needs `staff`, or `plans` and `staff_by_plan`")

    def evaluate(self, state: S, side: Side) -> float:
        """Rate a whole position for a side, from -1 for a sure loss to 1 for a sure win. It must be cheap."""
        return 0.0

    def sample(self, view: S, side: Side, chance: Chance) -> S:
        """Turn a copy of a side's view into a whole position that agrees with it, by guessing what is hidden."""
        return self.for_practice(view)

    def search_budget(self, view: S) -> int:
        """Return the general's work for a phase. It is twice `search_work` in a scenario longer than the first."""
        is_longer = self.scenario(view.pack, view.scenario).turns > self.scenarios(view.pack)[0].turns
        return self.search_work * (2 if is_longer else 1)

    def names(self, view: S, side: Side, category: str) -> Collection[str]:
        """Return the names that a `Name` field of that category may hold. Override it for speed or new categories.

        Include own units that have not arrived or are destroyed, so that the rules can say what is wrong.
        """
        pieces = self.scene(view).pieces
        if category == "formation":
            return sorted({piece.formation for piece in pieces if piece.side == side and piece.formation})
        return [piece.name for piece in pieces if (piece.side == side) == (category == "unit")]

    def overlays(self, view: S, piece: str | None) -> Mapping[str, Iterable[str]]:
        """Return named sets of hexes for the web map: zones of control and supply or, for one piece, its range."""
        return {}

    def reach(self, view: S, piece: str) -> Iterable[str]:
        """Return the hexes that a piece could move to. It is used while the open question has no options for it."""
        return ()

    def ranges(self, view: S, piece: str) -> Mapping[str, Iterable[str]]:
        """Return the hexes that each of a piece's weapons can strike. By default these are its overlays."""
        return self.overlays(view, piece)

    def charts(self, components: P) -> Sequence[Chart]:
        """Return the charts that players may look up, with the values of this pack."""
        return ()

    def invariants(self, state: S) -> None:
        """Assert what must hold between segments. Tests and self-play call it."""
        return

    def adopt_pack(self, state: S) -> None:
        """Refresh whatever the state has copied from its pack, after a correction has changed `state.pack`."""
        return

    def for_practice(self, view: S) -> S:
        """Turn a copy of a side's view into a position that both sides can play, from which a sandbox begins."""
        return view

    # What follows is the same for every game.

    @property
    def has_general(self) -> bool:
        """Tell whether the game has plans for the general. If not, the staff plays in its place."""
        return type(self).plans is not Game.plans

    @cached_property
    def shipped_pack(self) -> Pack:
        return read_folder(self.pack_schema, self.pack_folder)

    @cached_property
    def usual_mails(self) -> Mapping[str, int]:
        """Return, by scenario, how many mails both players send in all, as `tools/measure_mails.py` measured."""
        measured = self.pack_folder.with_name("mails.toml")
        return tomllib.loads(measured.read_text()) if measured.exists() else {}

    @cached_property
    def balance(self) -> Mapping[str, Balance]:
        """Return, by scenario, how self-play ended, as `tools/measure_balance.py` measured."""
        measured = self.pack_folder.with_name("balance.toml")
        return msgspec.toml.decode(measured.read_bytes(), type=dict[str, Balance]) if measured.exists() else {}

    @cached_property
    def reference(self) -> Reference:
        return Reference.read(self.pack_folder.with_name("reference"))

    @cached_property
    def lessons(self) -> Sequence[Lesson]:
        return [Lesson.read(file) for file in sorted(self.pack_folder.with_name("lessons").glob("*.toml"))]

    @cached_property
    def lesson_pack(self) -> Pack:
        """Return the shipped pack with the lessons' scenarios laid over it."""
        folder = self.pack_folder.with_name("lessons") / "pack"
        return read_folder(self.pack_schema, folder, self.shipped_pack) if folder.exists() else self.shipped_pack

    @cached_property
    def sample_board(self) -> Board:
        """Return the last scenario's map, whose legend the reference's diagrams use."""
        return self.board(self.opening(self.scenarios(self.components())[-1].name))

    def components(self, pack: Pack | None = None) -> P:
        chosen = pack or self.shipped_pack
        return self._components.get(chosen.hash, lambda: self.build(chosen), lambda _: len(chosen.encode()))

    def scenario(self, components: P, name: str) -> Scenario:
        scenarios = {scenario.name: scenario for scenario in self.scenarios(components)}
        if name not in scenarios:
            raise Refused(f'{self.title} has no scenario "{name}". It has {", ".join(scenarios)}')
        return scenarios[name]

    def side_names(self, state: S) -> Mapping[Side, str]:
        return self.scenario(state.pack, state.scenario).sides or self.sides

    def opening(self, scenario: str, options: Iterable[str] = (), pack: Pack | None = None) -> S:
        """Check the scenario and the options, and return the opening state."""
        components, chosen = self.components(pack), sorted(set(options))
        self.scenario(components, scenario)
        if unknown := [option for option in chosen if option not in self.options]:
            raise Refused(f'{self.title} has no option "{unknown[0]}". It has {", ".join(self.options) or "none"}')
        state = self.start(components, scenario, chosen).with_pack(components)
        state.revision = self.revision
        return state

    def view_of(self, state: S, viewer: Viewer) -> S:
        view = self.view(state, viewer).with_pack(state.pack)
        view.options, view.turn, view.outcome = state.options, state.turn, state.outcome
        view.revision, view.viewer = state.revision, viewer
        return view

    def _declared(self, base: type[T]) -> list[type[T]]:
        module = type(self).__module__
        packages = (f"{module.rpartition('.')[0] or module}.", "games.kit.")
        found = list(base.__subclasses__())
        for subclass in found:
            found.extend(each for each in subclass.__subclasses__() if each not in found)
        return [kind for package in packages for kind in found if f"{kind.__module__}.".startswith(package)]

    @cached_property
    def language(self) -> Language:
        return Language(self._declared(Order), self._declared(Policy), self._declared(Condition))

    @cached_property
    def _events(self) -> dict[str, type[Event]]:
        events: dict[str, type[Event]] = {}
        for event in self._declared(Event):
            if events.setdefault(event.__name__, event) is not event:
                raise TypeError(f"{self.name} has two events called {event.__name__}")
        return events

    def event(self, stored: Mapping[str, Any]) -> Event:
        return msgspec.convert(stored, self._events[stored["is"]])


AnyGame = Game[Any, Any]

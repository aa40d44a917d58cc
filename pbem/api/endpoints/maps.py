"""Serve the map as data and as pictures."""

from typing import Annotated

from django.conf import settings
from msgspec import Meta, Struct

from games.kit import board
from games.kit.errors import Refused
from games.kit.scene import Scene
from pbem.api.base import Count, MatchEndpoint, Word, operation
from pbem.api.endpoints.history import scene_after
from pbem.packs.scans import scan_for
from pbem.reports.pictures import map_picture, map_svg


class Hex(Struct):
    hex: str
    terrain: str
    features: list[str]
    name: str
    neighbours: list[str]


class Hexside(Struct):
    hex: str
    neighbour: str
    features: list[str]


class Terrain(Struct):
    hexes: list[Hex]
    hexsides: list[Hexside]
    legend: dict[str, str]
    credit: str


class ForPiece(Struct):
    piece: Annotated[str, Meta(description="Add this piece's own areas, such as its range.")] = ""


class AtStep(Struct, kw_only=True):
    step: Annotated[Count, Meta(description="Show the position after this step. By default the latest.")] | None = None


class Framing(AtStep, kw_only=True):
    around: Annotated[Word, Meta(description="Show only the part around this hex.")] | None = None


class Board(MatchEndpoint):
    @operation()
    def get(self) -> Terrain:
        """List every hex and hexside. They stay the same all through the match."""
        map = self.position.board
        hexes = [
            Hex(name, row.terrain, row.features, row.name, list(map.grid.neighbours(name)))
            for name, row in map.hexes.items()
        ]
        hexsides = [Hexside(row.hex, row.neighbour, row.features) for row in map.hexsides]
        return Terrain(hexes, hexsides, {key: style.label for key, style in map.sheet.legend.items()}, map.sheet.credit)


class Overlays(MatchEndpoint):
    @operation()
    def get(self, query: ForPiece) -> dict[str, list[str]]:
        """Get named sets of hexes, such as zones of control and supply, as your side knows them."""
        view, game = self.position.view, self.match.rules
        if query.piece and all(piece.name != query.piece for piece in game.scene(view).pieces):
            raise Refused("Your view has no piece of that name")
        areas = {**game.overlays(view, None), **(game.overlays(view, query.piece) if query.piece else {})}
        return {name: sorted(hexes) for name, hexes in areas.items()}


class PictureEndpoint(MatchEndpoint):
    def subject(self, query: AtStep) -> tuple[board.Board, Scene]:
        if not self.position.board.grid:
            raise Refused("This game has no map")
        return self.window.board, scene_after(self.window, self.match.steps if query.step is None else query.step)


class MapPng(PictureEndpoint):
    @operation(media="image/png")
    def get(self, query: Framing) -> bytes:
        """Draw your view of the map, as in a mail."""
        map, scene = self.subject(query)
        if query.around is not None and query.around not in map.grid:
            raise Refused(f'The map has no hex "{query.around}"')
        # A scan of the printed map is for the players alone.
        scan = scan_for(self.match, self.viewing.own[0].side) if self.viewing.own else None
        sides = {seat.side: seat.side_name for seat in self.viewing.seats}
        return map_picture(map, scene, self.viewing.viewer, settings.PBEM_HOME / "cache", query.around, sides, scan).png


class MapSvg(PictureEndpoint):
    @operation(media="image/svg+xml")
    def get(self, query: AtStep) -> bytes:
        """Draw your view of the whole map, as one drawing."""
        return map_svg(*self.subject(query)).encode()

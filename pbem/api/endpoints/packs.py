"""Lets a client choose a pack, see how one differs, and fetch passed files."""

from msgspec import Struct
from rest_framework.exceptions import NotFound

from games.kit.pack_io.differences import Difference
from games.kit.packs import Pack
from games.kit.sides import Side
from pbem.api.base import Endpoint, MatchEndpoint, Page, Paging, SeatEndpoint, operation
from pbem.matches.store import Store
from pbem.packs import corrections, library, report_notes, turn_files
from pbem.packs.models import OwnPack
from pbem.packs.presenters import may_see_differences


class PackSummary(Struct):
    id: str
    game: str
    name: str
    hash: str


class PackDifference(Struct):
    """`was` is null for what was added, and `now` for what was taken out."""

    file: str
    row: str
    column: str
    was: str | None
    now: str | None


class ProposedCorrection(Struct):
    consent: str | None
    """The order that agrees to it, or null if nothing is proposed."""
    differences: Page[PackDifference]


class CorrectionQuery(Paging):
    pack: str = ""
    """The id of one of your packs, to preview what proposing it would change."""


class FileSummary(Struct):
    step: int
    side: Side
    digest: str
    name: str


def _difference(each: Difference) -> PackDifference:
    return PackDifference(*each)


class OwnPacks(Endpoint):
    @operation()
    def get(self, query: Paging) -> Page[PackSummary]:
        """List your packs. To play with one, give its `id` as `pack` in a new match's `terms`."""
        packs = OwnPack.objects.filter(owner=self.player)
        return self.page(packs, query, lambda own: PackSummary(str(own.pk), own.game, own.name, own.stored_id))


class PackDifferences(MatchEndpoint):
    @operation()
    def get(self, query: Paging) -> Page[PackDifference]:
        """Show the match's players how its pack differs from the shipped one."""
        if not may_see_differences(self.request.user, self.match):
            raise NotFound
        return self.page(library.from_shipped(self.match), query, _difference)


class PackCorrection(SeatEndpoint):
    @operation()
    def get(self, query: CorrectionQuery) -> ProposedCorrection:
        """Show the correction of the pack that your opponent proposes or, with `pack`, the one that you would."""
        if query.pack:
            own = library.own_pack(self.player, query.pack, self.match.game)
            proposal: Pack | None = corrections.with_changes_of(own, self.match, report_notes.packs_played(self.seat))
        else:
            proposal = report_notes.open_proposal(self.seat)
        found = library.compared(Store(self.match).pack, proposal) if proposal else []
        consent = corrections.consent(proposal) if proposal else None
        return ProposedCorrection(consent, self.page(found, query, _difference))


class PassedFiles(SeatEndpoint):
    @operation()
    def get(self, query: Paging) -> Page[FileSummary]:
        """List the files that have gone with the turns, the oldest first."""
        return self.page(turn_files.passed(self.seat), query, lambda each: FileSummary(*each))


class PassedFile(SeatEndpoint):
    @operation(media="application/octet-stream")
    def get(self, step: int, digest: str) -> bytes:
        """Download one passed file."""
        file = turn_files.find(self.seat, step, digest)
        if file is None:
            raise NotFound
        return turn_files.content_of(self.match, file)

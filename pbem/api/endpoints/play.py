"""Show the present position, and take a side's drafts and orders."""

from typing import Annotated

from msgspec import Meta, Struct

from games.kit.engine.briefing import Asked
from games.kit.errors import Refused
from games.kit.language.statements import Standing
from games.kit.scene import Scene
from games.kit.sides import Side, Viewer
from pbem.api.base import Body, Count, MatchEndpoint, SeatEndpoint, Word, operation
from pbem.api.protocol import Fault, Foreseen, foreseen_in, with_topics
from pbem.lobby.actions import Hash
from pbem.matches import drafts, referee
from pbem.matches.drafts import MOST_CHARACTERS
from pbem.matches.models import Match
from pbem.matches.sketch_cache import sketch_of
from pbem.matches.window import Window
from pbem.trust.signing import Signature

Script = Annotated[str, Meta(max_length=MOST_CHARACTERS, description="Orders, one a line, just as a mail has them.")]
Question = Annotated[Count, Meta(description="The `question` of the view that these orders were written for.")]


class Position(Struct):
    question: int
    viewer: Viewer
    sides: dict[Side, str]
    turn: int
    scene: Scene
    asked: Annotated[Asked | None, Meta(description="Null unless the open question is put to you.")]
    queued: Annotated[list[str], Meta(description="Your lines that are still to be carried out.")]


class Choosing(Body):
    text: Annotated[str, Meta(max_length=MOST_CHARACTERS, description="The lines that you have written so far.")] = ""
    actor: Annotated[Word | None, Meta(description="The unit whose orders to list.")] = None
    target: Annotated[Word | None, Meta(description="A hex: list what the nearest units could do to it.")] = None


class LegalOrder(Struct):
    text: str
    hex: str | None
    label: str


class Choices(Struct):
    actors: Annotated[list[str], Meta(description="The units that can be given an order.")]
    options: list[LegalOrder]
    new_phase: Annotated[bool, Meta(description="The next order must follow a line `next phase`.")]
    faults: Annotated[list[Fault], Meta(description="Why the text would be refused as it stands.")]


class Unsent(Body):
    text: Script


class Foresight(Struct):
    script: Annotated[str, Meta(description="The text, with any `accept` written out.")]
    understood: list[str]
    foreseen: list[Foreseen]
    phase_stays_open: bool


class Drafted(Body):
    question: Question
    text: Script


class OrderSignature(Body):
    salt: Hash
    seen: Hash
    link: Hash | None
    sig: Annotated[str, Meta(pattern="^[0-9a-f]{128}$")]


class Submission(Drafted, kw_only=True):
    signature: Annotated[OrderSignature | None, Meta(description="For a side that holds a key.")] = None


class Receipted(Struct):
    receipt: str
    understood: list[str]
    duplicate: Annotated[bool, Meta(description="The record already held these signed orders.")]
    replaced: Annotated[list[str], Meta(description="Your sealed or queued lines that no longer stand.")]


class EarlierDraft(Struct):
    question: Question
    text: str
    was_sent: Annotated[bool, Meta(description="The referee held these lines until other orders replaced them.")]


class Unused(Struct):
    drafts: Annotated[list[EarlierDraft], Meta(description="The latest comes first.")]


class StandingOrders(Struct):
    given: list[str]
    defaults: list[str]


class View(MatchEndpoint):
    @operation()
    def get(self) -> Position:
        """Get the position as your side knows it, and what you are asked. A spectator gets what both know."""
        briefing = self.position.briefing
        asked = briefing.asked if self.match.status == Match.Status.RUNNING else None
        known = (briefing.viewer, briefing.sides, briefing.turn, briefing.scene)
        return Position(self.match.steps, *known, asked, briefing.queued)


class OrderingEndpoint(SeatEndpoint):
    @property
    def in_play(self) -> Window:
        if self.match.status != Match.Status.RUNNING:
            raise Refused("The match is not in play")
        return self.position

    def send(self, text: str, question: int | None = None, signature: Signature | None = None) -> Receipted:
        sent = referee.submit(self.seat, text, door="api", question=question, signature=signature)
        if sent.held:
            hint = "Nothing has been sent. If that is right, send it in those words."
            raise Refused(" ".join([*map(str, sent.guesses), hint]))
        return Receipted(sent.receipt, sent.understood, sent.duplicate, list(sent.replaced))


class Options(OrderingEndpoint):
    @operation(changes=False)
    def post(self, body: Choosing) -> Choices:
        """List the legal orders that could follow some lines: for a unit, for a hex, or for neither."""
        sketch = sketch_of(self.in_play, body.text)
        if body.target is not None and body.target not in sketch.board.grid:
            raise Refused(f'The map has no hex "{body.target}"')
        options = sketch.options_at(body.target) if body.target and not body.actor else sketch.options(body.actor)
        legal = [LegalOrder(str(order), hex, label) for order, hex, label in options if body.target in (None, hex)]
        return Choices(sketch.actors, legal, sketch.new_phase, with_topics(sketch.faults, self.match.rules))


class Preview(OrderingEndpoint):
    @operation(changes=False)
    def post(self, body: Unsent) -> Foresight:
        """Show paths, costs and odds, without rolling a die. It refuses just what sending would."""
        preview = self.in_play.preview(body.text)
        understood, foreseen = preview.submission.understood, foreseen_in(preview, self.match.rules)
        return Foresight(self.window.script(body.text), understood, foreseen, preview.phase_stays_open)


class StaffDraft(OrderingEndpoint):
    @operation()
    def get(self) -> Drafted:
        """Get the staff's orders for the open question. The text is empty if the match offers no drafts."""
        text = "".join(f"{line}\n" for line in self.in_play.staff_draft())
        return Drafted(question=self.match.steps, text=text)


class Draft(OrderingEndpoint):
    @operation()
    def get(self) -> Drafted:
        """Get the orders that you saved for the open question, through any door."""
        return Drafted(question=self.match.steps, text=self.window.saved_draft())

    @operation()
    def put(self, body: Drafted) -> None:
        """Save orders without sending them. They need not be legal yet.

        A different draft is kept in `earlier-drafts/`, and the answer then has the header `Draft-Set-Aside: true`.
        """
        if body.question != self.in_play.match.steps:
            raise referee.Late("This draft answers an earlier question, and the match has moved on since")
        if drafts.save(self.seat, body.text, body.question):
            self.headers["Draft-Set-Aside"] = "true"


class EarlierDrafts(OrderingEndpoint):
    @operation()
    def get(self) -> Unused:
        """List your drafts that were replaced, or written for an earlier question. Save one again to use it."""
        unused = self.window.kept_draft().unused(self.match.steps)
        return Unused([EarlierDraft(each.question, each.text, each.was_sent) for each in unused])


class Orders(OrderingEndpoint):
    @operation()
    def post(self, body: Submission) -> Receipted:
        """Send orders. If one line is wrong, none is carried out.

        An empty text passes, but is refused where it would replace sealed orders.
        """
        given = body.signature
        signature = Signature(given.salt, given.seen, given.link, given.sig) if given else None
        return self.send(body.text, body.question, signature)


class Standings(OrderingEndpoint):
    @operation()
    def get(self) -> StandingOrders:
        """List your standing orders, and the defaults that apply where you have given none."""
        briefing = self.position.briefing
        return StandingOrders(briefing.standing, briefing.defaults)

    @operation()
    def post(self, body: Unsent) -> Receipted:
        """Send lines that begin with `standing`, at any time. They never answer the open question."""
        statements = self.match.rules.language.script(body.text)
        if not statements or not all(isinstance(statement, Standing) for _, statement in statements):
            raise Refused('Send one line or more, each beginning with "standing"')
        return self.send(body.text)


class Resign(OrderingEndpoint):
    @operation()
    def post(self) -> Receipted:
        """Give the match up. It is the order `resign`."""
        return self.send("resign")


class Draw(OrderingEndpoint):
    @operation()
    def post(self) -> Receipted:
        """Offer a draw for this turn, or agree to one. It is the order `draw`."""
        return self.send("draw")

    @operation()
    def delete(self) -> Receipted:
        """Withdraw your offer of a draw."""
        return self.send("draw withdraw")

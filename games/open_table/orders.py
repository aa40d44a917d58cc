"""What a player can write at the open table."""

from typing import Annotated

from games.kit.fields import Pattern, Text
from games.kit.orders import Order
from games.open_table.state import Claim

LABEL = r"(?!(?:from|to|of|and|if|then|else|until|hand|roll|face-down)$)\w[\w/.'+-]{0,39}"
"""The name of a card, deck or note: one word that the orders do not need for themselves."""
COPIES = r"[1-9][0-9]{0,2}[*×]"

Dice = Annotated[str, Pattern(r"[0-9]{0,3}d[0-9]{1,6}(?:[+-][0-9]{1,4})?", "dice such as 2d6+1", "DICE")]
NoteName = Annotated[str, Pattern(LABEL, "a one-word name for the note", "NAME")]
DeckName = Annotated[str, Pattern(LABEL, "the deck's one-word name", "DECK")]
Card = Annotated[str, Pattern(LABEL, "a card's one-word name", "CARD")]
NewCards = Annotated[str, Pattern(f"(?:{COPIES})?{LABEL}", "cards such as ambush, 3*lull or 1-55", "CARD")]
Digest = Annotated[str, Pattern("[0-9a-f]{64}", "the file's SHA-256", "SHA256")]


class RollDice(Order):
    dice: Dice
    purpose: Text
    secret: bool = False

    syntax = "roll {dice} [?secret secretly|secret] for {purpose}"
    help = "Roll dice. Of a secret roll your opponent learns only that you made it."
    example = "roll 2d6+1 for attack on 1738"


class ShowRoll(Order):
    number: int

    syntax = "show|reveal roll {number}"
    help = "Show one of your secret rolls, with the purpose that you gave it."
    example = "show roll 1"


class Log(Order):
    words: Text

    syntax = "log {words}"
    help = "Put a move, or anything else, in the record for both to read."
    example = "log 1/11 moves to 1738"


class Seal(Order):
    name: NoteName
    words: Text

    syntax = "seal {name} {words}"
    help = "A sealed note. Your opponent sees only its name. Repeat the name on the next line to write more."
    example = "seal mines 1738 and 1839"


class Reveal(Order):
    name: NoteName

    syntax = "reveal {name}"
    help = "Open one of your sealed notes."
    example = "reveal mines"


class Plot(Order):
    words: Text

    syntax = "plot {words}"
    help = "Write a line of simultaneous orders. Both sides' lines are opened once both are in."
    example = "plot Victory ahead 2, then left"


class Exchange(Order):
    syntax = "exchange"
    help = "Call for simultaneous orders now, and keep the turn."
    example = "exchange"


class AskOpponent(Order):
    words: Text

    syntax = "ask {words}"
    help = "Let your opponent react in the middle of your turn. Their `done` hands it back."
    example = "ask Any defensive fire at 1738?"


class PassFile(Order):
    digest: Digest
    name: Text

    syntax = "file {digest} {name}"
    help = "Record a file's hash. Attach the file to your orders, and this line is written for you."
    example = "file e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 turn-3.vlog"


class ReportResult(Order):
    claim: Claim
    margin: int = 0

    syntax = "result [i] {claim} [by {margin}]"
    help = "Report how the game went for you. It ends when your opponent agrees."
    example = "result won by 12"


class Agree(Order):
    syntax = "agree"
    help = "Confirm the reported result, which ends the match."
    example = "agree"


class Dispute(Order):
    words: Text = ""

    syntax = "dispute [{words}]"
    help = "Turn the reported result down. Play goes on."
    example = "dispute I still hold Fulda"


class NewDeck(Order):
    deck: DeckName
    cards: list[NewCards] = []

    syntax = "deck|cup {deck} [of {cards}]"
    help = "Make a deck or a cup of chits, to `take`, `deal` or `flip` from. Without `of`, the pack lists its cards."
    example = "deck events of 1-20 3*lull ambush"


class AddCards(Order):
    cards: list[NewCards]
    deck: DeckName

    syntax = "add {cards} to {deck}"
    help = "Shuffle new cards into a deck."
    example = "add 21-35 to events"


class Shuffle(Order):
    deck: DeckName = ""

    syntax = "shuffle|reshuffle [{deck}]"
    help = "Shuffle a deck's discards back into it."
    example = "shuffle events"


class AtRandom(Order):
    """An order that picks cards by dice."""

    count: int = 1
    deck: DeckName = ""


class Take(AtRandom):
    syntax = "take [{count}] [from {deck}]"
    help = "Draw cards into your hand."
    example = "take 2 from events"


class Deal(AtRandom):
    syntax = "deal [{count}] [from {deck}]"
    help = "Deal that many cards to each hand."
    example = "deal 7 from events"


class Flip(AtRandom):
    syntax = "flip [{count}] [from {deck}]"
    help = "Draw cards or chits for both to see. They go to the discards."
    example = "flip from events"


class Steal(AtRandom):
    syntax = "steal [{count}] [from {deck}]"
    help = "Take cards at random from your opponent's hand."
    example = "steal 1"


class ByName(Order):
    """An order that names its cards. It needs the deck only where two decks have such a card."""

    cards: list[Card]
    deck: DeckName = ""


class Play(ByName):
    stays: bool = False

    syntax = "play {cards} [from {deck}] [?stays to table]"
    help = "Play cards from your hand. They go to the discards, or with `to table` stay in play."
    example = "play ambush"


class Discard(ByName):
    face_down: bool = False

    syntax = "discard {cards} [from {deck}] [?face_down face-down]"
    help = "Discard cards that are in your hand or in play."
    example = "discard 12 face-down"


class Remove(ByName):
    syntax = "remove {cards} [from {deck}]"
    help = "Take cards out of the game: from play, the discards or your hand."
    example = "remove ambush"


class Return(ByName):
    syntax = "return {cards} [to {deck}]"
    help = "Shuffle cards back into their deck. Those from your hand stay unseen."
    example = "return lull"


class Retrieve(ByName):
    syntax = "retrieve {cards} [from {deck}]"
    help = "Pick face-up cards up into your hand."
    example = "retrieve 12"


class Give(ByName):
    syntax = "give {cards} [from {deck}]"
    help = "Hand cards to your opponent."
    example = "give 12"


class ShowCards(ByName):
    syntax = "show {cards} [from {deck}]"
    help = "Show cards from your hand, and keep them."
    example = "show ambush"


class ShowHand(Order):
    deck: DeckName = ""

    syntax = "show hand [from {deck}]"
    help = "Show your whole hand."
    example = "show hand"

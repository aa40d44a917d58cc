"""Stores matches. Every `BinaryField` but a pack's is encrypted, and only the referee changes a match."""

import secrets
from typing import Literal

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.kit import sides
from games.kit.catalogue import find_game
from games.kit.contract import AnyGame
from pbem.accounts.models import Player
from pbem.trust.hashing import digest


def new_code() -> str:
    """Make a match's code for links and subjects: 50 random bits, with no letter that looks like a digit."""
    return "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz123456789") for _ in range(10))


BuiltIn = Literal["staff", "general"]
"""Names the players that the referee plays itself."""


class WrappedKey(models.Model):
    """Holds a game's key, or the site's, encrypted under a master key that is kept outside the database."""

    owner = models.CharField(max_length=64, primary_key=True)
    master = models.PositiveIntegerField()
    wrapped = models.BinaryField()

    def __str__(self) -> str:
        return self.owner


class StoredPack(models.Model):
    hash = models.CharField(max_length=64, primary_key=True)
    game = models.CharField(max_length=64)
    compressed = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.game} {self.hash[:12]}"


class Match(models.Model):
    class Status(models.TextChoices):
        INVITING = "inviting"
        RUNNING = "running"
        HALTED = "halted", "Halted until the host mends a fault"
        FROZEN = "frozen", "Frozen until both players confirm its latest receipt"
        FINISHED = "finished"

    id = models.CharField(max_length=10, primary_key=True, default=new_code)
    game = models.CharField(max_length=64)
    scenario = models.CharField(max_length=100)
    title = models.CharField(max_length=200)
    options = models.JSONField(default=list)
    pack = models.ForeignKey(StoredPack, models.PROTECT, related_name="+")
    clock = models.JSONField(default=dict, help_text="The time control, as entry 0 pins it.")
    offers_drafts = models.BooleanField(default=True)
    open_to_spectators = models.BooleanField(default=False)
    sandbox = models.BooleanField(default=False, help_text="For practice: it sends no mail and counts for nothing.")
    continues = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="continuations")
    created_by = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")

    status = models.CharField(max_length=10, choices=Status, default=Status.INVITING)
    problem = models.TextField(blank=True, help_text="Where a halted match's fault arose. It holds no secret.")
    record = models.CharField(max_length=64, unique=True, help_text="The hash of entry 0.")
    ledger = models.JSONField()
    receipt = models.CharField(max_length=300)
    steps = models.PositiveIntegerField(default=0, help_text="Also names the open question.")
    when = models.CharField(max_length=200, blank=True, help_text="The place in the sequence of play.")
    due_since = models.DateTimeField(null=True, blank=True, help_text="Set while a step waits for a worker.")
    winner = models.CharField(max_length=1, blank=True)
    verdict = models.CharField(max_length=300, blank=True)
    margin = models.IntegerField(default=0)
    decided = models.BooleanField(default=False, help_text="It ended in a win or a draw, and was not just called off.")
    withheld = models.BooleanField(default=False, help_text="It has ended, but its players may yet go on with it.")
    created = models.DateTimeField(default=timezone.now)
    changed = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["due_since"], condition=Q(due_since__isnull=False), name="match_due"),
            models.Index(fields=["status", "changed"], name="match_status"),
            models.Index(fields=["changed"], condition=Q(open_to_spectators=True), name="match_watchable"),
        ]

    def __str__(self) -> str:
        return self.id

    @property
    def rules(self) -> AnyGame:
        return find_game(self.game)

    @property
    def revealed(self) -> bool:
        """Say whether its secrets are public: it is over, and no match that continues it is still being played."""
        over = self.status == self.Status.FINISHED and not self.withheld
        return over and all(match.revealed for match in self.continuations.filter(sandbox=False))

    def seat(self, side: str) -> "Seat":
        return self.seats.select_related("player").get(side=side)


class Seat(models.Model):
    """Holds one side of a match. With neither a player nor the staff, it is an open challenge."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats")
    side: "models.CharField[sides.Side, sides.Side]" = models.CharField(max_length=1)
    side_name = models.CharField(max_length=60)
    player = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="seats")
    staff = models.BooleanField(default=False)
    general = models.BooleanField(default=False, help_text="The staff's seat is played by the general.")
    tenure = models.PositiveIntegerField(default=1, help_text="Raised by a substitution, which voids older tokens.")
    joined = models.BooleanField(default=False)
    awaited = models.BooleanField(default=False, help_text="The open question is put to this side.")
    sealed = models.BooleanField(default=False, help_text="It has answered the open question.")
    offers_draw = models.BooleanField(default=False)
    asked = models.DateTimeField(null=True, blank=True)
    acted = models.DateTimeField(null=True, blank=True)
    door = models.CharField(max_length=10, blank=True, help_text="How it last acted: mail, web or api.")
    reported_from = models.PositiveIntegerField(default=0)
    reported_to = models.PositiveIntegerField(default=0, help_text="The last mailed report told these steps.")

    class Meta:
        ordering = ["side"]
        constraints = [models.UniqueConstraint(fields=["match", "side"], name="one_seat_a_side")]

    def __str__(self) -> str:
        return f"{self.match_id} {self.side}"

    @property
    def holder(self) -> str:
        return self.player.name if self.player else f"the {self.built_in}" if self.built_in else "nobody yet"

    @property
    def built_in(self) -> BuiltIn | None:
        return ("general" if self.general else "staff") if self.staff else None

    @property
    def your_move(self) -> bool:
        return self.awaited and not self.sealed

    @property
    def public_key(self) -> str:
        """Return the key with which this side must sign its orders, or an empty string if it has none."""
        return self.match.ledger["parties"].get(self.side, {}).get("key") or ""

    @property
    def invitation_state(self) -> str:
        """Return the state of the latest mail that invites this side, or an empty string if there is none."""
        latest = self.notices.filter(status=Notice.Status.INVITED, channel="mail").order_by("pk").last()
        return latest.state if latest else ""

    def opposite(self) -> "Seat":
        return self.match.seat(sides.other(self.side))


class Entry(models.Model):
    """Holds one entry of the record. A step also keeps each viewer's scene, and the position after it."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="entries")
    n = models.PositiveIntegerField()
    body = models.TextField()
    sig = models.CharField(max_length=128)
    openings = models.BinaryField()
    step = models.PositiveIntegerField(null=True, blank=True)
    scenes = models.BinaryField(null=True)
    position = models.BinaryField(null=True)
    source = models.CharField(max_length=64, blank=True, help_text="A hash of what carried it, so it counts once.")

    class Meta:
        ordering = ["n"]
        constraints = [
            models.UniqueConstraint(fields=["match", "n"], name="one_entry_a_position"),
            models.UniqueConstraint(fields=["match", "step"], name="one_entry_a_step"),
            models.UniqueConstraint(fields=["match", "source"], condition=~Q(source=""), name="one_entry_a_source"),
        ]

    def __str__(self) -> str:
        return f"{self.match_id} {self.n}"

    @property
    def hash(self) -> str:
        return digest("entry", self.body.encode()).hex()


class Secret(models.Model):
    """Holds one encrypted value of a match, such as its chains, its position, or a side's draft or notes."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    ciphertext = models.BinaryField(db_column="sealed")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "name"], name="one_secret_a_name")]

    def __str__(self) -> str:
        return f"{self.match_id} {self.name}"


class Chat(models.Model):
    """Holds one line of chat between the players. It is outside the record."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="chat")
    side: "models.CharField[sides.Side, sides.Side]" = models.CharField(max_length=1)
    speaker = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    ciphertext = models.BinaryField(db_column="sealed")
    sent = models.DateTimeField(default=timezone.now)
    mailed = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.match_id} {self.pk}"


class Notice(models.Model):
    """Holds one message in the outbox. A notice with no seat is a plain message, such as a sign-in link."""

    class State(models.TextChoices):
        DUE = "due"
        SENT = "sent"
        OVERTAKEN = "overtaken", "Overtaken by a later report"
        FAILED = "failed"
        UNWANTED = "unwanted", "Not sent, since its player has turned mail off"

    class Status(models.TextChoices):
        INVITED = "invited"
        YOUR_MOVE = "your-move"
        WAITING = "waiting"
        REMINDER = "reminder"
        REFUSED = "refused"
        FINISHED = "finished"

    class Priority(models.IntegerChoices):
        URGENT = 0, "Sign-in links"
        NORMAL = 1, "Reports, answers and refusals"
        BULK = 2, "Invitations, digests and club news"

    seat = models.ForeignKey(Seat, models.CASCADE, null=True, blank=True, related_name="notices")
    tenure = models.PositiveIntegerField(default=1)
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="notices")
    address = models.EmailField(blank=True, help_text="Where it goes, if not to the player's own address.")
    channel = models.CharField(max_length=20, default="mail")
    status = models.CharField(max_length=10, choices=Status, blank=True)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.NORMAL)
    step = models.PositiveIntegerField(default=0)
    remark = models.BinaryField()
    key = models.CharField(max_length=32, unique=True, help_text="Random, and the same for every resend.")
    state = models.CharField(max_length=10, choices=State, default=State.DUE)
    due = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)
    error = models.CharField(max_length=300, blank=True)
    created = models.DateTimeField(default=timezone.now)
    sent = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["due"], condition=Q(state="due"), name="notice_due"),
            models.Index(fields=["seat", "state"], name="notice_seat_state"),
            models.Index(fields=["sent"], name="notice_sent"),
        ]

    def __str__(self) -> str:
        return f"{self.pk} {self.status}"


class ComposedMessage(models.Model):
    """Holds a notice exactly as it is sent, so that every attempt sends the same bytes."""

    notice = models.OneToOneField(Notice, models.CASCADE, primary_key=True, related_name="+")
    ciphertext = models.BinaryField(db_column="sealed")

    def __str__(self) -> str:
        return str(self.notice_id)

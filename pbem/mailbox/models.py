"""Stores reply tokens, incoming mail and each player's mail settings."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from pbem.accounts.models import Player
from pbem.matches.models import Seat


class Token(models.Model):
    """Names a side and a question or, with no seat, just a player. Only its hash is kept."""

    digest = models.CharField(max_length=64, primary_key=True)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, blank=True, related_name="+")
    tenure = models.PositiveIntegerField(default=0)
    question = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.player_id} {self.seat_id} {self.question}"

    @property
    def revoked(self) -> bool:
        seat = self.seat
        replaced = seat is not None and (seat.tenure, seat.player_id) != (self.tenure, self.player_id)
        return replaced or not self.player.is_active


class Mail(models.Model):
    """Stores an incoming mail, before its arrival is acknowledged."""

    class State(models.TextChoices):
        DUE = "due"
        HELD = "held", "Held until the player approves its sender"
        DONE = "done"
        REFUSED = "refused"
        IGNORED = "ignored"
        FAILED = "failed"

    digest = models.CharField(max_length=64, unique=True, help_text="Of its sender and Message-ID, so it counts once.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    token = models.ForeignKey(Token, models.CASCADE, null=True, blank=True, related_name="+")
    sender = models.CharField(max_length=254)
    ciphertext = models.BinaryField(
        db_column="sealed", help_text="Emptied once the mail is dealt with, unless it is signed evidence."
    )
    fingerprint = models.CharField(max_length=26, blank=True, help_text="Of its body, to tell a true copy.")
    too_large = models.BooleanField(default=False, help_text="Only its headers are kept.")
    signature = models.CharField(max_length=64, blank=True, help_text="Names its OpenPGP signature.")
    state = models.CharField(max_length=10, choices=State, default=State.DUE)
    received = models.DateTimeField(default=timezone.now, help_text="When it reached our mailbox.")
    due = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["due"], condition=Q(state="due"), name="mail_due"),
            models.Index(fields=["player", "token", "received"], name="mail_by_token"),
        ]

    def __str__(self) -> str:
        return f"{self.pk} {self.state}"

    @property
    def seat(self) -> Seat | None:
        return self.token.seat if self.token else None


class Correspondent(models.Model):
    """Holds a player's mail settings."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    unsubscribed = models.BooleanField(default=False)
    held_since = models.DateTimeField(null=True, blank=True, help_text="When a bounce last held the player's clocks.")
    public_key = models.TextField(blank=True, help_text="OpenPGP. With one, only mail signed by it counts.")

    def __str__(self) -> str:
        return str(self.player_id)

    @classmethod
    def of(cls, player: Player) -> "Correspondent":
        return cls.objects.filter(player=player).first() or cls(player=player)


class Collection(models.Model):
    """Records, in one row, how the last attempts to collect the IMAP mailbox went."""

    complete_to = models.DateTimeField(null=True, blank=True, help_text="All that arrived before this is in the inbox.")
    error = models.CharField(max_length=200, blank=True)
    left_alone = models.JSONField(default=dict, help_text="The UIDs of other people's mail, by account and folder.")

    def __str__(self) -> str:
        return self.error or str(self.complete_to)

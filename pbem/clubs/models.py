"""Store clubs and their events. Code that changes them takes the club's lock first, and then any match's."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import msgspec
from django.db import models, transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clubs.terms import EventTerms
from pbem.matches.models import Match


class Club(models.Model):
    slug = models.SlugField(max_length=40, primary_key=True)
    name = models.CharField(max_length=80)
    founder = models.ForeignKey(Player, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["slug"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("clubs:club", args=[self.slug])

    @property
    def joined(self) -> "QuerySet[Member]":
        return self.members.exclude(since=None).select_related("player")

    @property
    def is_closed(self) -> bool:
        return not self.members.filter(secretary=True).exists()

    def has_secretary(self, player: Player | None) -> bool:
        return player is not None and self.members.filter(player=player, secretary=True).exists()


@contextmanager
def locked(club: Club) -> Iterator[None]:
    with transaction.atomic():
        Club.objects.select_for_update(no_key=True).get(pk=club.pk)
        yield


class Member(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="members")
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    address = models.EmailField(help_text="The one that was invited. The secretary is shown no other.")
    since = models.DateTimeField(null=True, blank=True, help_text="Null while it is only an invitation.")
    secretary = models.BooleanField(default=False)
    rank = models.PositiveIntegerField(null=True, blank=True, help_text="Their starting rank in new events.")

    class Meta:
        ordering = ["since", "id"]
        constraints = [models.UniqueConstraint(fields=["club", "player"], name="one_membership_a_player")]

    def __str__(self) -> str:
        return f"{self.club_id} {self.player_id}"


class Invitation(models.Model):
    """Records that an invitation was sent, so that they can be limited. It is kept after the answer."""

    sender = models.ForeignKey(Player, models.CASCADE, related_name="+")
    to = models.ForeignKey(Player, models.CASCADE, related_name="+")
    club = models.ForeignKey(Club, models.CASCADE, related_name="+")
    sent = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.club_id} {self.to_id}"


class InvitationRequest(models.Model):
    """Holds invitations for the host's approval. Until then their addresses get no mail and cannot sign in."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+")
    sender = models.ForeignKey(Player, models.CASCADE, related_name="+")
    rows = models.JSONField(help_text="An address, a name and a rank for each.")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.pk} {self.club_id}"


class MemberList(models.Model):
    """Holds a secretary's list while they check how it is read. It is deleted when its invitations are sent."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+")
    sender = models.ForeignKey(Player, models.CASCADE, related_name="+")
    sheet = models.JSONField(help_text="Its cells, and which columns are read.")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.pk} {self.club_id}"

    def get_absolute_url(self) -> str:
        return reverse("clubs:member-list", args=[self.club_id, self.pk])


class Competition(models.Model):
    """Stores a ladder or a tournament, which players know as an event."""

    class Status(models.TextChoices):
        OPEN = "open", "Open for entries"
        RUNNING = "running"
        FINISHED = "finished"

    club = models.ForeignKey(Club, models.CASCADE, related_name="events")
    stored_terms = models.JSONField()
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    round = models.PositiveIntegerField(default=0)
    rounds = models.PositiveIntegerField(default=0, help_text="Fixed at the start; 0 is no end.")
    round_began = models.DateTimeField(null=True, blank=True)
    wake = models.DateTimeField(null=True, blank=True, db_index=True, help_text="When it is next looked at.")
    ended_early = models.BooleanField(default=False, help_text="By the secretary, so no correction reopens it.")
    byes_break_ties = models.BooleanField(default=True, help_text="Off if its final places were given without that.")

    class Meta:
        db_table = "clubs_event"
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.terms.name

    def get_absolute_url(self) -> str:
        return reverse("clubs:event", args=[self.pk])

    @cached_property
    def terms(self) -> EventTerms:
        return msgspec.convert(self.stored_terms, EventTerms)

    @property
    def field(self) -> "QuerySet[Entrant]":
        """List the entrants who have not withdrawn, from the top."""
        return self.entrants.filter(withdrawn=False).select_related("player")

    def open_pairings(self, player: Player | None = None) -> "QuerySet[Pairing]":
        pairings = self.pairings.filter(settled=None).select_related("first", "second")
        return pairings.filter(Q(first=player) | Q(second=player)) if player else pairings


class Entrant(models.Model):
    event = models.ForeignKey(Competition, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    place = models.PositiveIntegerField(help_text="The rung of a ladder, or the seed in a tournament.")
    withdrawn = models.BooleanField(default=False)
    active = models.DateTimeField(default=timezone.now, help_text="Inactivity counts from then.")
    left_at = models.DateTimeField(null=True, blank=True, help_text="When they withdrew.")
    left_in = models.PositiveIntegerField(default=0, help_text="The round in which they withdrew.")

    class Meta:
        ordering = ["place", "id"]
        constraints = [models.UniqueConstraint(fields=["event", "player"], name="one_entry_a_player")]

    def __str__(self) -> str:
        return f"{self.event_id} {self.player_id}"

    def has_left_by(self, round: int) -> bool:
        return self.withdrawn and self.left_in <= round


class Pairing(models.Model):
    """Pairs two entrants for one match or a mirrored pair. On a challenge ladder the first is the challenger."""

    event = models.ForeignKey(Competition, models.CASCADE, related_name="pairings")
    round = models.PositiveIntegerField(default=0)
    board = models.PositiveIntegerField(default=0, help_text="Its place in the round's draw, from 0.")
    unchallenged = models.BooleanField(default=False, help_text="It only holds a ladder's game played elsewhere.")
    first = models.ForeignKey(Player, models.PROTECT, related_name="+")
    second = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+", help_text="Null: a bye")
    created = models.DateTimeField(default=timezone.now)
    bidding = models.BooleanField(default=False)
    bids = models.BinaryField(default=b"", help_text="Encrypted.")
    reminded = models.JSONField(default=list, blank=True, help_text="The reminders sent of a bid, or to join.")
    settled = models.DateTimeField(null=True, blank=True)
    first_points = models.FloatField(default=0)
    second_points = models.FloatField(default=0)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.event_id} {self.first_id} {self.second_id}"

    @property
    def players(self) -> list[Player]:
        return [self.first, self.second] if self.second else [self.first]

    def points_of(self, player_id: int) -> float:
        return self.first_points if player_id == self.first_id else self.second_points


class LadderStep(models.Model):
    """Records one thing that can move a ladder's rungs, so that they can be worked out again after a correction."""

    class Kind(models.TextChoices):
        START = "start"
        ENTER = "enter"
        LEAVE = "leave"
        RANK = "rank"
        IDLE = "idle"
        RESULT = "result"

    event = models.ForeignKey(Competition, models.CASCADE, related_name="steps")
    kind = models.CharField(max_length=10, choices=Kind)
    players = models.JSONField(default=list, blank=True, help_text="Their ids. At the start: everyone, from the top.")
    place = models.PositiveIntegerField(default=0)
    pairing = models.ForeignKey(Pairing, models.CASCADE, null=True, blank=True, related_name="steps")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.event_id} {self.kind}"


class Correction(models.Model):
    """Records what a secretary has put right, for all to read."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="corrections")
    event = models.ForeignKey(Competition, models.CASCADE, null=True, blank=True, related_name="corrections")
    text = models.TextField(help_text="It has handles in place of names, since a closed account's name must go.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.club_id} {self.pk}"


class ClubMatch(models.Model):
    """Records a match that counts in a club, whether played here or elsewhere. Ratings come from these."""

    class How(models.TextChoices):
        PLAYED = "played"
        ELSEWHERE = "elsewhere", "Played elsewhere"
        FORFEIT = "forfeit"
        VOID = "void", "No result"

    club = models.ForeignKey(Club, models.CASCADE, related_name="club_matches")
    pairing = models.ForeignKey(Pairing, models.CASCADE, null=True, blank=True, related_name="club_matches")
    match = models.OneToOneField(Match, models.PROTECT, null=True, blank=True, related_name="+")
    game = models.CharField(max_length=64)
    scenario = models.CharField(max_length=100)
    a = models.ForeignKey(Player, models.PROTECT, related_name="+", help_text="As paired, whoever stands in later.")
    b = models.ForeignKey(Player, models.PROTECT, related_name="+")
    bid = models.IntegerField(null=True, blank=True, help_text="Points given by side a or, if negative, by side b.")
    substitutes = models.JSONField(default=list, blank=True, help_text="Each one's side and id.")
    rated = models.BooleanField(default=True)
    rating_agreed = models.BooleanField(default=False, help_text="The host plays, and the opponent wants it rated.")
    how = models.CharField(max_length=10, choices=How, blank=True, help_text="Empty until it is over.")
    winner = models.CharField(max_length=1, blank=True)
    margin = models.IntegerField(default=0, help_text="The match's.")
    ended = models.DateTimeField(null=True, blank=True)
    late = models.BooleanField(default=False, help_text="It outlasted its round or event, and wins no points.")
    corrected = models.BooleanField(default=False)

    class Meta:
        db_table = "clubs_bout"
        ordering = ["id"]
        indexes = [models.Index(fields=["match"], condition=Q(how=""), name="bout_open")]

    def __str__(self) -> str:
        return f"{self.club_id} {self.match_id or self.pk}"

    @property
    def was_played(self) -> bool:
        return self.how in (self.How.PLAYED, self.How.ELSEWHERE)

    def score_of(self, player_id: int) -> float:
        if self.late or self.how in ("", self.How.VOID):
            return 0
        return float(self.winner == ("a" if player_id == self.a_id else "b")) if self.winner else 0.5

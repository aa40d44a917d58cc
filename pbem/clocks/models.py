from django.db import models
from django.db.models import Q
from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clocks.terms import TimeControl
from pbem.matches.models import Match, Seat


class Clock(models.Model):
    """Holds one side's time. A decision lasts until the phase changes or the opponent is asked."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="clock")
    allowed = models.IntegerField(default=0, help_text="Seconds for this decision: the fixed time, or the bank.")
    spent = models.IntegerField(default=0, help_text="Seconds of it that were used before `started`.")
    decision = models.CharField(max_length=200, null=True, blank=True, help_text="Its phase; null once it is over.")  # noqa: DJ001
    started = models.DateTimeField(null=True, blank=True, help_text="When the report was sent; null while stopped.")
    time_zone = models.CharField(max_length=64, default="UTC", help_text="For weekends. Fixed when the clock starts.")
    wake = models.DateTimeField(null=True, blank=True, help_text="When something may next be due.")
    reminded = models.JSONField(default=list, help_text="The reminders sent for this decision.")
    overdue = models.BooleanField(default=False)
    claimed = models.DateTimeField(null=True, blank=True, help_text="When the opponent claimed the win.")
    vacation_used = models.PositiveIntegerField(default=0, help_text="Days.")
    asks_pause = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["wake"], condition=Q(wake__isnull=False), name="clock_due")]

    def __str__(self) -> str:
        return str(self.seat_id)

    @property
    def control(self) -> TimeControl:
        return TimeControl.read(self.seat.match.clock)

    @property
    def vacation_left(self) -> int:
        return self.control.vacation_days - self.vacation_used


class Stop(models.Model):
    """Records a time that is charged to nobody: on one seat, in one match or, with neither, on the whole site."""

    class Reason(models.TextChoices):
        VACATION = "vacation"
        PAUSE = "pause"
        BOUNCE = "bounce", "Mail is not getting through"
        DOWNTIME = "downtime", "The host was down"

    reason = models.CharField(max_length=10, choices=Reason)
    match = models.ForeignKey(Match, models.CASCADE, null=True, blank=True, related_name="+")
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, blank=True, related_name="+")
    start = models.DateTimeField()
    end = models.DateTimeField(null=True, blank=True, help_text="Null while it has no end.")

    def __str__(self) -> str:
        return f"{self.reason} from {self.start}"


class Absence(models.Model):
    """Records a vacation that a player has announced. Ladders protect them during it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="absences")
    start = models.DateTimeField()
    end = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.player_id} until {self.end}"


def _a_day_before() -> list[int]:
    return [24]


class ClockSettings(models.Model):
    """Holds when a player wants reminders, and whether their vacation is spent for them."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    hours_before = models.JSONField(default=_a_day_before, blank=True)
    daily_at = models.TimeField(null=True, blank=True, help_text="In the player's time zone.")
    automatic_vacation = models.BooleanField(default=True)

    class Meta:
        db_table = "clocks_habits"

    def __str__(self) -> str:
        return str(self.player_id)

    @classmethod
    def of(cls, player: Player) -> "ClockSettings":
        return cls.objects.filter(player=player).first() or cls(player=player)


class Reply(models.Model):
    """Records how long one answer took, for a player's reliability. A time-out has no seconds."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    seconds = models.PositiveIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.player_id} {self.seconds}"


class Offer(models.Model):
    """Records the offer of a seat to a substitute. Old offers are kept, since they show who has held a seat."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    sender = models.ForeignKey(Player, models.CASCADE, related_name="+")
    to = models.ForeignKey(Player, models.CASCADE, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    open = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"{self.seat_id} {self.to_id}"


class Pulse(models.Model):
    """Records, in its one row, when the site was last known to be working."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.at)

from django.db import models

from pbem.matches.models import Seat


class Visit(models.Model):
    """Remembers the steps that were news when a side's player last looked at the match."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="+")
    after = models.PositiveIntegerField(default=0)
    to = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.seat_id} {self.after}-{self.to}"

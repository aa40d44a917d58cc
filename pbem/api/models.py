from django.db import models
from django.utils import timezone

from pbem.accounts.models import Player


class ApiToken(models.Model):
    """Lets a program act as its player. Only a hash of it is kept, and revoking it deletes the row."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60)
    hash = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    used = models.DateTimeField(null=True, blank=True, help_text="To the hour.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class KeptAnswer(models.Model):
    """The answer to a request that had an idempotency key. It is encrypted, since it may repeat orders."""

    key = models.CharField(max_length=64, primary_key=True, help_text="A hash of the player and their key.")
    sealed = models.BinaryField()
    created = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key

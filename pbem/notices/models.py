from django.db import models
from django.utils import timezone

from pbem.accounts.models import Player


class Preferences(models.Model):
    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    webhook = models.BinaryField(default=b"", help_text="Encrypted: whoever has the URL can post to the channel.")
    digest_at = models.TimeField(null=True, blank=True, help_text="In the player's time zone.")
    next_digest = models.DateTimeField(null=True, blank=True, db_index=True)
    calendar = models.CharField(max_length=32, blank=True, help_text="With the site's key, it gives the feed's URL.")
    closes = models.DateTimeField(null=True, blank=True, db_index=True, help_text="When the account is to be closed.")

    def __str__(self) -> str:
        return str(self.player_id)

    @classmethod
    def of(cls, player: Player) -> "Preferences":
        return cls.objects.filter(player=player).first() or cls(player=player)

    @classmethod
    def change(cls, player: Player, **values: object) -> None:
        cls.objects.update_or_create(player=player, defaults=values)


class Browser(models.Model):
    """Stores a browser's subscription to Web Push."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="browsers")
    digest = models.CharField(max_length=64, unique=True, help_text="Of its endpoint.")
    ciphertext = models.BinaryField(db_column="sealed")
    last_notice = models.CharField(max_length=32, blank=True, help_text="The key of the last notice that it took.")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.digest[:12]

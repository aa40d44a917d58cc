"""Stores a player's own packs and scans. Only their owner sees them, and the opponent in a match on them."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.kit.catalogue import find_game
from games.kit.contract import AnyGame
from pbem.accounts.models import Player
from pbem.matches.models import Match, StoredPack


class OwnPack(models.Model):
    """Names a player's pack. An edit points it at another stored pack, so running matches keep the old one."""

    owner = models.ForeignKey(Player, models.CASCADE, related_name="packs")
    game = models.CharField(max_length=64)
    name = models.CharField(max_length=60)
    stored = models.ForeignKey(StoredPack, models.PROTECT, related_name="+")
    changed = models.DateTimeField(default=timezone.now)
    copied_from = models.CharField(max_length=32, default="", help_text="The match that it was made to correct.")

    class Meta:
        ordering = ["game", "name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("packs:pack", args=[self.pk])

    @property
    def rules(self) -> AnyGame:
        return find_game(self.game)


class Scan(models.Model):
    """Holds a picture of a map. Once it is replaced or removed it has no pack, and stays for the matches on it."""

    owner = models.ForeignKey(Player, models.CASCADE, related_name="scans")
    pack = models.OneToOneField(OwnPack, models.SET_NULL, null=True, related_name="scan")
    image = models.BinaryField()
    key = models.CharField(max_length=16, help_text="Changes with the picture, so that browsers may keep it.")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    matrix = models.JSONField(null=True, help_text="From pixels to the grid's units; null until it is fitted.")
    counters = models.JSONField(
        default=dict, help_text="For each counter, the keys of its front's and back's pictures."
    )

    def __str__(self) -> str:
        return self.key

    @property
    def jpeg(self) -> bytes:
        return bytes(self.image)

    @property
    def url(self) -> str:
        return reverse("packs:scan", args=[self.pk, self.key])

    def counter_url(self, key: str) -> str:
        return reverse("packs:counter-picture", args=[self.pk, key])

    def counter_jpeg(self, key: str) -> bytes:
        return bytes(self.counter_pictures.get(key=key).image)


class CounterPicture(models.Model):
    """Holds one face of a module's piece. Its key is random, so that its address cannot be guessed."""

    scan = models.ForeignKey(Scan, models.CASCADE, related_name="counter_pictures")
    key = models.CharField(max_length=32)
    label = models.CharField(max_length=100)
    back = models.CharField(max_length=32, blank=True, help_text="The key of the piece's other face, if it has one.")
    image = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scan", "key"], name="one_picture_a_key")]

    def __str__(self) -> str:
        return self.label


class Version(models.Model):
    """Holds a pack and its scan as one change left them."""

    pack = models.ForeignKey(OwnPack, models.CASCADE, related_name="versions")
    stored = models.ForeignKey(StoredPack, models.PROTECT, related_name="+")
    scan = models.ForeignKey(Scan, models.SET_NULL, null=True, related_name="versions")
    made = models.DateTimeField(default=timezone.now)
    what = models.CharField(max_length=200)
    notes = models.JSONField(default=list, help_text="How an upload was understood.")
    as_uploaded = models.ForeignKey(
        StoredPack, models.PROTECT, null=True, related_name="+", help_text="The pack had each file replaced its table."
    )
    undoes_to = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.what


class ScanInUse(models.Model):
    """Offers a scan to the players of a match, for as long as its owner is one of them."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    scan = models.ForeignKey(Scan, models.CASCADE, related_name="uses")
    lent_in = models.ForeignKey(
        Match, models.CASCADE, null=True, related_name="+", help_text="For a sandbox, the match that the owner is in."
    )

    def __str__(self) -> str:
        return f"{self.match_id} {self.scan_id}"


class MapChoice(models.Model):
    """Says whose scan a player sees in a match. With nobody's, it is the drawn map."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    scan_of = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "player"], name="one_map_a_player")]

    def __str__(self) -> str:
        return f"{self.match_id} {self.player_id}"


class PackInUse(models.Model):
    """Marks a pack that a match began with or was offered. Its players may download it, and it is never deleted."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    stored = models.ForeignKey(StoredPack, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "stored"], name="one_use_a_pack")]

    def __str__(self) -> str:
        return f"{self.match_id} {self.stored_id[:12]}"

"""Store players, their addresses and their tokens. There are no passwords: a player signs in by a mailed link."""

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import models, transaction
from django.utils import timezone

from games.kit.errors import Refused
from pbem.domains import ascii_address, spellings


def clean_address(text: str) -> str:
    address = text.strip().lower()
    try:
        validate_email(address)
        validate_email(ascii_address(address))
    except (ValidationError, UnicodeError) as error:
        raise Refused(f'"{text[:80]}" is not an e-mail address') from error
    if len(address) > 254:
        raise Refused("an e-mail address has 254 characters at most")
    return address


class Players(BaseUserManager["Player"]):
    def with_address(self, address: str) -> "Player | None":
        """Find the player who has this address, as it is spelt here or else in its other spelling."""
        email = address.strip().lower()
        others = self.filter(addresses__email__in=spellings(email) - {email})
        return self.filter(addresses__email=email).first() or others.first()

    @transaction.atomic
    def for_address(self, address: str, sponsor: "Player | None" = None) -> "Player":
        """Return the player who has this address, and create one if there is none."""
        email = clean_address(address)
        player = self.with_address(email)
        if player is None:
            player, _ = self.get_or_create(
                email=email, defaults={"name": email.partition("@")[0][:60], "password": "!", "sponsor": sponsor}
            )
            Address.objects.get_or_create(email=email, player=player)
        return player


class Player(AbstractBaseUser):
    email = models.EmailField(unique=True, help_text="Where reports go. It is one of the player's addresses.")
    name = models.CharField(max_length=60)
    time_zone = models.CharField(max_length=64, default="UTC")
    is_active = models.BooleanField(default=True)
    created = models.DateTimeField(default=timezone.now)
    text_only = models.BooleanField(default=False, help_text="Mail has no HTML part.")
    no_pictures = models.BooleanField(default=False, help_text="Mail has no map.")
    confirm_orders = models.BooleanField(default=False, help_text="Mailed orders are previewed, and await `confirm`.")
    sponsor = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Who began the chain of invitations that brought this player. They share one allowance.",
    )

    objects = Players()
    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name


class Address(models.Model):
    """Holds an address from which a player may send orders, in lower case."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="addresses")
    email = models.EmailField(unique=True)
    proven = models.BooleanField(default=True, help_text="False if only a From line, which anybody can forge, gave it.")
    bouncing_since = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.email


class MailedLink(models.Model):
    """Proves who reads an address. Only a hash of its token is kept."""

    token_hash = models.CharField(max_length=64, unique=True)
    email = models.EmailField(db_index=True)
    mailbox = models.CharField(max_length=64, blank=True, db_index=True, help_text="A hash that aliases share.")
    adds_to = models.ForeignKey(
        Player, models.CASCADE, null=True, blank=True, related_name="+", help_text="Set if it adds an address."
    )
    next = models.CharField(max_length=300, blank=True)
    created = models.DateTimeField(default=timezone.now, db_index=True)
    used = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.email


class UnaskedMail(models.Model):
    """Counts, for a week, an invitation or a link that went to somebody who did not ask for it."""

    sender = models.ForeignKey(Player, models.CASCADE, related_name="+")
    sponsor = models.ForeignKey(Player, models.CASCADE, related_name="+")
    mailbox = models.CharField(max_length=64, db_index=True, help_text="A hash that aliases share.")
    sent = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.sender_id} {self.sent}"


class ApiToken(models.Model):
    """Lets a program act as its player. Only a hash of it is kept, and revoking it deletes the row."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60)
    hash = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    used = models.DateTimeField(null=True, blank=True, help_text="To the hour.")

    class Meta:
        app_label = "api"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class KeptAnswer(models.Model):
    """Holds the answer to a request that may be repeated. It is encrypted, since it may quote orders."""

    key = models.CharField(max_length=64, primary_key=True, help_text="A hash of the player and their key.")
    ciphertext = models.BinaryField(db_column="sealed")
    created = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        app_label = "api"

    def __str__(self) -> str:
        return self.key

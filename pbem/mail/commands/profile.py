"""Lets a player change their name and time zone by mail."""

from django.forms.models import model_to_dict

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.accounts.profile import ProfileForm, time_zones
from pbem.mail.commands.base import Request, command


@command("profile", "(?:(?:name|zone) .+)?", usage="profile [name NAME|zone ZONE]", needs="player", own_words=True)
def profile(request: Request) -> None:
    """Show or change the name that others see, or the time zone of your deadlines, such as Europe/Berlin."""
    player = request.player
    if request.words:
        which, value = request.words.split(maxsplit=1)
        change = {"name": value} if which.lower() == "name" else {"time_zone": _zone(value)}
        form = ProfileForm(model_to_dict(player) | change, instance=Player.objects.get(pk=player.pk))
        if not form.is_valid():
            raise Refused(" ".join(str(error) for errors in form.errors.values() for error in errors).rstrip("."))
        form.save()
        player.refresh_from_db()
    request.tell(f"Your name is {player.name}, and your time zone is {player.time_zone}.")


def _zone(words: str) -> str:
    """Find the time zone that the words name. Its city is enough, where only one zone has it."""
    wanted = "_".join(words.rstrip(".").lower().split())
    found = [zone for zone in time_zones() if zone.lower() == wanted]
    found = found or [zone for zone in time_zones() if zone.lower().endswith(f"/{wanted}")]
    if len(found) != 1:
        hint = " or ".join(found) or "a large city near you, such as Europe/Berlin or New York"
        raise Refused(f'"{words[:60]}" does not name one time zone. Write {hint}')
    return found[0]

"""Check what a site needs before it serves or works."""

from pbem.matches.keys import unwrap
from pbem.matches.models import WrappedKey


def check_site() -> None:
    """Raise an error that names the remedy if the site cannot run."""
    for row in WrappedKey.objects.all()[:1]:
        unwrap(row)

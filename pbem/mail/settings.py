"""Configures Django for a provider's webhook. Anymail's own settings, such as a signing key, pass through."""

import os

from pbem.environment import saved, setting

ANYMAIL = {
    name.removeprefix("ANYMAIL_"): setting(name) for name in (*saved(), *os.environ) if name.startswith("ANYMAIL_")
}
ANYMAIL["WEBHOOK_SECRET"] = setting("PBEM_WEBHOOK_SECRET")
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 << 20
"""Providers post a mail of 10 MB as one field, with its line ends escaped."""

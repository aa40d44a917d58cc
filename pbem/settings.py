"""Configures Django. A host changes nothing here: see `docs/hosts/hosting.md` for the `PBEM_` names."""

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy
from django.utils.module_loading import import_string
from environ import Env

from pbem.environment import home, setting

PBEM_HOME = home()
PBEM_ADDRESS = setting("PBEM_ADDRESS", "referee@localhost")
PBEM_PUBLIC_URL = setting("PBEM_BASE_URL").rstrip("/")
"""Empty where players cannot reach the site; reports then have no links."""
PBEM_BASE_URL = PBEM_PUBLIC_URL or "http://127.0.0.1:8000"
"""`pbem serve` replaces the default with the address that it serves."""
PBEM_BROKER_URL = setting("PBEM_BROKER_URL")
PBEM_CHAIN_LENGTH = 65_536


def _database(url: str) -> dict[str, Any]:
    if not url:
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
        options = {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": pragmas}
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": PBEM_HOME / "pbem.sqlite3", "OPTIONS": options}
    parts = urlparse(url)
    if parts.scheme not in ("postgresql", "postgres"):
        raise ImproperlyConfigured("PBEM_DATABASE_URL must begin with postgresql://, or be unset for SQLite")
    if "@" not in parts.netloc and ":" in parts.netloc and "@" in parts.path + parts.fragment:
        raise SystemExit("pbem: in the password of PBEM_DATABASE_URL, write / as %2F, ? as %3F and # as %23")
    # django-environ would read + in a database's name as a space, and leave a socket's folder percent-encoded.
    database: dict[str, Any] = Env.db_url_config(parts._replace(path=parts.path.replace("+", "%2B") or "/"))
    return database | {"HOST": unquote(database["HOST"])}


DATABASES = {"default": _database(setting("PBEM_DATABASE_URL")) | {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Lazy, so that commands which need no database, such as `pbem verify`, write nothing.
SECRET_KEY = lazy(cache(lambda: import_string("pbem.hosting.site_keys.site_key")()), str)()

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "pbem.accounts",
    "pbem.matches",
    "pbem.mailbox",
    "pbem.packs",
    "pbem.mail",
    "pbem.web",
    "pbem.api",
    "pbem.clocks",
    "pbem.notices",
    "pbem.clubs",
    "pbem.learning",
    "pbem.hosting",
]
AUTH_USER_MODEL = "accounts.Player"

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    # It stands outside the next ones, since a repeated form must get the cookies that they set the first time.
    "pbem.web.posting.FormsActOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
HOOKS = "pbem.wiring.HOOKS"
ROOT_URLCONF = "pbem.urls"
WSGI_APPLICATION = "pbem.wsgi.application"

_PACKAGE = Path(__file__).parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a checkout has them beside it.
        "DIRS": [_PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["pbem.web.form_keys"],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

_PUBLIC = urlparse(PBEM_PUBLIC_URL)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [_PUBLIC.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{_PUBLIC.scheme}://{_PUBLIC.netloc}"] if PBEM_PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _PUBLIC.scheme == "https"
if _PUBLIC.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600

TIME_ZONE = "UTC"
USE_TZ = True
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "pbem.logs.DiscreetFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "pbem": {"level": setting("PBEM_LOG_LEVEL", "WARNING").upper()},
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}

from pbem.api.settings import *  # noqa: E402, F403
from pbem.mail.settings import *  # noqa: E402, F403
from pbem.web.settings import *  # noqa: E402, F403

MIDDLEWARE += WEB_MIDDLEWARE  # noqa: F405

"""Set the web door's part of Django's settings."""

from importlib.resources import files

WEB_MIDDLEWARE = ["pbem.web.middleware.pages"]
LOGIN_URL = "/sign-in/"
SESSION_COOKIE_AGE = 180 * 24 * 3600
"""A match takes months, and every sign-in costs a mail."""
SESSION_ENGINE = "pbem.accounts.sessions"
CSRF_COOKIE_HTTPONLY = True
STATICFILES_DIRS = [("fonts", str(files("fontpkg_barlow_semi_condensed") / "files"))]

"""The web door's part of Django's settings."""

WEB_MIDDLEWARE: list[str] = []

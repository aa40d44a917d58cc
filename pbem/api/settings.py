"""The API's part of Django's settings."""

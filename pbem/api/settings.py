"""Set the API's part of Django's settings."""

import re

from django.core.exceptions import ImproperlyConfigured

from pbem.environment import setting

PBEM_API_RATE = setting("PBEM_API_RATE", "600/minute")
if not re.fullmatch("[1-9][0-9]*/(second|minute|hour|day)", PBEM_API_RATE):
    raise ImproperlyConfigured("PBEM_API_RATE must be a number per second, minute, hour or day, such as 600/minute")

REST_FRAMEWORK = {
    # The session serves the pages' own scripts, and needs a CSRF token for any change.
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "pbem.api.protocol.Bearer",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["pbem.api.protocol.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["pbem.api.protocol.Renderer"],
    "DEFAULT_THROTTLE_CLASSES": ["pbem.api.protocol.Throttle"],
    "DEFAULT_SCHEMA_CLASS": "pbem.api.openapi.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "pbem.api.protocol.explain",
    "URL_FORMAT_OVERRIDE": None,
    # HTTPS means a proxy or a tunnel, whose word for the caller's address is the only one to trust.
    "NUM_PROXIES": int(setting("PBEM_BASE_URL").startswith("https:")),
}
SPECTACULAR_SETTINGS = {
    "TITLE": "pbem",
    "VERSION": "1",
    "DESCRIPTION": "All that a player can do. Make a token on your account page, and send it as a bearer token.",
    "OAS_VERSION": "3.1.0",
    "AUTHENTICATION_WHITELIST": ["pbem.api.protocol.Bearer"],
    "POSTPROCESSING_HOOKS": ["pbem.api.openapi.complete"],
}

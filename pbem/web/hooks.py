"""Where other apps add to the web door. For markup, see the `slot` template tag."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import HttpRequest

TERMS: list[Callable[[HttpRequest], Mapping[str, Any]]] = []
"""Each reads its fields of the new-match form, and gives more arguments for `create_match` or raises `Refused`."""

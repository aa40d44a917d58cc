"""Make `{% csrf_token %}` also write a form's key. No form can post without that tag, so none lacks a key."""

import hashlib
import secrets

from django import template
from django.template.base import Parser, Token
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html

FIELD = "form_key"

register = template.Library()


class FormKeyNode(CsrfTokenNode):
    def __init__(self, place: str) -> None:
        self.place = hashlib.sha256(place.encode()).hexdigest()[:8]

    def render(self, context: template.Context) -> str:
        key = f"{self.place}.{secrets.token_urlsafe(16)}"
        return format_html('{}<input type="hidden" name="{}" value="{}">', super().render(context), FIELD, key)


@register.tag
def csrf_token(parser: Parser, token: Token) -> FormKeyNode:
    return FormKeyNode(repr((parser.origin and parser.origin.template_name, token.lineno)))


def place_of(key: str) -> str:
    """Return the part of a key that tells which template's form it is. The rest is new each time the form is shown."""
    return key.partition(".")[0]

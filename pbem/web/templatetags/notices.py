"""Give the account's page the player's choice of notices."""

from django import template

from pbem.notices import choices

register = template.Library()
register.simple_tag(choices.current, name="notice_settings")

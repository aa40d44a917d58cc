"""What notices add to the account's page."""

from django import template

from pbem.notices import choices

register = template.Library()
register.simple_tag(choices.current, name="notice_settings")

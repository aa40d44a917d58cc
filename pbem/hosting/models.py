"""Stores what the site must remember about its keys and backups."""

import secrets

from django.db import models


def new_name() -> str:
    return secrets.token_hex(8)


class Site(models.Model):
    """Holds the site's own state, in one row. It has fingerprints of keys, and never a key."""

    name = models.CharField(max_length=16, default=new_name, help_text="Marks this database's copies in the mailbox.")
    site_key = models.CharField(max_length=16, blank=True, help_text="The fingerprint of the key in use.")
    kit = models.JSONField(default=dict, help_text="The fingerprint of each line of the latest recovery kit, by name.")
    backup_error = models.CharField(max_length=500, blank=True)
    mailed = models.DateTimeField(null=True, blank=True, help_text="When the copy in the mailbox was taken.")
    mailed_state = models.CharField(max_length=16, blank=True, help_text="Changes when a new copy is worth making.")
    mailbox_error = models.CharField(max_length=500, blank=True)
    told = models.JSONField(default=list, help_text="The present problems that the host has been mailed about.")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Site":
        """Read the row, without creating it."""
        return cls.objects.first() or cls(pk=1)

    @classmethod
    def change(cls, **values: object) -> "Site":
        return cls.objects.update_or_create(pk=1, defaults=values)[0]

from django.apps import AppConfig
from django.db.models.signals import pre_migrate


class HostingConfig(AppConfig):
    name = "pbem.hosting"

    def ready(self) -> None:
        from pbem.hosting import backups

        pre_migrate.connect(backups.before_migrating, sender=self)

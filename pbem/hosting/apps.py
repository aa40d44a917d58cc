from django.apps import AppConfig


class HostingConfig(AppConfig):
    name = "pbem.hosting"

    def ready(self) -> None:
        from pbem.hosting import alerts, backups
        from pbem.matches import signals, work

        signals.match_halted.connect(alerts.match_halted)
        work.register("backup", backups.due_backups, backups.back_up_automatically)

from django.apps import AppConfig


class PacksConfig(AppConfig):
    name = "pbem.packs"

    def ready(self) -> None:
        from pbem.matches import letters, signals
        from pbem.packs import enclosures, notices, scans

        letters.NOTES.append(notices.notes)
        letters.ATTACHMENTS.extend([enclosures.for_report, notices.packs_for_replay])
        letters.UNDERLAYS.append(scans.scan_for)
        signals.match_created.connect(notices.on_match_created)

from django.apps import AppConfig


class PacksConfig(AppConfig):
    name = "pbem.packs"

    def ready(self) -> None:
        from pbem.matches import compose, signals
        from pbem.packs import enclosures, report_notes, scans, tabletop

        compose.NOTES.append(report_notes.notes)
        compose.ATTACHMENTS.extend([tabletop.for_report, enclosures.for_report, report_notes.packs_for_replay])
        compose.UNDERLAYS.append(scans.scan_for)
        signals.match_created.connect(report_notes.on_match_created)

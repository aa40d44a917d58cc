from django.apps import AppConfig


class PacksConfig(AppConfig):
    name = "pbem.packs"

    def ready(self) -> None:
        from pbem.matches import letters, signals
        from pbem.packs import enclosures, notices, scans, tabletop
        from pbem.packs.views.common import chosen_pack
        from pbem.web import hooks

        letters.NOTES.append(notices.notes)
        letters.ATTACHMENTS.extend([tabletop.for_report, enclosures.for_report, notices.packs_for_replay])
        letters.UNDERLAYS.append(scans.scan_for)
        hooks.TERMS.append(chosen_pack)
        signals.match_created.connect(notices.on_match_created)

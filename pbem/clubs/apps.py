from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "pbem.clubs"

    def ready(self) -> None:
        from pbem.clocks import handover
        from pbem.clubs import season, showing
        from pbem.matches import letters, work

        handover.VETOES.append(showing.why_no_handover)
        letters.NOTES.append(showing.notes)
        work.register("event", season.due_events, season.look_at)

from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "pbem.clubs"

    def ready(self) -> None:
        from pbem.clocks import handover
        from pbem.clubs import presenters, scheduler
        from pbem.matches import compose, jobs

        handover.VETOES.append(presenters.why_no_handover)
        compose.NOTES.append(presenters.notes)
        jobs.register("event", scheduler.due_events, scheduler.look_at)

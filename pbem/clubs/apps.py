from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "pbem.clubs"

    def ready(self) -> None:
        from pbem.clubs import season, showing
        from pbem.matches import letters, work

        letters.NOTES.append(showing.notes)
        work.register("event", season.due_events, season.look_at)

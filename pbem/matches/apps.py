from django.apps import AppConfig


class MatchesConfig(AppConfig):
    name = "pbem.matches"

    def ready(self) -> None:
        from pbem.matches import jobs, outbox
        from pbem.matches.models import Match, Notice
        from pbem.matches.referee import resolving

        matches = jobs.owned_by(Match, "id")
        jobs.register("resolve", resolving.due_matches, resolving.take_turn, owners=matches, in_turns=True)
        jobs.register("inspect", tuple, resolving.inspect, owners=matches)
        jobs.register("deliver", outbox.due_notices, outbox.deliver, owners=jobs.owned_by(Notice, "seat__match"))

from django.apps import AppConfig


class MatchesConfig(AppConfig):
    name = "pbem.matches"

    def ready(self) -> None:
        from pbem.matches import outbox, work
        from pbem.matches.models import Match, Notice
        from pbem.matches.referee import resolving

        matches = work.owned_by(Match, "id")
        work.register("resolve", resolving.due_matches, resolving.take_turn, owners=matches, in_turns=True)
        work.register("inspect", tuple, resolving.inspect, owners=matches)
        work.register("deliver", outbox.due_notices, outbox.deliver, owners=work.owned_by(Notice, "seat__match"))

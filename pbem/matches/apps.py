from django.apps import AppConfig


class MatchesConfig(AppConfig):
    name = "pbem.matches"

    def ready(self) -> None:
        from pbem.matches import outbox, work
        from pbem.matches.referee import resolving

        work.register("resolve", resolving.due_matches, resolving.resolve)
        work.register("inspect", tuple, resolving.inspect)
        work.register("deliver", outbox.due_notices, outbox.deliver)

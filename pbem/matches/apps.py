from django.apps import AppConfig


class MatchesConfig(AppConfig):
    name = "pbem.matches"

    def ready(self) -> None:
        from pbem.matches.hooks import hooks

        for signal, receiver in hooks().receivers:
            signal.connect(receiver)

from django.apps import AppConfig


class ClocksConfig(AppConfig):
    name = "pbem.clocks"

    def ready(self) -> None:
        from pbem.clocks import downtime, presenters, requests, running, timeouts
        from pbem.mail.bounces import address_bounced
        from pbem.matches import compose, jobs, signals
        from pbem.matches.models import Seat

        signals.match_started.connect(requests.on_started)
        signals.seat_asked.connect(running.on_asked)
        signals.notice_sent.connect(running.on_notice_sent)
        signals.seat_answered.connect(running.on_answered)
        signals.seat_replaced.connect(running.on_replaced)
        signals.match_finished.connect(running.on_finished)
        address_bounced.connect(running.on_bounced)
        compose.NOTES.append(presenters.notes)
        jobs.register("pulse", downtime.due_pulses, downtime.pulse)
        jobs.register("clock", timeouts.due_clocks, timeouts.look_at, owners=jobs.owned_by(Seat, "match"))

from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "pbem.notices"

    def ready(self) -> None:
        from pbem.clubs.telling import event_news
        from pbem.matches import outbox, signals, work
        from pbem.notices import agenda, leaving, nudges, push, webhook

        outbox.CHANNELS |= {"push": push.send, "webhook": webhook.send}
        signals.notice_queued.connect(nudges.on_queued)
        event_news.connect(nudges.on_event_news)
        work.register("digest", agenda.due_digests, agenda.send_digest)
        work.register("closing", leaving.due_closings, leaving.close)

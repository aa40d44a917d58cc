from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "pbem.notices"

    def ready(self) -> None:
        from pbem.clubs.emails import event_news
        from pbem.matches import jobs, outbox, signals
        from pbem.notices import account_closure, agenda, nudges, push, webhook

        outbox.CHANNELS |= {"push": push.send, "webhook": webhook.send}
        signals.notice_queued.connect(nudges.on_queued)
        event_news.connect(nudges.on_event_news)
        jobs.register("digest", agenda.due_digests, agenda.send_digest)
        jobs.register("closing", account_closure.due_closings, account_closure.close)

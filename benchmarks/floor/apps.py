from django.apps import AppConfig
from django.conf import settings


class FloorConfig(AppConfig):
    name = "benchmarks.floor"

    def ready(self) -> None:
        from pbem.mail import door
        from pbem.mail.wire import smtp
        from pbem.mailbox.config import config
        from pbem.mailbox.models import Mail
        from pbem.matches.hooks import hooks

        def read(mail_id: int) -> None:
            ready_made = sorted(settings.PBEM_HOME.glob("floor-*.eml"))
            if not ready_made:
                door.read(mail_id)
            elif Mail.objects.filter(pk=mail_id, state=Mail.State.DUE).update(state=Mail.State.DONE):
                for path in ready_made:
                    smtp.send(config().smtp, config().address, "floor@example.org", path.read_bytes())

        hooks().jobs["read"] = hooks().jobs["read"]._replace(run=read)

from django.apps import AppConfig
from django.db.models import CharField
from django.db.models.functions import Coalesce
from django.utils.module_loading import autodiscover_modules


class MailConfig(AppConfig):
    name = "pbem.mail"

    def ready(self) -> None:
        from pbem.mail import door, inbox, sending
        from pbem.mail.commands import account, asking, keys, playing, profile  # noqa: F401  (each registers commands)
        from pbem.mail.models import Mail
        from pbem.matches import jobs, outbox

        outbox.CHANNELS["mail"] = sending.send
        match_or_sender = Coalesce("token__seat__match", "sender", output_field=CharField())
        jobs.register("read", inbox.due_mail, door.read, owners=jobs.owned_by(Mail, match_or_sender))
        autodiscover_modules("mail_commands")

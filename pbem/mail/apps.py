from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class MailConfig(AppConfig):
    name = "pbem.mail"

    def ready(self) -> None:
        from pbem.mail import door, inbox, sending
        from pbem.mail.commands import account, asking, playing  # noqa: F401  (each registers its commands)
        from pbem.matches import outbox, work

        outbox.CHANNELS["mail"] = sending.send
        work.register("read", inbox.due_mail, door.read)
        autodiscover_modules("mail_commands")

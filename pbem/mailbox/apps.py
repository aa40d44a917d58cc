from django.apps import AppConfig


class MailboxConfig(AppConfig):
    name = "pbem.mailbox"
    label = "mail"  # the tables and migrations are stored under this label

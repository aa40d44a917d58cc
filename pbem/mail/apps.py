from django.apps import AppConfig


class MailConfig(AppConfig):
    name = "pbem.mail"
    label = "mail_door"  # pbem.mailbox has "mail"

from django.urls import path, re_path

from pbem.mail import views

urlpatterns = [
    path("mail/inbound/<slug:provider>/", views.webhook, name="inbound"),
    # Mailgun posts a mail as it was sent only to a URL that ends in "mime".
    re_path(r"^mail/inbound/mailgun/mime/?$", views.webhook, {"provider": "mailgun"}, name="inbound-mime"),
    path("mail/unsubscribe/<int:player>/<slug:code>/", views.unsubscribe, name="unsubscribe"),
]

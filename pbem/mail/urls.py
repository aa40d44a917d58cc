from django.urls import path

from pbem.mail import views

urlpatterns = [
    path("mail/inbound/<slug:provider>/", views.webhook, name="inbound"),
    path("mail/unsubscribe/<int:player>/<slug:code>/", views.unsubscribe, name="unsubscribe"),
]

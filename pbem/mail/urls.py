from django.urls import path

from pbem.mail import views

urlpatterns = [
    path("mail/inbound/<slug:provider>/", views.webhook),
    path("mail/unsubscribe/<int:player>/<slug:code>/", views.unsubscribe, name="unsubscribe"),
]

from django.urls import path

from pbem.actions import SEAT
from pbem.hosting import views
from pbem.web.actions import action_view

app_name = "hosting"
urlpatterns = [
    path("healthz", views.health, name="health"),
    path("status/", views.status, name="status"),
    path("metrics", views.metrics, name="metrics"),
    path("matches/<slug:code>/recover/", action_view(SEAT), name="recover"),
]

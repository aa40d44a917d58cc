from django.urls import path

from pbem.hosting import views

app_name = "hosting"
urlpatterns = [
    path("healthz", views.health, name="health"),
    path("status/", views.status, name="status"),
    path("metrics", views.metrics, name="metrics"),
    path("matches/<slug:code>/recover/", views.recover, name="recover"),
]

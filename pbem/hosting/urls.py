from django.urls import path

from pbem.hosting import views

urlpatterns = [path("healthz", views.health, name="health")]

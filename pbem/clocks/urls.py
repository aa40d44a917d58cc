from django.urls import path

from pbem.clocks import views

app_name = "clocks"
urlpatterns = [
    path("matches/<slug:code>/clock/", views.match_clock, name="match"),
    path("account/clocks/", views.own_clocks, name="own"),
]

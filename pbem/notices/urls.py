from django.urls import path

from pbem.notices import endpoints, views

app_name = "notices"
urlpatterns = [
    path("account/notices/", views.change, name="change"),
    path("account/data.zip", views.export, name="export"),
    path("calendar/<int:number>/<slug:token>.ics", views.calendar, name="calendar"),
    path("api/v1/account/agenda/", endpoints.OwnAgenda.as_view(), name="api-agenda"),
    path("api/v1/account/notices/", endpoints.OwnNotices.as_view(), name="api-notices"),
    path("api/v1/account/browsers/", endpoints.OwnBrowsers.as_view(), name="api-browsers"),
    path("api/v1/account/data/", endpoints.OwnData.as_view(), name="api-data"),
    path("api/v1/account/closing/", endpoints.OwnClosing.as_view(), name="api-closing"),
]

from django.urls import include, path

urlpatterns = [
    path("", include("pbem.hosting.urls")),
    path("", include("pbem.mail.urls")),
    path("", include("pbem.api.urls")),
    path("api/v1/", include("pbem.api.action_urls")),
    path("", include("pbem.web.action_urls")),
    path("", include("pbem.web.pack_urls")),
    path("", include("pbem.web.key_urls")),
    path("", include("pbem.web.learning_urls")),
    path("", include("pbem.web.urls")),
]
handler404 = "pbem.api.protocol.not_found"

from django.urls import path

from pbem.web.views import keys

app_name = "keys"
urlpatterns = [
    path("account/tokens/", keys.tokens, name="tokens"),
    path("account/tokens/<int:id>/revoke/", keys.revoke, name="revoke"),
    path("account/key/", keys.keyring, name="keyring"),
    path("matches/<slug:code>/signing/", keys.signing, name="signing"),
    path("matches/<slug:code>/signing/rekey/", keys.rekey, name="rekey"),
]

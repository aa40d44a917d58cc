from django.urls import include, path

from pbem.packs.views import editor, in_match, own

_pages = [
    path("", own.index, name="index"),
    path("shipped/<slug:game>.zip", own.shipped, name="shipped"),
    path("<int:key>/", own.pack, name="pack"),
    path("<int:key>/pack.zip", own.export, name="export"),
    path("<int:key>/delete/", own.delete, name="delete"),
    path("<int:key>/map/", editor.editor, name="editor"),
    path("<int:key>/map/paint/", editor.paint, name="paint"),
    path("<int:key>/map/fit/", editor.fit, name="fit"),
    path("<int:key>/map/scan/", editor.change_scan, name="change-scan"),
    path("scans/<int:key>/<slug:version>.jpg", editor.scan, name="scan"),
    path("matches/<slug:code>/", in_match.components, name="match"),
    path("matches/<slug:code>/correct/", in_match.correct, name="correct"),
    path("matches/<slug:code>/scan/", in_match.choose_scan, name="choose-scan"),
    path("matches/<slug:code>/<slug:hash>.zip", in_match.export, name="match-export"),
    path("matches/<slug:code>/files/", in_match.pass_file, name="pass-file"),
    path("matches/<slug:code>/files/<int:step>/<slug:digest>", in_match.passed_file, name="passed-file"),
]

urlpatterns = [path("packs/", include((_pages, "packs")))]

from django.urls import include, path

from pbem.packs.views import api, editor, in_match, own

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
    path("matches/<slug:code>/files/enclose/", in_match.enclose, name="enclose"),
    path("matches/<slug:code>/files/<int:step>/<slug:digest>", in_match.passed_file, name="passed-file"),
]

_api = [
    path("packs/", api.OwnPacks.as_view(), name="api-packs"),
    path("matches/<slug:code>/pack/differences/", api.PackDifferences.as_view(), name="api-differences"),
    path("matches/<slug:code>/pack/correction/", api.PackCorrection.as_view(), name="api-correction"),
    path("matches/<slug:code>/files/", api.PassedFiles.as_view(), name="api-files"),
    path("matches/<slug:code>/files/<int:step>/<slug:digest>/", api.PassedFile.as_view(), name="api-file"),
]

urlpatterns = [path("", include(([path("packs/", include(_pages)), path("api/v1/", include(_api))], "packs")))]

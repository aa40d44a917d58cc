from django.urls import include, path

from pbem.packs.actions import PACK, DeletePack, RestoreVersion, UndoChange, UseFilesAsUploaded
from pbem.web.actions import action_view
from pbem.web.views import map_editor, match_pack, pack_sheets, packs

_GOING_BACK = {"restore": RestoreVersion, "undo": UndoChange, "as-uploaded": UseFilesAsUploaded}

_pages = [
    path("", packs.index, name="index"),
    path("shipped/<slug:game>.zip", packs.shipped, name="shipped"),
    path("shipped/<slug:game>.xlsx", packs.shipped_workbook, name="shipped-workbook"),
    path("<int:key>/", packs.pack, name="pack"),
    path("<int:key>/pack.zip", packs.export, name="export"),
    path("<int:key>/pack.xlsx", packs.workbook, name="workbook"),
    path("<int:key>/tables/<path:name>", pack_sheets.sheet, name="table"),
    path("<int:key>/history/", packs.versions, name="history"),
    path("<int:key>/restore/", action_view(PACK, _GOING_BACK), name="restore"),
    path("<int:key>/delete/", action_view(PACK, {"": DeletePack}), name="delete"),
    path("<int:key>/map/", map_editor.editor, name="editor"),
    path("<int:key>/map/paint/", map_editor.paint, name="paint"),
    path("<int:key>/map/fit/", map_editor.fit, name="fit"),
    path("<int:key>/map/terrain/", map_editor.propose_terrain, name="propose-terrain"),
    path("<int:key>/map/counters/", map_editor.choose_picture, name="choose-picture"),
    path("<int:key>/map/scan/", map_editor.change_scan, name="change-scan"),
    path("scans/<int:key>/<slug:version>.jpg", map_editor.scan, name="scan"),
    path("scans/<int:key>/counters/<slug:picture>.jpg", map_editor.counter_picture, name="counter-picture"),
    path("matches/<slug:code>/", match_pack.components, name="match"),
    path("matches/<slug:code>/correct/", match_pack.correct, name="correct"),
    path("matches/<slug:code>/scan/", match_pack.choose_scan, name="choose-scan"),
    path("matches/<slug:code>/<slug:hash>.zip", match_pack.export, name="match-export"),
    path("matches/<slug:code>/files/", match_pack.pass_file, name="pass-file"),
    path("matches/<slug:code>/files/enclose/", match_pack.store_files, name="enclose"),
    path("matches/<slug:code>/files/<int:step>/<slug:digest>", match_pack.passed_file, name="passed-file"),
]

urlpatterns = [path("packs/", include((_pages, "packs")))]

from typing import Any

from django.db import migrations


def begin_histories(apps: Any, schema_editor: Any) -> None:
    """Name each scan's owner, and make each pack as it stands its first version."""
    scans, versions = apps.get_model("packs", "Scan").objects, apps.get_model("packs", "Version").objects
    for own in apps.get_model("packs", "OwnPack").objects.all():
        scans.filter(pack=own).update(owner=own.owner_id)
        scan = scans.filter(pack=own).values_list("pk", flat=True).first()
        versions.create(pack=own, stored_id=own.stored_id, scan_id=scan, made=own.changed, what="As it was")


class Migration(migrations.Migration):
    dependencies = [("packs", "0002_history_and_map_choices")]

    operations = [migrations.RunPython(begin_histories, migrations.RunPython.noop)]

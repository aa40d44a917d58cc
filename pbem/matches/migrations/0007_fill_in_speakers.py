from django.db import migrations


def fill_in_speakers(apps, schema_editor):
    """Name each chat line's speaker. Where a seat has changed hands, its notices show who held it when."""
    for seat in apps.get_model("matches", "Seat").objects.all():
        lines = apps.get_model("matches", "Chat").objects.filter(match=seat.match_id, side=seat.side)
        if seat.tenure == 1:
            lines.update(speaker=seat.player_id)
            continue
        for line in lines:
            latest = seat.notices.filter(created__lte=line.sent).order_by("created", "pk").last()
            line.speaker_id = latest.player_id if latest else None
            line.save(update_fields=["speaker"])


class Migration(migrations.Migration):
    dependencies = [("matches", "0006_chat_speaker")]

    operations = [migrations.RunPython(fill_in_speakers, migrations.RunPython.noop)]

from django.db import migrations


class Migration(migrations.Migration):
    """Renames a model. Its table does not change."""

    dependencies = [("clocks", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Habits", "ClockSettings"),
                migrations.AlterModelTable("ClockSettings", "clocks_habits"),
            ]
        )
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("notices", "0002_browser_last_notice")]

    # The column keeps its name, so the database does not change.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("browser", "sealed", "ciphertext"),
                migrations.AlterField("browser", "ciphertext", models.BinaryField(db_column="sealed")),
            ]
        )
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("api", "0001_initial")]

    # The column keeps its name, so the database does not change.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("keptanswer", "sealed", "ciphertext"),
                migrations.AlterField("keptanswer", "ciphertext", models.BinaryField(db_column="sealed")),
            ]
        )
    ]

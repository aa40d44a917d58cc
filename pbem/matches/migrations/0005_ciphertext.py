from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0004_priority_and_composed_message")]

    # The column keeps its name, so the database does not change.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("chat", "sealed", "ciphertext"),
                migrations.AlterField("chat", "ciphertext", models.BinaryField(db_column="sealed")),
                migrations.RenameField("composedmessage", "sealed", "ciphertext"),
                migrations.AlterField("composedmessage", "ciphertext", models.BinaryField(db_column="sealed")),
                migrations.RenameField("secret", "sealed", "ciphertext"),
                migrations.AlterField("secret", "ciphertext", models.BinaryField(db_column="sealed")),
            ]
        )
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("mail", "0003_mail_fingerprint")]

    # The column keeps its name, so the database does not change.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("mail", "sealed", "ciphertext"),
                migrations.AlterField(
                    "mail",
                    "ciphertext",
                    models.BinaryField(
                        db_column="sealed",
                        help_text="Emptied once the mail is dealt with, unless it is signed evidence.",
                    ),
                ),
            ]
        )
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mail", "0002_mail_left_alone"),
    ]

    operations = [
        migrations.AddField(
            model_name="mail",
            name="fingerprint",
            field=models.CharField(blank=True, help_text="Of its body, to tell a true copy.", max_length=26),
        ),
    ]

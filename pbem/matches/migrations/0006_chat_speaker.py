import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0005_ciphertext"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="chat",
            name="speaker",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="state",
            field=models.CharField(
                choices=[
                    ("due", "Due"),
                    ("sent", "Sent"),
                    ("overtaken", "Overtaken by a later report"),
                    ("failed", "Failed"),
                    ("unwanted", "Not sent, since its player has turned mail off"),
                ],
                default="due",
                max_length=10,
            ),
        ),
    ]

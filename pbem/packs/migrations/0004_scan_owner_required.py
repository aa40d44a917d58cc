from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("packs", "0003_first_versions")]

    operations = [
        migrations.AlterField(
            model_name="scan",
            name="owner",
            field=models.ForeignKey(on_delete=models.CASCADE, related_name="scans", to=settings.AUTH_USER_MODEL),
        )
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    """Renames two models. Their tables do not change."""

    dependencies = [("clubs", "0003_rating_agreed")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Event", "Competition"),
                migrations.AlterModelTable("Competition", "clubs_event"),
                migrations.RenameModel("Bout", "ClubMatch"),
                migrations.AlterModelTable("ClubMatch", "clubs_bout"),
                migrations.AlterField(
                    "ClubMatch", "club", models.ForeignKey("clubs.club", models.CASCADE, related_name="club_matches")
                ),
                migrations.AlterField(
                    "ClubMatch",
                    "pairing",
                    models.ForeignKey(
                        "clubs.pairing", models.CASCADE, null=True, blank=True, related_name="club_matches"
                    ),
                ),
            ]
        )
    ]

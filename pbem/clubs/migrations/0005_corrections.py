import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0004_plain_names"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="clubmatch",
            name="corrected",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="clubmatch",
            name="late",
            field=models.BooleanField(default=False, help_text="It outlasted its round or event, and wins no points."),
        ),
        migrations.AddField(
            model_name="competition",
            name="byes_break_ties",
            field=models.BooleanField(default=True, help_text="Off if its final places were given without that."),
        ),
        migrations.AddField(
            model_name="competition",
            name="ended_early",
            field=models.BooleanField(default=False, help_text="By the secretary, so no correction reopens it."),
        ),
        migrations.AddField(
            model_name="entrant",
            name="left_at",
            field=models.DateTimeField(blank=True, help_text="When they withdrew.", null=True),
        ),
        migrations.AddField(
            model_name="entrant",
            name="left_in",
            field=models.PositiveIntegerField(default=0, help_text="The round in which they withdrew."),
        ),
        migrations.AddField(
            model_name="pairing",
            name="board",
            field=models.PositiveIntegerField(default=0, help_text="Its place in the round's draw, from 0."),
        ),
        migrations.AddField(
            model_name="pairing",
            name="unchallenged",
            field=models.BooleanField(default=False, help_text="It only holds a ladder's game played elsewhere."),
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "text",
                    models.TextField(
                        help_text="It has handles in place of names, since a closed account's name must go."
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="corrections", to="clubs.club"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="clubs.competition",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="LadderStep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("start", "Start"),
                            ("enter", "Enter"),
                            ("leave", "Leave"),
                            ("rank", "Rank"),
                            ("idle", "Idle"),
                            ("result", "Result"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "players",
                    models.JSONField(
                        blank=True, default=list, help_text="Their ids. At the start: everyone, from the top."
                    ),
                ),
                ("place", models.PositiveIntegerField(default=0)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="clubs.competition"
                    ),
                ),
                (
                    "pairing",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="clubs.pairing",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="MemberList",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sheet", models.JSONField(help_text="Its cells, and which columns are read.")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "club",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="clubs.club"),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
    ]

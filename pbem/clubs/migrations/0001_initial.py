import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("matches", "0002_withheld"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Club",
            fields=[
                ("slug", models.SlugField(max_length=40, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=80)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "founder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["slug"],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("stored_terms", models.JSONField()),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open for entries"), ("running", "Running"), ("finished", "Finished")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("round", models.PositiveIntegerField(default=0)),
                ("rounds", models.PositiveIntegerField(default=0, help_text="Fixed at the start; 0 is no end.")),
                ("round_began", models.DateTimeField(blank=True, null=True)),
                (
                    "wake",
                    models.DateTimeField(blank=True, db_index=True, help_text="When it is next looked at.", null=True),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="clubs.club"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sent", models.DateTimeField(default=django.utils.timezone.now)),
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
                (
                    "to",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pairing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("round", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("bidding", models.BooleanField(default=False)),
                ("bids", models.BinaryField(default=b"", help_text="Encrypted.")),
                (
                    "reminded",
                    models.JSONField(blank=True, default=list, help_text="The reminders sent of a bid, or to join."),
                ),
                ("settled", models.DateTimeField(blank=True, null=True)),
                ("first_points", models.FloatField(default=0)),
                ("second_points", models.FloatField(default=0)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pairings", to="clubs.event"
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        blank=True,
                        help_text="Null: a bye",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("place", models.PositiveIntegerField(help_text="The rung of a ladder, or the seed in a tournament.")),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "active",
                    models.DateTimeField(default=django.utils.timezone.now, help_text="Inactivity counts from then."),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entrants", to="clubs.event"
                    ),
                ),
            ],
            options={
                "ordering": ["place", "id"],
                "constraints": [models.UniqueConstraint(fields=("event", "player"), name="one_entry_a_player")],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "address",
                    models.EmailField(
                        help_text="The one that was invited. The secretary is shown no other.", max_length=254
                    ),
                ),
                (
                    "since",
                    models.DateTimeField(blank=True, help_text="Null while it is only an invitation.", null=True),
                ),
                ("secretary", models.BooleanField(default=False)),
                (
                    "rank",
                    models.PositiveIntegerField(blank=True, help_text="Their starting rank in new events.", null=True),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="clubs.club"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["since", "id"],
                "constraints": [models.UniqueConstraint(fields=("club", "player"), name="one_membership_a_player")],
            },
        ),
        migrations.CreateModel(
            name="Bout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game", models.CharField(max_length=64)),
                ("scenario", models.CharField(max_length=100)),
                (
                    "bid",
                    models.IntegerField(
                        blank=True, help_text="Points given by side a or, if negative, by side b.", null=True
                    ),
                ),
                ("substitutes", models.JSONField(blank=True, default=list, help_text="Each one's side and id.")),
                ("rated", models.BooleanField(default=True)),
                (
                    "how",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("played", "Played"),
                            ("elsewhere", "Played elsewhere"),
                            ("forfeit", "Forfeit"),
                            ("void", "No result"),
                        ],
                        help_text="Empty until it is over.",
                        max_length=10,
                    ),
                ),
                ("winner", models.CharField(blank=True, max_length=1)),
                ("margin", models.IntegerField(default=0, help_text="The match's.")),
                ("ended", models.DateTimeField(blank=True, null=True)),
                (
                    "a",
                    models.ForeignKey(
                        help_text="As paired, whoever stands in later.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "b",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "match",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="matches.match",
                    ),
                ),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="bouts", to="clubs.club"
                    ),
                ),
                (
                    "pairing",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bouts",
                        to="clubs.pairing",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "indexes": [models.Index(condition=models.Q(("how", "")), fields=["match"], name="bout_open")],
            },
        ),
    ]

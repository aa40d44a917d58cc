import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import pbem.clocks.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0002_mailedlink"),
        ("matches", "0002_withheld"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Habits",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("hours_before", models.JSONField(blank=True, default=pbem.clocks.models._a_day_before)),
                ("daily_at", models.TimeField(blank=True, help_text="In the player's time zone.", null=True)),
                ("automatic_vacation", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Pulse",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Absence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="absences",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Clock",
            fields=[
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="clock",
                        serialize=False,
                        to="matches.seat",
                    ),
                ),
                (
                    "allowed",
                    models.IntegerField(default=0, help_text="Seconds for this decision: the fixed time, or the bank."),
                ),
                ("spent", models.IntegerField(default=0, help_text="Seconds of it that were used before `started`.")),
                (
                    "decision",
                    models.CharField(
                        blank=True, help_text="Its phase; null once it is over.", max_length=200, null=True
                    ),
                ),
                (
                    "started",
                    models.DateTimeField(
                        blank=True, help_text="When the report was sent; null while stopped.", null=True
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC", help_text="For weekends. Fixed when the clock starts.", max_length=64
                    ),
                ),
                ("wake", models.DateTimeField(blank=True, help_text="When something may next be due.", null=True)),
                ("reminded", models.JSONField(default=list, help_text="The reminders sent for this decision.")),
                ("overdue", models.BooleanField(default=False)),
                (
                    "claimed",
                    models.DateTimeField(blank=True, help_text="When the opponent claimed the win.", null=True),
                ),
                ("vacation_used", models.PositiveIntegerField(default=0, help_text="Days.")),
                ("asks_pause", models.BooleanField(default=False)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("wake__isnull", False)), fields=["wake"], name="clock_due")
                ],
            },
        ),
        migrations.CreateModel(
            name="Offer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("open", models.BooleanField(default=True)),
                (
                    "seat",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="matches.seat"),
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
            name="Reply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seconds", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stop",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("vacation", "Vacation"),
                            ("pause", "Pause"),
                            ("bounce", "Mail is not getting through"),
                            ("downtime", "The host was down"),
                        ],
                        max_length=10,
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField(blank=True, help_text="Null while it has no end.", null=True)),
                (
                    "match",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="matches.match",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="matches.seat",
                    ),
                ),
            ],
        ),
    ]

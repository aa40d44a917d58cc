from django.db import models

from games.kit.lessons import Lesson
from pbem.matches.models import Match


class LessonAttempt(models.Model):
    """Marks a practice match as a lesson, and holds how far its player has come."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="lesson")
    slug = models.CharField(max_length=100)
    steps = models.PositiveIntegerField(default=0, help_text="How many of the lesson's steps are done.")
    events = models.PositiveIntegerField(default=0, help_text="How many events are too old for the next step.")
    passed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.match_id} {self.slug}"

    @property
    def lesson(self) -> Lesson | None:
        """Return the lesson, unless a later release has dropped it."""
        return next((each for each in self.match.rules.lessons if each.slug == self.slug), None)

from django.db import models

from studyapp.models.learner import Learner


class Listening(models.Model):
    """A learner's voice settings. Without a row, the defaults hold."""

    class AutoRead(models.TextChoices):
        NEVER = "", "Never"
        QUESTIONS = "questions", "Questions"
        ANSWERS = "answers", "Answers"
        BOTH = "both", "Questions and answers"

    learner = models.OneToOneField(Learner, models.CASCADE, related_name="listening")
    # The id of one of the server's voices; empty lets the language choose.
    voice = models.CharField(max_length=300, blank=True)
    speed = models.FloatField(default=1.0)
    auto_read = models.CharField(max_length=10, choices=AutoRead, blank=True)
    # Between question and answer, when listening hands-free.
    think_seconds = models.PositiveSmallIntegerField(default=5)

    def __str__(self) -> str:
        return f"Voice settings of learner {self.learner_id}"

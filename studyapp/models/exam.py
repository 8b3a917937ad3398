"""Exams, and the one plan that serves all of a learner's."""

from django.db import models

from studyapp.models.content import Deck
from studyapp.models.learner import Learner


class Exam(models.Model):
    learner = models.ForeignKey(Learner, models.CASCADE, related_name="exams")
    name = models.CharField(max_length=80)
    day = models.DateField()
    # Each stands for its subdecks too.
    decks = models.ManyToManyField(Deck, related_name="exams")
    # Mean recall on the day with no more study, as of the last planning.
    readiness = models.FloatField(default=0)

    def __str__(self) -> str:
        return self.name


class Plan(models.Model):
    class Unit(models.TextChoices):
        MINUTES = "minutes", "minutes"
        ANSWERS = "answers", "answers"

    learner = models.OneToOneField(Learner, models.CASCADE, related_name="plan")
    amount = models.PositiveIntegerField(default=30)
    unit = models.CharField(max_length=10, choices=Unit, default=Unit.MINUTES)
    # Monday is 0. Dates are in ISO form.
    weekdays_off = models.JSONField(default=list)
    dates_off = models.JSONField(default=list)

    # The rest is worked out once a day, with `CardState.plan_rank`, so that a grade needs no planning.
    day = models.DateField(null=True)
    # The ids of the decks that the plan has taken over, and how many cards they held.
    decks = models.JSONField(default=list)
    cards = models.PositiveIntegerField(default=0)
    # Answers for that day, and the answers that a new card is expected to take.
    budget = models.PositiveIntegerField(default=0)
    new_cost = models.FloatField(default=1)

    def __str__(self) -> str:
        return f"{self.amount} {self.unit} a day"

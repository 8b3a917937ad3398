from django.db import models

from studyapp.models.learner import Learner


class MockExam(models.Model):
    learner = models.ForeignKey(Learner, models.CASCADE)

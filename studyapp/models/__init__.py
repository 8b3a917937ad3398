from studyapp.models.content import Card, Deck, Media, Note
from studyapp.models.exam import Exam
from studyapp.models.learner import Learner
from studyapp.models.listening import Listening
from studyapp.models.mock import MockExam
from studyapp.models.progress import CardState, Review

__all__ = ["Card", "CardState", "Deck", "Exam", "Learner", "Listening", "Media", "MockExam", "Note", "Review"]

from studyapp.models.content import Card, Deck, Media, Note
from studyapp.models.learner import Learner
from studyapp.models.progress import CardState, Review

__all__ = ["Card", "CardState", "Deck", "Learner", "Media", "Note", "Review"]

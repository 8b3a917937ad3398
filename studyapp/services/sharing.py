"""Decks that a class studies together. The owner keeps the content, and each follower their own progress."""

from django.db import transaction

from studyapp.models import Card, Deck, Learner
from studyapp.services import cards, decks


@transaction.atomic
def share(deck: Deck, on: bool) -> None:
    """With its subdecks. Those that are new to its followers reach them too."""
    decks.lock(deck.owner_id)
    family = decks.family(deck)
    Deck.objects.filter(pk__in=[each.pk for each in family]).update(shared=on)
    if on:
        _add(list(deck.followers.all()), family)


@transaction.atomic
def follow(learner: Learner, deck: Deck) -> None:
    decks.lock(deck.owner_id)
    _add([learner], [each for each in decks.family(deck) if each.shared])


def leave(learner: Learner, deck: Deck) -> None:
    """Progress stays, for when the learner comes back."""
    learner.followed.remove(*decks.family(deck))


def _add(learners: list[Learner], family: list[Deck]) -> None:
    for each in family:
        each.followers.add(*learners)
    cards.give_states(Card.objects.filter(deck__in=family))

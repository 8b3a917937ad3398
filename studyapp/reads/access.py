"""Who may see and change what. Every look-up by id goes through here."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from studyapp.models import Card, CardState, Deck, Learner, Media, Note


def own_decks(learner: Learner) -> QuerySet[Deck]:
    """The decks that the learner may change."""
    return Deck.objects.filter(owner=learner, deleted_at=None)


def decks(learner: Learner) -> QuerySet[Deck]:
    """The decks that the learner may study."""
    return own_decks(learner)


def deck(learner: Learner, deck_id: int) -> Deck:
    return get_object_or_404(decks(learner), pk=deck_id)


def own_deck(learner: Learner, deck_id: int) -> Deck:
    return get_object_or_404(own_decks(learner), pk=deck_id)


def cards(learner: Learner) -> QuerySet[Card]:
    return Card.objects.filter(deck__in=decks(learner))


def card(learner: Learner, card_id: int) -> Card:
    return get_object_or_404(cards(learner).select_related("note", "deck"), pk=card_id)


def own_card(learner: Learner, card_id: int) -> Card:
    return get_object_or_404(
        Card.objects.select_related("note", "deck"), pk=card_id, deck__in=own_decks(learner)
    )


def own_notes(learner: Learner) -> QuerySet[Note]:
    return Note.objects.filter(deck__in=own_decks(learner))


def states(learner: Learner) -> QuerySet[CardState]:
    return CardState.objects.filter(learner=learner, deck__in=decks(learner))


def may_change(learner: Learner, deck: Deck) -> bool:
    return deck.owner_id == learner.pk


def may_see_media(learner: Learner, name: str) -> bool:
    return Media.objects.filter(owner=learner, name=name).exists()


def deleted_decks(learner: Learner) -> QuerySet[Deck]:
    return Deck.objects.filter(owner=learner, deleted_at__isnull=False)

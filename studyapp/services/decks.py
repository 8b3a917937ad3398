from django.db import transaction
from django.utils import timezone

from studyapp.concepts import catalogue
from studyapp.models import Deck, Learner
from studyapp.models.content import LEVELS
from studyapp.reads import access

LONGEST_NAME = 500
TAKEN = "You already have a deck of that name."


class DeckError(Exception):
    """Nothing was changed. The message is for the learner."""


def tidy_name(name: str) -> str:
    levels = [" ".join(level.replace("\0", "").split()) for level in name[:LONGEST_NAME].split(LEVELS)]
    return LEVELS.join(filter(None, levels)) or "Cards"


def lock(owner_id: int) -> None:
    """Until the transaction ends, other changes to the shape of this owner's decks wait.

    Otherwise a card and a follower that arrive at the same moment would miss each other.
    """
    list(Learner.objects.select_for_update(no_key=True).filter(pk=owner_id).values_list("pk"))


@transaction.atomic
def named(learner: Learner, name: str, **fields: str) -> Deck:
    """The learner's deck of that name. It and its parents are made where they are missing."""
    lock(learner.pk)
    name = tidy_name(name)
    if deck := access.own_decks(learner).filter(name=name).first():
        return deck
    above = name.rpartition(LEVELS)[0]
    parent = named(learner, above) if above else None
    deck = Deck(owner=learner, name=name, library_version=catalogue.version(), **fields)
    # A new part of a shared deck is shared.
    deck.shared = bool(parent and parent.shared)
    deck.save()
    if parent:
        deck.followers.add(*parent.followers.all())
    return deck


def family(deck: Deck) -> list[Deck]:
    return [other for other in access.own_decks(deck.owner) if deck.holds(other)]


@transaction.atomic
def describe(learner: Learner, deck: Deck | None, name: str, **fields: str) -> Deck:
    """Makes a deck, or changes one's name, description and languages."""
    lock(learner.pk)
    if deck is None and access.own_decks(learner).filter(name=tidy_name(name)).exists():
        raise DeckError(TAKEN)
    deck = deck or named(learner, name)
    _rename(deck, name)
    Deck.objects.filter(pk=deck.pk).update(**fields)
    return deck


def _rename(deck: Deck, name: str) -> None:
    """Subdecks go with it. A name with "::" moves it under another deck."""
    name, members = tidy_name(name), family(deck)
    if name.startswith(deck.name + LEVELS):
        raise DeckError("A deck can’t be moved into itself.")
    names = {member.pk: name + member.name[len(deck.name) :] for member in members}
    if max(map(len, names.values())) > LONGEST_NAME:
        raise DeckError(f"A deck’s name, with those above it, has at most {LONGEST_NAME} characters.")
    if access.own_decks(deck.owner).filter(name__in=names.values()).exclude(pk__in=names).exists():
        raise DeckError(TAKEN)
    for pk, new_name in names.items():
        Deck.objects.filter(pk=pk).update(name=new_name)
    if parent := name.rpartition(LEVELS)[0]:
        named(deck.owner, parent)
    deck.name = name


@transaction.atomic
def delete(deck: Deck) -> None:
    """Only marks it and its subdecks, so that it can be restored with all progress."""
    lock(deck.owner_id)
    Deck.objects.filter(pk__in=[member.pk for member in family(deck)]).update(deleted_at=timezone.now())

"""Brings back deleted decks and cards, with their progress."""

from itertools import count

from django.db import transaction

from studyapp.models import Deck
from studyapp.models.content import LEVELS
from studyapp.reads import access
from studyapp.services import cards, decks


@transaction.atomic
def restore(deleted: Deck) -> Deck:
    """The deck in which the cards now are."""
    decks.lock(deleted.owner_id)
    # A second click finds it restored.
    if (
        not Deck.objects.filter(pk=deleted.pk, deleted_at=deleted.deleted_at)
        .exclude(deleted_at=None)
        .exists()
    ):
        return deleted.bin_of or deleted
    if home := deleted.bin_of:
        if home.deleted_at:
            restore(home)
        cards.move(deleted.cards.all(), home)
        deleted.notes.update(deck=home)
        deleted.delete()
        return home
    together = Deck.objects.filter(owner=deleted.owner, deleted_at=deleted.deleted_at, bin_of=None)
    members = [member for member in together if deleted.holds(member)]
    name = _free_name(deleted, max(len(member.name) for member in members) - len(deleted.name))
    for member in members:
        Deck.objects.filter(pk=member.pk).update(
            deleted_at=None, name=name + member.name[len(deleted.name) :]
        )
    if parent := name.rpartition(LEVELS)[0]:
        decks.named(deleted.owner, parent)
    deleted.refresh_from_db()
    return deleted


def _free_name(deck: Deck, longest_tail: int) -> str:
    """With room for the `longest_tail` that a subdeck's name adds."""
    taken = set(access.own_decks(deck.owner).values_list("name", flat=True))
    name, numbers = deck.name, count(1)
    while name in taken:
        mark = f" (restored {n})" if (n := next(numbers)) > 1 else " (restored)"
        name = decks.tidy_name(deck.name[: max(decks.LONGEST_NAME - longest_tail - len(mark), 0)] + mark)
    return name

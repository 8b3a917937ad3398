"""Brings back deleted decks and cards, with their progress."""

from django.db import transaction

from studyapp.models import Deck
from studyapp.models.content import LEVELS
from studyapp.reads import access
from studyapp.services import cards, decks


@transaction.atomic
def restore(deleted: Deck) -> Deck:
    """The deck in which the cards now are."""
    if home := deleted.bin_of:
        if home.deleted_at:
            restore(home)
        cards.move(deleted.cards.all(), home)
        deleted.notes.update(deck=home)
        deleted.delete()
        return home
    together = Deck.objects.filter(owner=deleted.owner, deleted_at=deleted.deleted_at, bin_of=None)
    taken = set(access.own_decks(deleted.owner).values_list("name", flat=True))
    name = deleted.name
    while name in taken:
        name += " (restored)"
    for member in [member for member in together if deleted.holds(member)]:
        Deck.objects.filter(pk=member.pk).update(
            deleted_at=None, name=name + member.name[len(deleted.name) :]
        )
    if parent := name.rpartition(LEVELS)[0]:
        decks.named(deleted.owner, parent)
    deleted.refresh_from_db()
    return deleted

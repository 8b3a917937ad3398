"""Groups decks under the topmost of them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import TypeVar

from studyapp.models import Deck
from studyapp.models.content import LEVELS

D = TypeVar("D", bound=Deck)


def families(decks: Sequence[D]) -> dict[D, list[D]]:
    """Each deck that lies in no other of these, with all that it holds. Deleted ones go by their moment."""
    by_name = {(deck.owner_id, deck.deleted_at, deck.name): deck for deck in decks}
    grouped: dict[D, list[D]] = defaultdict(list)
    for deck in decks:
        names = accumulate(deck.name.split(LEVELS), lambda above, level: above + LEVELS + level)
        keys = ((deck.owner_id, deck.deleted_at, name) for name in names)
        grouped[next(by_name[key] for key in keys if key in by_name)].append(deck)
    return dict(grouped)

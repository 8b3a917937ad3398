"""Which cards a study run is about."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import Http404

from studyapp.concepts.catalogue import concepts
from studyapp.models import CardState, Deck, Learner
from studyapp.reads import access

FILTERS = ("deck", "concept", "tag", "cards")
MOST_LISTED_CARDS = 500


@dataclass(frozen=True)
class Scope:
    title: str
    # The learner's states of these cards, suspended ones included.
    states: QuerySet[CardState]
    filters: dict[str, str]
    deck: Deck | None = None

    @property
    def query(self) -> str:
        return urlencode(self.filters)


def scope(learner: Learner, query: Mapping[str, object]) -> Scope:
    """The cards that pass every filter in `query`: all cards where it has none."""
    filters = {name: str(query[name]) for name in FILTERS if query.get(name)}
    decks = list(access.decks(learner).only("name", "owner"))
    titles, chosen = [], None
    if "deck" in filters:
        chosen = access.deck(learner, _number(filters["deck"]))
        decks = [deck for deck in decks if chosen.holds(deck)]
        titles.append(chosen.title)
    states = CardState.objects.filter(learner=learner, deck__in=[deck.pk for deck in decks])
    if slug := filters.get("concept"):
        if slug not in concepts():
            raise Http404
        states = states.filter(card__note__concept=slug)
        titles.append(concepts()[slug].name)
    if tag := filters.get("tag"):
        states = states.filter(card__note__tags__iregex=rf" {re.escape(tag)}( |::)")
        titles.append(f"#{tag}")
    if listed := filters.get("cards"):
        states = states.filter(card__in=[_number(text) for text in listed.split(",")[:MOST_LISTED_CARDS]])
        titles.append("Chosen cards")
    return Scope(" · ".join(titles) or "All decks", states, filters, chosen)


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 18):
        raise Http404
    return int(text)

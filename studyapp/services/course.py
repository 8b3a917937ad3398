"""Loads the bundled course, and brings it up to date without touching progress or the learner's edits."""

import hashlib
from pathlib import Path

from django.db import transaction

from studyapp import paths
from studyapp.models import Card, Deck, Learner, Note
from studyapp.models.content import LEVELS
from studyapp.services import cards, decks, import_plan, importing

NAME = "Data mining course"
ROOT = "0"
CHAPTER_ROOM = 10_000 * cards.GAP


def load(learner: Learner, folder: Path = paths.BUNDLED / "decks") -> None:
    with importing.one_at_a_time(learner):
        known = {deck.chapter: deck for deck in Deck.objects.filter(owner=learner).exclude(chapter="")}
        root = known.get(ROOT) or _adopt(decks.named(learner, NAME), ROOT)
        for number, path in enumerate(sorted(folder.glob("*.md"))):
            version = hashlib.sha256(path.read_bytes()).hexdigest()
            deck = known.get(path.stem)
            if not (deck or root).deleted_at and (deck is None or deck.chapter_version != version):
                _load_chapter(learner, root, deck, path, number, version)


def _adopt(deck: Deck, chapter: str, version: str = "") -> Deck:
    deck.chapter, deck.chapter_version = chapter, version
    deck.save(update_fields=["chapter", "chapter_version"])
    return deck


def _load_chapter(
    learner: Learner, root: Deck, deck: Deck | None, path: Path, number: int, version: str
) -> None:
    plan = import_plan.gather(importing.read([importing.Upload(path, path.name)], None))
    (chapter,) = plan.decks
    chapter.name, chapter.deck = root.name + LEVELS + chapter.name, deck
    # Deleted notes are compared too, so that they stay deleted.
    import_plan.compare(plan, Note.objects.filter(deck__owner=learner))
    with transaction.atomic():
        chapter.deck = deck or decks.named(learner, chapter.name, description=chapter.description)
        importing.store(learner, plan)
        start = cards.COURSE_START + number * CHAPTER_ROOM
        order = {row.note.pk: start + index * cards.GAP for index, row in enumerate(chapter.rows)}
        for card in Card.objects.filter(note__in=order):
            cards.place(card, order[card.note_id] + card.ordinal)
        _adopt(chapter.deck, path.stem, version)

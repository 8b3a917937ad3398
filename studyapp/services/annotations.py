"""Keeps each note's concept link and flags up to date."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction

from studyapp.concepts import catalogue, linker
from studyapp.concepts.check import check
from studyapp.models import Deck, Note
from studyapp.text.content import Content, Kind
from studyapp.text.render import to_text

NEIGHBOURS = 150


def annotate(notes: Sequence[Note], deck_name: str) -> None:
    """Sets `concept` and `flags` on a deck's notes, which are each other's context. Saves nothing."""
    notes = [note for note in notes if not note.skill]
    texts = [_texts(note.content) for note in notes]
    known = catalogue.concepts()
    for note, found in zip(notes, linker.link(texts, deck_name), strict=True):
        if not note.linked or (note.concept and note.concept not in known):
            note.concept = found or ""
    for note, flags in zip(notes, check(texts, [note.concept or None for note in notes]), strict=True):
        # A fix replaces the back, which is not where a cloze or a template keeps its answer.
        fixable = note.kind in (Kind.BASIC, Kind.REVERSED)
        kept = [asdict(flag) for flag in flags if flag.kind not in (note.dismissed or ())]
        note.flags = [flag if fixable else flag | {"fix": ""} for flag in kept] or None


def renew(notes: Sequence[Note], deck_name: str) -> None:
    before = [(note.concept, note.flags) for note in notes]
    annotate(notes, deck_name)
    changed = [note for note, old in zip(notes, before, strict=True) if (note.concept, note.flags) != old]
    for start in range(0, len(changed), 500):
        with transaction.atomic():
            for note in changed[start : start + 500]:
                # An edit that came in between has renewed the note itself.
                same = Note.objects.filter(pk=note.pk, version=note.version)
                same.update(concept=note.concept, flags=note.flags)


def renew_around(note: Note) -> None:
    deck = Note.objects.filter(deck=note.deck_id)
    earlier = deck.filter(pk__lt=note.pk).order_by("-pk")[:NEIGHBOURS]
    renew([*reversed(earlier), *deck.filter(pk__gte=note.pk).order_by("pk")[:NEIGHBOURS]], note.deck.name)
    note.refresh_from_db(fields=["concept", "flags"])


def renew_outdated() -> None:
    """Relinks the decks that were linked with another version of the concept library."""
    for deck in list(Deck.objects.filter(deleted_at=None).exclude(library_version=catalogue.version())):
        renew(list(deck.notes.order_by("pk")), deck.name)
        Deck.objects.filter(pk=deck.pk).update(library_version=catalogue.version())


def _texts(content: Content) -> tuple[str, str]:
    front, back = content.sides(content.ordinals()[0])
    return to_text(front, content.markup), to_text(back, content.markup)

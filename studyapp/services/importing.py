"""Stores a planned import, wholly or not at all."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from filelock import FileLock

from studyapp import formats
from studyapp.formats import FormatError, Options, Reading
from studyapp.formats.notes import ParsedCard
from studyapp.models import Card, CardState, Deck, Learner, Media, Note
from studyapp.models.content import CONTENT_FIELDS
from studyapp.models.progress import PROGRESS_FIELDS
from studyapp.services import bulk, cards, decks, history
from studyapp.services.import_plan import DeckPlan, Outcome, Plan, Row

UPDATED_FIELDS = (*CONTENT_FIELDS, "terms", "tags", "original", "concept", "linked", "flags", "dismissed")


class Upload(NamedTuple):
    path: Path
    name: str
    options: Options = Options()


def read(
    uploads: Iterable[Upload], media_dir: Path | None, starting: Callable[[str], None] = lambda name: None
) -> list[tuple[str, Reading]]:
    """Every file's notes. One bad file stops all, with its name in the message."""
    readings = []
    for path, name, options in uploads:
        starting(name)
        try:
            readings.append(
                (name, formats.read(path, name or "Pasted cards", replace(options, media_dir=media_dir)))
            )
        except FormatError as error:
            raise FormatError(f"{name or 'Pasted text'}: {error}") from error
    return readings


def separator(typed: str) -> str:
    r"""People write \t and \n for a tab and a line break, as in Quizlet's own form."""
    return typed.replace(r"\t", "\t").replace(r"\n", "\n")


def one_at_a_time(learner: Learner) -> FileLock:
    """Hold this from planning to storing, or two imports of one file would both add its cards."""
    return FileLock(settings.DATA_DIR / "locks" / f"import-{learner.pk}.lock")


def store(learner: Learner, plan: Plan) -> None:
    # Files first: one that no note names does no harm, while a note without its picture would.
    settings.MEDIA_ROOT.mkdir(exist_ok=True)
    for name, path in plan.media.items():
        shutil.move(path, settings.MEDIA_ROOT / name)
    with transaction.atomic():
        Media.objects.bulk_create(
            [Media(owner=learner, name=name) for name in plan.media], ignore_conflicts=True
        )
        for deck_plan in plan.decks:
            _store_deck(learner, deck_plan)


def _store_deck(learner: Learner, plan: DeckPlan) -> None:
    added = [row for row in plan.rows if row.outcome == Outcome.ADDED]
    if plan.deck is None and not added:
        plan.deck = plan.rows[0].note.deck
    deck = plan.deck = plan.deck or decks.named(
        learner, plan.name, description=plan.description, source=plan.name
    )
    for row in added:
        row.note.deck_id = deck.pk
    bulk.create([row.note for row in added])
    cards.create(list(_new_cards(learner, deck, added)))
    for row in plan.rows:
        if row.outcome == Outcome.UPDATED:
            # An edit made while the file was being read wins.
            values = {name: getattr(row.note, name) for name in UPDATED_FIELDS}
            if Note.objects.filter(pk=row.note.pk, version=row.note.version).update(
                **values, version=row.note.version + 1
            ):
                cards.follow(row.note, row.ordinals)
    _adopt_history(learner, [row for row in plan.rows if any(map(_has_history, row.parsed.cards))])


def _new_cards(learner: Learner, deck: Deck, rows: Sequence[Row]) -> Iterator[Card]:
    position, homes = cards.next_position(learner), {"": deck}
    for row in rows:
        elsewhere = {card.ordinal: card.deck for card in row.parsed.cards}
        for ordinal in row.ordinals:
            if (name := elsewhere.get(ordinal, "")) not in homes:
                homes[name] = decks.named(learner, name)
            yield bulk.new(
                Card, note_id=row.note.pk, deck_id=homes[name].pk, ordinal=ordinal, position=position
            )
            position += cards.GAP


def _has_history(card: ParsedCard) -> bool:
    return bool(card.reviews or card.uncounted or card.due or card.suspended)


def _adopt_history(learner: Learner, rows: Sequence[Row]) -> None:
    now, policy = timezone.now(), learner.policy
    for start in range(0, len(rows), 500):
        batch = rows[start : start + 500]
        parsed = {(row.note.pk, card.ordinal): card for row in batch for card in row.parsed.cards}
        untouched = CardState.objects.filter(
            learner=learner, version=0, card__note__in=[row.note for row in batch]
        )
        entries = []
        for state in untouched.select_related("card"):
            if (card := parsed.get((state.card.note_id, state.card.ordinal))) and _has_history(card):
                entries += history.adopt(state, card, policy, now)
                state.save(update_fields=[*PROGRESS_FIELDS, "version", "suspended"])
        bulk.create(entries)

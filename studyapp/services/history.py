"""Replays a card's history from another app, so that it stays due when it was."""

from dataclasses import replace
from datetime import datetime, timedelta

from studyapp.formats.notes import ParsedCard
from studyapp.models import CardState, Review
from studyapp.scheduling.days import day_start, study_day
from studyapp.scheduling.log import Event
from studyapp.scheduling.progress import Phase, Policy, Progress, answer_day, learn
from studyapp.services.reviews import LONGEST_ANSWER_MS, answered, logged

# FSRS's middle value, for a card that Anki scheduled without FSRS and without a log.
USUAL_DIFFICULTY = 5.0


def adopt(state: CardState, card: ParsedCard, policy: Policy, now: datetime) -> list[Review]:
    """Moves an untouched `state` to where the file has the card. The caller saves it and the entries."""
    state.suspended = state.suspended or card.suspended
    entries = []
    for review in card.uncounted:
        entries.append(
            logged(state, Event.CRAM, state.progress, review.at, study_day(review.at, policy.zone))
        )
        entries[-1].rating = review.rating
    for review in card.reviews:
        day = answer_day(state.progress, review.at, policy.zone)
        after, interval = learn(state.progress, review.rating, day, policy)
        entries.append(
            answered(state, review.rating, replace(after, due=review.at + interval), review.at, day, policy)
        )
    for entry, review in zip(entries, [*card.uncounted, *card.reviews], strict=True):
        entry.duration_ms = min(max(review.duration_ms, 0), LONGEST_ANSWER_MS)
    if card.due and card.phase != "new":
        due = card.due if isinstance(card.due, datetime) else day_start(card.due, policy.zone)
        progress = state.progress if card.reviews else _without_log(card, due, policy, now)
        progress = replace(progress, phase=Phase[card.phase.upper()], due=due)
        entries.append(
            logged(state, Event.MOVE, progress, now, progress.last_day or study_day(now, policy.zone))
        )
    return entries


def _without_log(card: ParsedCard, due: datetime, policy: Policy, now: datetime) -> Progress:
    """At 90% retention an interval equals the stability, so the one stands in for the other."""
    last_day = study_day(min(now, due - timedelta(min(card.interval, 36_500))), policy.zone)
    stability, difficulty = card.stability or max(card.interval, 1), card.difficulty or USUAL_DIFFICULTY
    return Progress(stability=stability, difficulty=difficulty, last_day=last_day)

"""Selects what to review next."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, Min, Q, QuerySet

from studyapp.models import CardState, Learner, Review
from studyapp.scheduling.days import day_start, due_by, due_day
from studyapp.scheduling.log import Event
from studyapp.scheduling.progress import AGAIN, IN_STEPS, Phase

# Enough to study on through a network hiccup.
AHEAD = 30


class Limits(NamedTuple):
    """Today's limits, where the learner has asked for more than the settings give."""

    new: int = 0
    reviews: int = 0


@dataclass(frozen=True)
class Done:
    new: int
    reviews: int
    answers: int
    forgotten: int


@dataclass(frozen=True)
class Queue:
    # Cards in their steps, soonest first, even those not due yet; then reviews; then new cards.
    states: list[CardState]
    new: int
    learning: int
    reviews: int

    @property
    def total(self) -> int:
        return self.new + self.learning + self.reviews


@dataclass(frozen=True)
class Outlook:
    """What is left when today's queue is empty."""

    unseen: int
    held_back: int
    next_day: date | None
    next_count: int
    # The query that raises today's limit enough for ten more cards, where there are any.
    more: str


def answers(learner: Learner) -> QuerySet[Review]:
    return Review.objects.filter(learner=learner, event=Event.ANSWER, undone=False)


def done_on(learner: Learner, day: date) -> Done:
    rows = answers(learner).filter(day=day).values_list("was", "rating").annotate(Count("pk"))
    return Done(
        new=sum(n for was, _, n in rows if was == Phase.NEW),
        reviews=sum(n for was, _, n in rows if was == Phase.REVIEW),
        answers=sum(n for _, _, n in rows),
        forgotten=sum(n for _, rating, n in rows if rating == AGAIN),
    )


def active(states: QuerySet[CardState], day: date) -> QuerySet[CardState]:
    return states.filter(Q(buried_on=None) | Q(buried_on__lt=day), suspended=False)


def queue(
    learner: Learner, states: QuerySet[CardState], now: datetime, limits: Limits = Limits(), size: int = AHEAD
) -> Queue:
    """Today's cards among `states`."""
    today, zone = learner.day(now), learner.zone
    done, states = done_on(learner, today), active(states, today)
    tonight = max(day_start(today + timedelta(1), zone), now + timedelta(minutes=20))
    learning = states.filter(phase__in=IN_STEPS, due__lt=tonight).order_by("due")
    reviews = states.filter(phase=Phase.REVIEW, due__lt=due_by(today, zone)).order_by("due", "pk")
    new = states.filter(phase=Phase.NEW).order_by("position")
    review_count = reviews[: max(0, max(learner.reviews_per_day, limits.reviews) - done.reviews)].count()
    new_count = new[: max(0, max(learner.new_per_day, limits.new) - done.new)].count()
    ahead = list(reviews[: min(size, review_count)])
    ahead += new[: min(size - len(ahead), new_count)]
    return Queue([*learning[:size], *ahead], new_count, learning.count(), review_count)


def outlook(learner: Learner, states: QuerySet[CardState], now: datetime) -> Outlook:
    today, zone = learner.day(now), learner.zone
    states = states.filter(suspended=False)
    waiting = active(states, today)
    held_back = waiting.filter(phase=Phase.REVIEW, due__lt=due_by(today, zone)).count()
    soonest = states.aggregate(due=Min("due"))["due"]
    day = soonest and max(due_day(soonest, zone), today + timedelta(1))
    count = states.filter(due__lt=due_by(day, zone)).count() if day else 0
    unseen, done = waiting.filter(phase=Phase.NEW).count(), done_on(learner, today)
    more = f"reviews={done.reviews + 10}" if held_back else f"new={done.new + 10}" if unseen else ""
    return Outlook(unseen, held_back, day, count, more)

"""Weighs each card's evidence with that of its neighbours and its deck, and picks a concept or none."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import convolve1d

from studyapp.concepts.catalogue import concepts
from studyapp.concepts.evidence import FOREIGN, KNOWN, TECHNICAL, UNKNOWN, Evidence, Floats, reader
from studyapp.concepts.vocabulary import Ints

BATCH = 4000
NEARBY = np.array([0.15, 0.25, 0.4, 0.8, 0, 1, 0.5, 0.3, 0.2])  # From four cards on to four cards back.
SURROUNDINGS = 20  # Cards on each side that show the subject of this part of the deck.
LEAST_SCORE = 2.2
LEAST_SCORE_WITHOUT_PHRASE = 2.8

# Log odds that a card is of our subject, for each of `_signs`.
ODDS = np.array([3.2, 0.4, 1.3, 9.5, 1.5, 1.5, -7.5, -9, -0.8, -1.2])
BASE_ODDS = -1.7
SAME_TOPIC_ODDS = 4


def choose(cards: Sequence[tuple[str, str]], deck_name: str) -> list[str | None]:
    library = concepts().values()
    slugs = [*concepts(), None]
    title = reader().read([(deck_name, "")])
    chosen: list[str | None] = []
    for start in range(0, len(cards), BATCH):
        # Batches overlap, so that a card at an edge still has its neighbours.
        before = min(start, SURROUNDINGS)
        evidence = reader().read(cards[start - before : start + BATCH + SURROUNDINGS])
        nearby = _nearby(evidence, title)
        same_demo = nearby @ _alike([concept.demo or concept.slug for concept in library])
        same_topic = nearby @ _alike([concept.topic for concept in library])
        scores = evidence.scores * (1 + 0.5 * same_demo) + 1.5 * nearby + same_demo
        best = scores.argmax(axis=1)
        odds = BASE_ODDS + _signs(evidence, best) @ ODDS
        at_best = np.arange(len(best)), best
        # The deck's subject says little for a card that has none of that subject's language.
        speaks_it = evidence.words[:, TECHNICAL] + evidence.own > 0
        odds += np.minimum(_setting(odds, title), np.where(speaks_it, np.inf, 0.5))
        odds += SAME_TOPIC_ODDS * same_topic[at_best]
        least = np.where(evidence.phrases[at_best] > 0, LEAST_SCORE, LEAST_SCORE_WITHOUT_PHRASE)
        fits = (scores[at_best] >= least) & (odds > 0)
        chosen += [slugs[column] for column in np.where(fits, best, -1)[before : before + BATCH]]
    return chosen


def _nearby(evidence: Evidence, title: Evidence) -> Floats:
    """How much the cards around each card, and the deck's name, are about each concept."""
    leaning = _leaning(evidence.scores) * (evidence.own > 0)[:, None]
    return convolve1d(leaning, NEARBY / NEARBY.sum(), axis=0, mode="constant") + 0.3 * _leaning(title.scores)


def _alike(groups: list[str]) -> Floats:
    """1 for each pair of columns in the same group."""
    columns = np.array([*groups, "uncovered"])
    return (columns[:, None] == columns).astype(np.float32)


def _leaning(scores: Floats) -> Floats:
    """Shares that sum to nearly 1 for a clear card, and to nearly 0 for a vague one."""
    sharp = scores * scores * scores
    return sharp / (sharp.sum(axis=1, keepdims=True) + 50)


def _signs(evidence: Evidence, best: Ints) -> Floats:
    rows = np.arange(len(best))
    technical, known, unknown, foreign = evidence.words[:, [TECHNICAL, KNOWN, UNKNOWN, FOREIGN]].T
    length = technical + known + unknown + foreign + 1
    return np.column_stack(
        [
            np.minimum(evidence.own, 1),
            np.minimum(evidence.own, 4),
            np.minimum(evidence.phrases[rows, best], 4),
            np.minimum(evidence.likeness[rows, best], 0.3),
            np.minimum(technical, 3),
            technical / length,
            unknown / length,
            foreign / length,
            np.minimum(foreign, 2) * (evidence.own == 0),
            np.log(length.clip(max=20)),
        ]
    )


def _setting(odds: Floats, title: Evidence) -> Floats:
    """What the cards around and the deck's name add to the odds. It is 0 for a card that comes alone."""
    window = np.ones(2 * SURROUNDINGS + 1)
    window[SURROUNDINGS] = 0
    named = 3.0 if title.own[0] else 0.0
    ours = convolve1d((odds > 0).astype(float), window, mode="constant") + named
    around = convolve1d(np.ones(len(odds)), window, mode="constant") + named
    return np.interp(ours / around.clip(1), [0.05, 0.25, 0.5], [-4, 0, 1.2]) * around / (around + 2)

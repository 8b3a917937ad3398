"""Weighs each card's evidence with that of its neighbours and its deck, and picks a concept or none."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import convolve1d

from studyapp.concepts.catalogue import concepts
from studyapp.concepts.evidence import Evidence, Floats, reader

BATCH = 4000
NEARBY = np.array([0.2, 0.3, 0.5, 1, 0, 0.8, 0.4, 0.25, 0.15], np.float32)[::-1]  # Earlier cards say more.
SURROUNDINGS = 20  # Cards on each side that show the subject of this part of the deck.
LEAST_SCORE = 2.2


def choose(cards: Sequence[tuple[str, str]], deck_name: str) -> list[str | None]:
    slugs = [*concepts(), None]
    title = reader().read([(deck_name, "")])
    chosen: list[str | None] = []
    for start in range(0, len(cards), BATCH):
        # Batches overlap, so that a card at an edge still has its neighbours.
        before = min(start, SURROUNDINGS)
        evidence = reader().read(cards[start - before : start + BATCH + SURROUNDINGS])
        scores = _in_context(evidence, title)
        best = scores.argmax(axis=1)
        rows = np.arange(len(best))
        fits = (scores[rows, best] >= LEAST_SCORE) & (
            _ours(evidence, title, evidence.phrases[rows, best]) > 0
        )
        chosen += [slugs[column] for column in np.where(fits, best, -1)[before : before + BATCH]]
    return chosen


def _in_context(evidence: Evidence, title: Evidence) -> Floats:
    """Scores, raised for the concepts and demos that the cards nearby are about."""
    leaning = _leaning(evidence.scores) * (evidence.own > 0)[:, None]
    nearby = convolve1d(leaning, NEARBY, axis=0, mode="constant") / NEARBY.sum()
    nearby += 0.3 * _leaning(title.scores)
    groups = np.array([concept.demo or slug for slug, concept in concepts().items()] + [""])
    related = nearby @ (groups[:, None] == groups).astype(np.float32)
    return evidence.scores * (1 + 0.5 * related) + 1.5 * nearby + related


def _leaning(scores: Floats) -> Floats:
    """Shares that sum to nearly 1 for a clear card, and to nearly 0 for a vague one."""
    sharp = scores * scores * scores
    return sharp / (sharp.sum(axis=1, keepdims=True) + 50)


def _ours(evidence: Evidence, title: Evidence, phrases: Floats) -> Floats:
    """Above 0 for a card of our subject. Context helps a vague card, but can't outweigh strange words."""
    words = evidence.known + evidence.unknown + evidence.foreign
    strangeness = (evidence.unknown + 2.5 * evidence.foreign) / (words + 1)
    clear = ((evidence.own > 0) & (strangeness < 0.5)).astype(np.float32)
    window = np.ones(2 * SURROUNDINGS + 1)
    window[SURROUNDINGS] = 0
    others = convolve1d(np.ones_like(clear), window, mode="constant")
    named = 2 * min(float(title.own[0]), 1)
    share = (convolve1d(clear, window, mode="constant") + named) / (others + named + 1)
    # Many cards around, and none of them ours, speak against a card.
    setting = 2.2 * np.minimum(share / 0.45, 1) - 1.2 * others / (others + 4) * (share < 0.15)
    own = np.minimum(evidence.own, 1) * 2 + np.minimum(evidence.own, 4) * 0.7
    return own + 0.6 * np.minimum(phrases, 4) + setting - 5.5 * strangeness - 1.3

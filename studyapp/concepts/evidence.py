"""What each card says by itself: which concept it resembles, and whether it is of our subject at all."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.preprocessing import normalize

from studyapp.concepts.catalogue import HERE, Concept, concepts
from studyapp.concepts.vocabulary import Ints, Phrases, phrase, plain, stem, words_of

Floats = NDArray[np.float32]

# How much a phrase says for its concept.
NAME, SHARED_NAME, TERM, WORD, UNCOVERED = 3.0, 2.2, 2.2, 0.9, 2.6
FRONT = 2.2  # The front says what a card is about; the back also mentions other things.
PROSE = 9.0  # Puts a cosine with the concept's whole text on the scale of the phrases.

BROAD = 0.6

FILLER, TECHNICAL, KNOWN, UNKNOWN, FOREIGN = KINDS = range(5)


@dataclass(frozen=True)
class Evidence:
    """A row for each card. Columns are the concepts in order, then one for what the library lacks."""

    scores: Floats
    phrases: Floats  # How many of the concept's phrases the card has.
    likeness: Floats  # Cosine of the concept's text with the card's words outside the front's phrases.
    own: Floats  # How many phrases only our subject uses; one on the front counts double.
    words: Floats  # Here the columns are the KINDS of word.


class Reader:
    def __init__(self) -> None:
        library = list(concepts().values())
        background = tomllib.loads((HERE / "background.toml").read_text(encoding="utf-8"))
        weights, own = _phrase_weights(library, background)
        self._phrases = Phrases(list(weights))
        self._weights = csr_matrix(np.array(list(weights.values()), np.float32))
        self._own = np.array([words in own for words in weights], np.float32)

        prose = TfidfVectorizer(analyzer=_stems, sublinear_tf=True, dtype=np.float32)
        self._prose = prose.fit_transform([*map(_text, library), background["uncovered"]]).T.tocsr()
        self._columns: dict[str, int] = prose.vocabulary_
        self._idf = prose.idf_
        self._known = {*self._columns, *_stems(background["neutral"]), *_stems(background["field"])}
        self._known |= {stem(plain(word)) for word in ENGLISH_STOP_WORDS}
        self._technical = set(phrase(background["technical"]))
        self._foreign = set(phrase(background["foreign"]))
        self._look_up = lru_cache(maxsize=50_000)(self._describe)

    def read(self, cards: Sequence[tuple[str, str]]) -> Evidence:
        words = words_of(side for card in cards for side in card)
        described = np.array([self._look_up(word) for word in words.distinct])
        number, column, kind = described[words.which].T
        card, on_front = words.text // 2, words.text % 2 == 0

        def marks(at: Ints, columns: Ints, width: int) -> csr_matrix:
            ones = np.ones(len(at), np.float32)
            return csr_matrix((ones, (card[at], columns)), shape=(len(cards), width)).sign()

        starts, found = self._phrases.find(number)
        anywhere = marks(starts, found, len(self._own))
        front = marks(starts[on_front[starts]], found[on_front[starts]], len(self._own))

        def cosines(wanted: NDArray[np.bool_]) -> Floats:
            at = np.flatnonzero(wanted & (column >= 0))
            weighted = marks(at, column[at], len(self._idf)).multiply(self._idf)
            return (normalize(weighted) @ self._prose).toarray()

        # The shorter the front, the surer that its phrase is the subject.
        front_length = np.bincount(card[on_front & (kind != FILLER)], minlength=len(cards))
        front_scores = (front @ self._weights).toarray() * (FRONT + 1.5 / front_length.clip(1))[:, None]
        # A back that lists many things must not drown the front.
        back_scores = 7 * np.tanh(((anywhere - front) @ self._weights).toarray() / 7)
        counts = np.bincount(card * len(KINDS) + kind, minlength=len(cards) * len(KINDS))
        return Evidence(
            scores=front_scores + back_scores + PROSE * cosines(kind != FILLER),
            phrases=(anywhere @ self._weights.sign()).toarray(),
            likeness=cosines(~on_front | (number == 0)),
            own=(anywhere + front) @ self._own,
            words=counts.reshape(-1, len(KINDS)).astype(np.float32),
        )

    def _describe(self, written: str) -> tuple[int, int, int]:
        """A word's number in the phrases, its column in the prose and its kind."""
        word = plain(written)
        if word not in self._phrases.number and word not in self._foreign and stem(word) not in self._known:
            word = self._phrases.respell(word)
        number = self._phrases.number.get(word, 0)
        if _is_filler(written):
            return number, -1, FILLER
        return number, self._columns.get(stem(word), -1), self._kind(word)

    def _kind(self, word: str) -> int:
        if word in self._technical:
            return TECHNICAL
        if word in self._foreign:
            return FOREIGN
        return KNOWN if stem(word) in self._known else UNKNOWN


@cache
def reader() -> Reader:
    return Reader()


def _phrase_weights(
    library: list[Concept], background: dict[str, str]
) -> tuple[dict[tuple[str, ...], Floats], set[tuple[str, ...]]]:
    """Each phrase's weight for each concept, and the phrases that only our subject uses."""
    weights: dict[tuple[str, ...], Floats] = {}
    own = set()

    def row(words: tuple[str, ...]) -> Floats:
        return weights.setdefault(words, np.zeros(len(library) + 1, np.float32))

    for column, concept in enumerate(library):
        shared = set(map(phrase, concept.words))
        for words in sorted(shared):
            row(words)[column] = WORD
        for words in map(phrase, concept.terms):
            row(words)[column] = TERM
        for words in map(phrase, (concept.name, *concept.aliases)):
            row(words)[column] = SHARED_NAME if words in shared else NAME
        own |= set(map(phrase, (concept.name, *concept.aliases, *concept.terms))) - shared
    breadth = np.array([BROAD if concept.broad else 1 for concept in library])
    for weight in weights.values():
        weight[:-1] *= breadth
    for words in map(phrase, background["uncovered"].split(",")):
        row(words)[-1] = UNCOVERED
    for words in map(phrase, background["field"].split(",")):
        row(words)
        own.add(words)
    return weights, own


def _text(concept: Concept) -> str:
    names = (concept.name, *concept.aliases)
    advice = (mistake.right for mistake in concept.mistakes)
    return " . ".join((*names, *names, *concept.terms, *concept.words, concept.explanation, *advice))


def _is_filler(word: str) -> bool:
    return len(word) < 3 or word in ENGLISH_STOP_WORDS or not word.isalpha()


def _stems(text: str) -> list[str]:
    return [stem(word) for word in phrase(text) if not _is_filler(word)]

"""The card check: flags for wrong, empty, repeated and overlong cards."""

from collections.abc import Sequence

from studyapp.concepts import catalogue
from studyapp.concepts.check.flag import Fault, Flag
from studyapp.concepts.check.form import no_answer, too_long
from studyapp.concepts.check.formulas import formula_faults, misnamed
from studyapp.concepts.check.prose import prose_faults
from studyapp.concepts.check.statements import means_it

__all__ = ["CHECKED", "Flag", "check"]

CHECKED = (
    "The check runs formulas for rule measures, confusion-matrix rates, Bayes' theorem, impurity and "
    "distances, looks for well-known data-mining mistakes, and finds cards that repeat, run long or lack "
    "an answer. "
    "It can't judge anything else, so a card with no flag may still be wrong."
)
LONGEST_SIDE = 4000  # Characters. A longer side is a document, and is not searched for mistakes.


def check(cards: Sequence[tuple[str, str]], concepts: Sequence[str | None]) -> list[list[Flag]]:
    """The flags of each plain-text (front, back) of a deck, given each card's concept."""
    library = catalogue.concepts()
    seen: set[tuple[str, str]] = set()
    flags = []
    for (front, back), slug in zip(cards, concepts, strict=True):
        concept = slug if slug in library else None
        found = _wrong(front, back, concept) if concept else []
        if flag := no_answer(front, back, concept) or too_long(back):
            found.append(flag)
        wording = _wording(front), _wording(back)
        # A side with no text may be a picture, and pictures differ.
        if wording in seen and all(wording):
            found.append(Flag("duplicate", "An earlier card in this deck has the same front and back."))
        seen.add(wording)
        flags.append(found)
    return flags


def _wording(side: str) -> str:
    return " ".join(side.lower().split()).rstrip(".?: ")


def _wrong(front: str, back: str, concept: str) -> list[Flag]:
    if max(len(front), len(back)) > LONGEST_SIDE:
        return []
    faults = [*formula_faults(front, back), *prose_faults(front, back, concept)]
    if not faults:
        return [Flag("wrong", fault.message, fault.concept) for fault in misnamed(front, back)][:1]
    if not means_it(front, back):
        return []
    alike: dict[tuple[str, str], list[Fault]] = {}
    for fault in faults:
        alike.setdefault((fault.concept, fault.replacement), []).append(fault)
    return [Flag("wrong", same[0].message, same[0].concept, _mended(back, same)) for same in alike.values()]


def _mended(back: str, faults: list[Fault]) -> str:
    for fault in sorted(faults, key=lambda fault: -fault.start):
        back = back[: fault.start] + fault.replacement + back[fault.end :]
    return back

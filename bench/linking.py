"""Quality and speed of the linker and the card check. Run `python -m bench.linking`."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from studyapp.concepts.catalogue import concepts
from studyapp.concepts.check import check
from studyapp.concepts.linker import link

ROOT = Path(__file__).resolve().parents[1]
SETS = ROOT / "tests" / "concepts"
COURSE = ROOT.parent / "shared" / "course-decks" / "cards.json"


@dataclass(frozen=True)
class Card:
    front: str
    back: str
    right: tuple[str, ...]  # The concepts that fit, best first; empty where none does.
    labels: frozenset[str] = frozenset()


Decks = list[tuple[str, list[Card]]]
Links = list[tuple[Card, str | None]]


def labelled(name: str) -> tuple[Decks, Decks]:
    """The decks of our subject, and those of other subjects."""
    ours: Decks = []
    others: Decks = []
    for section in (SETS / name).read_text(encoding="utf-8").split("\n# ")[1:]:
        title, *lines = section.strip().splitlines()
        rows = (line.split(" | ") for line in lines)
        cards = [
            Card(front, back, () if right == "-" else (*right.split(","),)) for right, front, back in rows
        ]
        (others if title.startswith("other: ") else ours).append((title.removeprefix("other: "), cards))
    return ours, others


def course(path: Path) -> Decks:
    return [
        (
            file["title"] or "",
            [
                Card(
                    card["front"],
                    card["back"],
                    (card["concept"], *card.get("also", ())) if card["concept"] else (),
                    frozenset(label for label in ("wrong", "misleading", "unusable") if card.get(label)),
                )
                for card in file["cards"]
            ],
        )
        for file in json.loads(path.read_text(encoding="utf-8"))["files"]
    ]


def linked(decks: Decks) -> Links:
    return [
        pair
        for name, cards in decks
        for pair in zip(cards, link([(card.front, card.back) for card in cards], name), strict=True)
    ]


def in_decks_of(size: int, decks: Decks) -> Decks:
    return [("", cards[at : at + size]) for _, cards in decks for at in range(0, len(cards), size)]


def mixed(ours: Decks, others: Decks) -> Links:
    """The links of other subjects' cards, when each stands after three cards of a data-mining deck."""
    hosts = cycle(card for _, cards in ours for card in cards)
    deck = [card for _, cards in others for guest in cards for card in (*islice(hosts, 3), guest)]
    return linked([("Data mining", deck)])[3::4]


def right_demo(links: Links) -> list[bool]:
    """For each card whose concept has a demo, whether it opens a demo that fits."""
    demo = {slug: concept.demo for slug, concept in concepts().items() if concept.demo}
    return [
        slug in demo and demo[slug] in map(demo.get, card.right)
        for card, slug in links
        if card.right and card.right[0] in demo
    ]


def stray(links: Links) -> list[bool]:
    """For each card that no concept fits, whether it got one."""
    return [slug is not None for card, slug in links if not card.right]


def flagged(decks: Decks) -> Iterator[tuple[Card, set[str]]]:
    for name, cards in decks:
        sides = [(card.front, card.back) for card in cards]
        for card, flags in zip(cards, check(sides, link(sides, name)), strict=True):
            yield card, {flag.kind for flag in flags}


def _show(what: str, hits: list[bool]) -> None:
    print(f"{what:<58}{sum(hits):>4} of {len(hits):<4}{sum(hits) / len(hits):>7.1%}")


def _speed(decks: Decks, size: int = 100_000) -> None:
    cards = cycle(card for _, cards in decks for card in cards)
    sides = [(f"{card.front} {n}", f"{card.back} ({n})") for n, card in enumerate(islice(cards, size))]
    start = time.process_time()
    slugs = link(sides)
    middle = time.process_time()
    check(sides, slugs)
    print(
        f"{size:,} cards: linked in {middle - start:.1f} s, checked in {time.process_time() - middle:.1f} s"
    )


def main() -> None:
    if COURSE.exists():
        decks = course(COURSE)
        _show("course: right demo", right_demo(linked(decks)))
        flags = list(flagged(decks))
        for kind, label in (("wrong", "wrong"), ("no-answer", "unusable")):
            _show(
                f"course: {label} cards flagged",
                [kind in kinds for card, kinds in flags if label in card.labels],
            )
        sound = [kinds for card, kinds in flags if not card.labels & {"wrong", "misleading"}]
        _show("course: sound cards called wrong", ["wrong" in kinds for kinds in sound])
    for name in ("development", "held_out"):
        ours, others = labelled(f"{name}.txt")
        _show(f"{name}: right demo", right_demo(linked(ours)))
        _show(f"{name}: right demo, each card alone", right_demo(linked(in_decks_of(1, ours))))
        _show(f"{name}: uncovered ideas linked", stray(linked(ours)))
        _show(f"{name}: other subjects linked", stray(linked(others)))
        _show(f"{name}: other subjects linked, alone", stray(linked(in_decks_of(1, others))))
        _show(f"{name}: other subjects linked, in threes", stray(linked(in_decks_of(3, others))))
        _show(f"{name}: other subjects linked, among data mining", stray(mixed(ours, others)))
    _speed(labelled("development.txt")[0])


if __name__ == "__main__":
    main()

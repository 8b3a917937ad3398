"""Every possible itemset, and what Apriori has found out about it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from string import ascii_uppercase
from typing import NamedTuple

from studyapp.demos import kit
from studyapp.demos.apriori.algorithm import Itemset, subsets
from studyapp.demos.kit import Plot

# Five items make rows of ten itemsets, which is all that a phone holds.
MOST_DRAWN = 5


class State(NamedTuple):
    name: str
    symbol: str
    fill: str
    outline: str
    ink: str
    struck: bool = False


OPEN = State("", "circle", kit.PAPER, kit.MUTED, kit.INK)
CANDIDATE = State("Candidate", "circle", kit.PAPER, kit.ACCENT, kit.INK)
FREQUENT = State("Frequent", "circle", kit.GOOD, kit.GOOD, kit.PAPER)
RARE = State("Too rare", "square", kit.BAD, kit.BAD, kit.PAPER)
PRUNED = State("Pruned", "square", kit.PAPER, kit.BAD, kit.BAD, struck=True)
RULED_OUT = State("", "circle", kit.PAPER, kit.PAPER, "var(--muted)", struck=True)
Link = tuple[Itemset, Itemset]


def initials(items: Sequence[str]) -> dict[str, str]:
    """One character for each item: its first or its last where those tell them apart, else A, B, C."""
    first = [item if len(item) == 1 else item[0].upper()[0] for item in items]
    options = (first, [item[-1] for item in items if item[-1].isdigit()], list(ascii_uppercase[: len(items)]))
    return dict(zip(items, next(marks for marks in options if len(set(marks)) == len(items)), strict=True))


class Lattice:
    def __init__(self, items: Sequence[str]) -> None:
        self.rows = [list(combinations(items, size)) for size in range(1, len(items) + 1)]
        self.marks = initials(items)
        self.places = {
            itemset: ((i + 0.5) / len(row), -len(itemset))
            for row in self.rows
            for i, itemset in enumerate(row)
        }
        self.title = f"All {kit.count(len(self.places), 'possible itemset')}"

    def draw(
        self, known: Mapping[Itemset, State], links: Sequence[Link] = (), colour: str = kit.ACCENT
    ) -> Plot:
        states: dict[Itemset, State] = {}
        for itemset in self.places:
            doomed = any(states.get(s) in (RARE, PRUNED, RULED_OUT) for s in subsets(itemset))
            states[itemset] = known.get(itemset, RULED_OUT if doomed else OPEN)
        return self.graph(states, links, colour) if len(self.rows) <= MOST_DRAWN else self.bars(states)

    def graph(self, states: Mapping[Itemset, State], links: Sequence[Link], colour: str) -> Plot:
        key = ", ".join(f"{mark} is {item}" for item, mark in self.marks.items() if mark != item)
        note = f"{key}. " * bool(key) + "Struck out: it holds a rare itemset, so it is never counted."
        plot = Plot(self.title, "", "", (0, 1), (-len(self.rows) - 0.4, -0.6), axes=False, note=note)
        plot.layout["margin"] = {"l": 0, "r": 0, "t": 44, "b": 0}
        every = [(s, itemset) for itemset in self.places if len(itemset) > 1 for s in subsets(itemset)]
        for lines, shade, width in ((every, kit.soft(kit.MUTED), 1), (links, colour, 2)):
            if lines:
                plot.segments(
                    [self.places[a] for a, _ in lines], [self.places[b] for _, b in lines], shade, width
                )
        for state in (RULED_OUT, OPEN, CANDIDATE, FREQUENT, RARE, PRUNED):
            if chosen := [itemset for itemset in states if states[itemset] == state]:
                plot.points(
                    [self.places[itemset] for itemset in chosen],
                    state.name,
                    state.fill,
                    state.symbol,
                    [max(26, 9 * len(itemset)) for itemset in chosen],
                    ["".join(self.marks[item] for item in itemset) for itemset in chosen],
                    state.outline,
                    textposition="middle center",
                    textfont={
                        "color": state.ink,
                        "size": 10,
                        "lineposition": "through" if state.struck else "none",
                    },
                )
                plot.traces[-1]["marker"]["line"]["width"] = 2 if state.name else 1
        return plot

    def bars(self, states: Mapping[Itemset, State]) -> Plot:
        note = f"With up to {MOST_DRAWN} items, each itemset is drawn."
        plot = Plot(self.title, "items in the set", "itemsets", note=note)
        plot.layout |= {"barmode": "stack", "barcornerradius": 0}
        tally = Counter((len(itemset), state) for itemset, state in states.items())
        sizes = range(1, len(self.rows) + 1)
        for name, group, colour, hatch in (
            ("Frequent", [FREQUENT], kit.GOOD, ""),
            ("Too rare", [RARE], kit.BAD, "x"),
            ("Candidate", [CANDIDATE], kit.ACCENT, "."),
            ("Ruled out", [PRUNED, RULED_OUT], kit.MUTED, "/"),
            ("Not reached", [OPEN], kit.soft(kit.MUTED), ""),
        ):
            heights = [sum(tally[size, state] for state in group) for size in sizes]
            plot.bars(
                [str(s) for s in sizes], heights, name, marker={"color": colour, "pattern": {"shape": hatch}}
            )
        return plot

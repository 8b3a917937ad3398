"""The picture of a graph, and the wording that the scenes share."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from studyapp.demos import kit
from studyapp.demos.kit import InputError, Plot, Question, num


class Picture(Plot):
    """Draw the edges first, then the nodes."""

    def __init__(
        self,
        title: str,
        names: Sequence[str],
        xy: np.ndarray,
        values: np.ndarray | None = None,
        note: str = "",
    ) -> None:
        """Nodes grow with `values`."""
        super().__init__(title, x_range=(-0.1, 1.1), y_range=(-0.14, 1.1), axes=False, note=note)
        self.names, self.xy = names, xy
        usual = 28 if len(names) <= 16 else 19
        growth = np.ones(len(names)) if values is None else 0.7 + 0.8 * values / (values.max() or 1)
        self.sizes = (usual * growth).round()

    def edges(
        self,
        links: np.ndarray,
        colour: str = kit.MUTED,
        width: float = 1.3,
        arrows: bool = False,
        dash: str = "solid",
    ) -> Self:
        starts, ends = np.nonzero(links * (1 - np.eye(len(links))) if arrows else np.triu(links + links.T, 1))
        if len(starts):
            self.segments(self.xy[starts], self.xy[ends], colour, width, dash=dash)
        if len(starts) and arrows:
            heads = {
                "symbol": "arrow",
                "angleref": "previous",
                "size": [0, round(8 + 1.5 * width), 0] * len(ends),
                "standoff": np.repeat(self.sizes[ends] / 2 + 1, 3).tolist(),
                "color": colour,
                "opacity": 1,
                "line": {"width": 0},
            }
            self.traces[-1] |= {"mode": "lines+markers", "marker": heads}
        for node in np.flatnonzero(np.diag(links)):
            x, y = self.xy[node]
            self.text(x, y, "↻", colour, 22, yshift=float(self.sizes[node] / 2 + 7))
        return self

    def tag(self, start: int, end: int, text: str) -> Self:
        """Writes on an edge, nearer its start, so that the two directions keep apart."""
        x, y = 0.58 * self.xy[start] + 0.42 * self.xy[end]
        return self.text(x, y, text, size=11, bgcolor=kit.PAPER, yshift=36 * int(start == end))

    def nodes(
        self, chosen: ArrayLike | None = None, name: str = "", colour: str = kit.MUTED, symbol: str = "circle"
    ) -> Self:
        """All the nodes, or those that a mask or a list picks. They cover any drawn before."""
        at = np.arange(len(self.xy))[slice(None) if chosen is None else np.asarray(chosen)]
        if len(at):
            # The tint is see-through, so paper goes under it to hide the edges.
            self.points(self.xy[at], "", kit.PAPER, symbol, self.sizes[at], meta="decor")
            names = [self.names[node] for node in at]
            places = ["middle center" if len(text) <= 3 else "top center" for text in names]
            more = {"textposition": places, "textfont": {"size": 11}}
            self.points(self.xy[at], name, kit.soft(colour), symbol, self.sizes[at], names, colour)
            self.traces[-1] |= more
        return self

    def below(self, texts: Sequence[str]) -> Self:
        """A number under each node, or nothing where its text is empty."""
        for (x, y), size, text in zip(self.xy, self.sizes, texts, strict=True):
            if text:
                self.text(x, y, text, size=11, yshift=-float(size / 2 + 9), bgcolor=kit.PAPER, borderpad=0)
        return self


def touching(links: np.ndarray, node: int) -> np.ndarray:
    """Only the edges that start at `node`."""
    return links * (np.arange(len(links)) == node)[:, None]


def find(names: Sequence[str], wanted: str, control: str, otherwise: int = 0) -> int:
    wanted = wanted.strip()
    if not wanted:
        return otherwise
    if wanted in names:
        return names.index(wanted)
    folded = [name.casefold() for name in names]
    if wanted.casefold() not in folded:
        raise InputError(f"No node is called “{wanted}”. The nodes are {some(names)}.", control)
    return folded.index(wanted.casefold())


def some(names: Sequence[str], chosen: np.ndarray | None = None) -> str:
    """The names that a mask picks, cut short where they are many."""
    picked = [name for index, name in enumerate(names) if chosen is None or chosen[index]]
    return kit.listed(picked if len(picked) <= 6 else [*picked[:4], f"{len(picked) - 4} others"])


def best(values: np.ndarray) -> np.ndarray:
    return np.isclose(values, values.max(), rtol=1e-6)


def total(values: ArrayLike, digits: int = 3, most: int = 4) -> str:
    """A sum, written out where it fits a phone."""
    terms = np.asarray(values)
    return (
        " + ".join(num(term, digits) for term in terms)
        if 0 < len(terms) <= most
        else num(terms.sum(), digits)
    )


def who_leads(prompt: str, names: Sequence[str], values: np.ndarray) -> Question | None:
    if len(names) < 2 or best(values).sum() > 1:
        return None
    options = sorted(np.argsort(-values, kind="stable")[:4].tolist())
    top = int(values.argmax())
    why = f"{names[top]} scores {num(values[top])}. The next best is {num(np.sort(values)[-2])}."
    return Question(prompt, [names[node] for node in options], options.index(top), why)


def how_many(prompt: str, answer: int, why: str) -> Question:
    low = answer - answer % 4
    return Question(prompt, [str(low + step) for step in range(4)], answer - low, why)

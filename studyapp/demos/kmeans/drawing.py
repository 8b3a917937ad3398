"""What the clustering scenes share."""

import numpy as np

from studyapp.demos import kit
from studyapp.demos.kit import InputError, Plot, count, num

TURN = np.linspace(0, 2 * np.pi, 41)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])


def different_points(xy: np.ndarray, k: int) -> np.ndarray:
    """The points without repeats, of which k clusters need at least k."""
    places = np.unique(xy, axis=0)
    if k > len(places):
        verb = "is" if len(places) == 1 else "are"
        raise InputError(
            f"There {verb} only {count(len(places), 'different point')}, so k can't be {k}.", "k"
        )
    return places


def cluster_names(k: int) -> list[str]:
    return [f"Cluster {j + 1}" for j in range(k)]


def draw_members(plot: Plot, xy: np.ndarray, labels: np.ndarray, centres: np.ndarray) -> None:
    """Points by cluster, each tied to its centre."""
    for j, centre in enumerate(centres):
        plot.segments(xy[labels == j], centre, kit.colour(j), opacity=0.35)
    plot.groups(xy, labels, cluster_names(len(centres)))


def draw_centres(plot: Plot, centres: np.ndarray, size: int = 23) -> None:
    groups = range(len(centres))
    plot.points(
        centres,
        colour=[kit.colour(j) for j in groups],
        size=size,
        texts=[str(j + 1) for j in groups],
        outline=kit.INK,
        glide=True,
        textposition="middle center",
        textfont={"color": kit.PAPER, "size": 13, "weight": 700},
    )


def pair(xy: np.ndarray) -> str:
    return rf"({num(xy[0], 2)},\ {num(xy[1], 2)})"

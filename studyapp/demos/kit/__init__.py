"""What a scene is built from."""

from studyapp.demos.kit.controls import choice, number, seed, slider, spots, text, toggle
from studyapp.demos.kit.data import Graph, Points, Sheet
from studyapp.demos.kit.own_data import Preset, baskets, documents, graph, own_points, sheet
from studyapp.demos.kit.panels import Cell, Code, Table
from studyapp.demos.kit.plot import ACCENT, BAD, GOOD, INK, MUTED, PAPER, Plot, colour, soft, symbol
from studyapp.demos.kit.scene import Demo, Frame, InputError, Panel, Question, Run, Scene, Try, how_many
from studyapp.demos.kit.script import script
from studyapp.demos.kit.wording import count, listed, num, percent, tex

__all__ = [
    "ACCENT",
    "BAD",
    "GOOD",
    "INK",
    "MUTED",
    "PAPER",
    "Cell",
    "Code",
    "Demo",
    "Frame",
    "Graph",
    "InputError",
    "Panel",
    "Plot",
    "Points",
    "Preset",
    "Question",
    "Run",
    "Scene",
    "Sheet",
    "Table",
    "Try",
    "baskets",
    "choice",
    "colour",
    "count",
    "documents",
    "graph",
    "how_many",
    "listed",
    "num",
    "number",
    "own_points",
    "percent",
    "script",
    "seed",
    "sheet",
    "slider",
    "soft",
    "spots",
    "symbol",
    "tex",
    "text",
    "toggle",
]

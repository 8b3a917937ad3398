"""The concept library: one TOML file a concept, read once."""

import hashlib
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent

TOPICS = (
    "Foundations",
    "Databases and warehouses",
    "Preparing data",
    "Distance and dimensions",
    "Association rules",
    "Clustering",
    "Evaluating models",
    "Predictive models",
    "Ensembles",
    "Neural networks and optimisation",
    "Text, web and graphs",
)


@dataclass(frozen=True)
class Formula:
    name: str
    latex: str


@dataclass(frozen=True)
class Mistake:
    """A usual mistake. With `says`, it is also a rule of the card check (see docs/concepts.md)."""

    wrong: str
    right: str
    about: str = ""
    says: tuple[str, ...] = ()
    unless: str = ""
    swap: str = ""
    negative: bool = False


@dataclass(frozen=True)
class Concept:
    slug: str
    name: str
    topic: str
    position: int
    broad: bool  # Cards on many other concepts mention it in passing.
    demo: str | None
    aliases: tuple[str, ...]
    first: tuple[str, ...]
    terms: tuple[str, ...]  # Phrases that only our subject uses.
    words: tuple[str, ...]  # Phrases that point here, but that other subjects use too.
    cues: str  # Everyday words with which cards describe it. They count only as a whole.
    explanation: str
    formulas: tuple[Formula, ...]
    mistakes: tuple[Mistake, ...]

    @property
    def demo_url(self) -> str | None:
        return f"/demos/{self.demo}/?scene={self.slug}" if self.demo else None


@cache
def concepts() -> dict[str, Concept]:
    """Every concept by slug, in teaching order."""
    found = [_read(path) for path in (HERE / "library").glob("*.toml")]
    found.sort(key=lambda concept: (TOPICS.index(concept.topic), concept.position))
    return {concept.slug: concept for concept in found}


@cache
def version() -> str:
    """Changes with the library and with the code that links and checks, so stored results can be renewed."""
    digest = hashlib.sha256()
    for path in sorted([*HERE.rglob("*.toml"), *HERE.rglob("*.py")]):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _read(path: Path) -> Concept:
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    return Concept(
        slug=path.stem,
        name=data["name"],
        topic=data["topic"],
        position=data["position"],
        broad=data.get("broad", False),
        demo=data.get("demo"),
        aliases=tuple(data["aliases"]),
        first=tuple(data["first"]),
        terms=tuple(data["terms"]),
        words=tuple(data["words"]),
        cues=data.get("cues", ""),
        explanation=data["explanation"].strip(),
        formulas=tuple(Formula(**formula) for formula in data.get("formulas", ())),
        mistakes=tuple(
            Mistake(**{**mistake, "says": tuple(mistake.get("says", ()))})
            for mistake in data.get("mistakes", ())
        ),
    )

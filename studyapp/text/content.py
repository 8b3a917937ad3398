from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class Markup(StrEnum):
    PLAIN = "plain"
    MARKDOWN = "markdown"
    HTML = "html"


class Kind(StrEnum):
    BASIC = "basic"
    REVERSED = "reversed"
    CLOZE = "cloze"
    CUSTOM = "custom"


class Sides(NamedTuple):
    front: str
    back: str


@dataclass(frozen=True, slots=True)
class Content:
    """What a note says. Its cards are numbered by ordinal, from 0."""

    front: str
    back: str
    hint: str = ""
    markup: Markup = Markup.PLAIN
    kind: Kind = Kind.BASIC
    # Custom notes come from Anki templates, which are rendered once, at import.
    custom: dict[int, Sides] = field(default_factory=dict)
    spoken_front: str = ""
    spoken_back: str = ""

    def ordinals(self) -> list[int]:
        if self.kind == Kind.CUSTOM:
            return sorted(self.custom)
        return [0, 1] if self.kind == Kind.REVERSED else [0]

    def sides(self, ordinal: int) -> Sides:
        if self.kind == Kind.CUSTOM:
            return self.custom[ordinal]
        return Sides(self.back, self.front) if ordinal == 1 else Sides(self.front, self.back)

    def answer(self, ordinal: int) -> str:
        return self.sides(ordinal).back

"""What every reader returns."""

from dataclasses import dataclass, field

from studyapp.text.content import Content


class FormatError(Exception):
    """The file can't be imported. The message names the cause, for the learner."""


@dataclass(slots=True)
class ParsedNote:
    content: Content
    line: int | None = None
    tags: tuple[str, ...] = ()
    # The author's id or Anki's guid: it keeps a note's identity when both sides change.
    uid: str = ""
    concept: str = ""
    # Why the preview should ask the learner to look at this note.
    doubt: str = ""


@dataclass(slots=True)
class ParsedDeck:
    name: str
    notes: list[ParsedNote]
    description: str = ""


@dataclass(frozen=True, slots=True)
class Skipped:
    line: int | None
    reason: str


@dataclass(slots=True)
class Reading:
    layout: str
    decks: list[ParsedDeck]
    skipped: list[Skipped] = field(default_factory=list)

"""A set page from Cram: a table whose cells end with a pipe at the end of a line."""

import re
from collections.abc import Iterator

from studyapp.formats.notes import ParsedDeck, ParsedNote, Reading, Skipped
from studyapp.text.content import Content

COUNT = re.compile(r"\s*(\d+) cards? in this set\s*", re.IGNORECASE)


def read(lines: list[str], name: str) -> Reading | None:
    """The page's cards, or None where the lines are not in this layout."""
    heading = next(((n, m) for n, line in enumerate(lines) if (m := COUNT.fullmatch(line))), None)
    if heading is None:
        return None
    count_line, count = heading
    notes = [
        ParsedNote(Content(front, back, hint), line) for line, front, back, hint in _rows(lines, count_line)
    ]
    reading = Reading("Cram set page", [ParsedDeck(name, notes)])
    if len(notes) != int(count[1]):
        reason = f"The page says {count[1]} cards, but holds {len(notes)}."
        reading.skipped.append(Skipped(count_line + 1, reason))
    return reading


def _rows(lines: list[str], start: int) -> Iterator[tuple[int, str, str, str]]:
    cells: list[tuple[int, str]] = []
    cell: list[str] = []
    for number, line in enumerate(lines[start:], start + 1):
        cell.append(line.rstrip().removesuffix("|"))
        if line.rstrip().endswith("|"):
            cells.append((number - len(cell) + 1, "\n".join(cell).strip()))
            cell = []
    # A lone pipe opens each row, so a row is four cells: nothing, front, back, hint.
    for first in range(1, len(cells) - 1, 4):
        front, back, hint = [*(text for _, text in cells[first : first + 3]), ""][:3]
        yield cells[first][0], front, back, hint

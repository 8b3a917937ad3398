"""Marks typed answers, and names the slip behind a wrong one."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from studyapp.practice.fields import Field
from studyapp.practice.problem import Problem
from studyapp.practice.reading import Unreadable
from studyapp.scheduling.progress import AGAIN, GOOD, HARD


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    # Empty or unreadable: to be asked for again.
    UNREAD = "unread"


@dataclass(frozen=True)
class Mark:
    field: Field
    typed: str
    outcome: Outcome
    # The diagnosis of a wrong answer, where there is one, or why an answer is asked for again.
    message: str = ""


@dataclass(frozen=True)
class Verdict:
    marks: list[Mark]

    @property
    def complete(self) -> bool:
        return all(each.outcome != Outcome.UNREAD for each in self.marks)

    @property
    def right_count(self) -> int:
        return sum(each.outcome == Outcome.RIGHT for each in self.marks)

    @property
    def right(self) -> bool:
        return self.right_count == len(self.marks)

    @property
    def score(self) -> float:
        return self.right_count / len(self.marks)

    def rating(self, helped: bool) -> int:
        """The grade to propose. Hard counts as a pass, so one wrong answer means Again."""
        return AGAIN if not self.right else HARD if helped else GOOD


def mark(problem: Problem, answers: Mapping[str, str], prefix: str = "") -> Verdict:
    """`answers` holds the typed text under the names that `problem.named(prefix)` gives."""
    return Verdict([_mark(field, answers.get(name, "")) for name, field in problem.named(prefix).items()])


def _mark(field: Field, typed: str) -> Mark:
    try:
        if field.means(typed, field.value):
            return Mark(field, typed, Outcome.RIGHT)
        if slips := [message for message, value in field.slips.items() if field.means(typed, value)]:
            return Mark(field, typed, Outcome.WRONG, " Or else: ".join(slips))
        if query := field.query(typed):
            return Mark(field, typed, Outcome.UNREAD, query)
        return Mark(field, typed, Outcome.WRONG, field.remark(typed))
    except Unreadable as error:
        return Mark(field, typed, Outcome.UNREAD, str(error))

from collections.abc import Mapping
from typing import Any

from django import template

from studyapp.practice import catalogue
from studyapp.practice.marking import Outcome, Verdict
from studyapp.practice.problem import Kind, Problem
from studyapp.services import skills

register = template.Library()


@register.simple_tag(takes_context=True)
def kinds_for(context: template.Context, concept: str) -> list[tuple[Kind, bool]]:
    """A concept's kinds of problem, each with whether it is in the learner's reviews."""
    kinds = catalogue.for_concept(concept)
    added = skills.in_reviews(context["request"].learner, (kind.slug for kind in kinds))
    return [(kind, kind.slug in added) for kind in kinds]


@register.simple_tag
def answer_rows(
    problem: Problem, prefix: str, answers: Mapping[str, str] | None, verdict: Verdict | None
) -> list[dict[str, Any]]:
    """Any argument but the problem may be missing from the context."""
    rows = [
        {"name": name, "field": field, "typed": (answers or {}).get(name, "")}
        for name, field in problem.named(prefix or "").items()
    ]
    for row, mark in zip(rows, verdict.marks if verdict else (), strict=False):
        unread = mark.outcome == Outcome.UNREAD
        row |= {"typed": mark.typed, "mark": mark, "error": mark.message if unread else ""}
    return rows

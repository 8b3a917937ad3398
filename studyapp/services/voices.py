"""Speaks cards."""

from functools import cache

from django.conf import settings

from studyapp.models import Card
from studyapp.speech.speaker import Speaker
from studyapp.speech.words import Passage, passages
from studyapp.text.content import Kind, Markup


@cache
def speaker() -> Speaker:
    return Speaker(settings.DATA_DIR / "cache" / "speech", settings.DATA_DIR / "voices")


def reading(card: Card, back: bool) -> tuple[list[Passage], str]:
    """What is said for one side, and in which language."""
    content = card.note.content
    # The second card of a reversed note shows the note's back on its front.
    notes_back = back != (content.kind == Kind.REVERSED and card.ordinal == 1)
    language = (card.deck.back_language if notes_back else card.deck.front_language) or "en"
    if spoken := (content.spoken_back if notes_back else content.spoken_front):
        return [Passage(words, None) for words, _ in passages(spoken, Markup.PLAIN, language)], language
    return passages(content.sides(card.ordinal)[back], content.markup, language), language

"""Searching cards, and acting on many at once."""

from collections.abc import Iterator
from urllib.parse import urlencode

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from studyapp.concepts.catalogue import concepts
from studyapp.models import Card, Deck, Note
from studyapp.reads import access, browsing
from studyapp.services import decks, notes, reviews
from studyapp.web.decks import offer_undo
from studyapp.web.request import Request, number, said

PAGE = 15
# Below the 32,766 values that SQLite allows in a statement.
AT_ONCE = 20_000
DONE = {"suspend": "Suspended", "resume": "Resumed", "tag": "Tagged", "untag": "Untagged", "move": "Moved"}


def browse(request: Request) -> HttpResponse:
    learner, filters, start = request.learner, _filters(request), number(request.GET.get("from"))
    cards = browsing.page(learner, filters, timezone.now(), start, PAGE + 1)
    context = {
        "filters": filters,
        "query": urlencode(filters),
        "cards": cards[:PAGE],
        "next": start + PAGE if len(cards) > PAGE else None,
    }
    if request.htmx:
        return render(request, "cards/_more.html" if start else "cards/_found.html", context)
    studied = list(access.decks(learner).order_by("name"))
    choices = {
        "decks": studied,
        "own_decks": [deck for deck in studied if access.may_change(learner, deck)],
        "concepts": sorted(concepts().values(), key=lambda concept: concept.name.casefold()),
        "kinds": browsing.KINDS,
    }
    return render(request, "cards/search.html", context | choices)


def count(request: Request) -> HttpResponse:
    """Apart from the first page, which need not wait for it."""
    return said(f"{browsing.cards(request.learner, _filters(request), timezone.now()).count():,} cards", 200)


@require_POST
def act(request: Request) -> HttpResponse:
    filters, action = _filters(request), request.POST.get("action", "")
    chosen = browsing.cards(request.learner, filters, timezone.now())
    if "all" not in request.POST:
        chosen = chosen.filter(pk__in=[number(text) for text in request.POST.getlist("card")])
    if action in ("tag", "untag") and not _tag(request):
        messages.error(request, "Type a tag first.")
    elif action in ("suspend", "resume"):
        ids = list(chosen.values_list("pk", flat=True))
        for batch in _batches(ids):
            reviews.suspend(request.learner, batch, action == "suspend")
        messages.success(request, f"{DONE[action]} {_counted(len(ids))}.")
    elif action in (*DONE, "delete"):
        _change(request, action, chosen)
    return redirect(f"{reverse('cards')}?{urlencode(filters)}")


@transaction.atomic
def _change(request: Request, action: str, chosen: QuerySet[Card]) -> None:
    decks.lock(request.learner.pk)
    own = access.own_decks(request.learner)
    ids = list(chosen.filter(deck__in=own).order_by().values_list("note", flat=True).distinct())
    if others := chosen.exclude(deck__in=own).count():
        messages.error(request, f"Left out {_counted(others)} that only their deck’s owner can change.")
    changed, bins = 0, list[Deck]()
    for batch in _batches(ids):
        found = Note.objects.filter(pk__in=batch)
        changed += Card.objects.filter(note__in=found, deck__deleted_at=None).count()
        if action == "delete":
            bins += notes.delete(found)
        elif action == "move":
            notes.move(found, access.own_deck(request.learner, number(request.POST.get("target"))))
        else:
            notes.tag(found, _tag(request), on=action == "tag")
    if bins:
        offer_undo(request, f"Put {_counted(changed)} in the bin.", bins)
    elif changed:
        messages.success(request, f"{DONE[action]} {_counted(changed)}.")


def row(request: Request, card_id: int) -> HttpResponse:
    """A card in a list, after an edit. Nothing where the edit removed it."""
    found = access.cards(request.learner).select_related("note", "deck").filter(pk=card_id).first()
    return render(request, "cards/_row_body.html", {"card": found}) if found else HttpResponse()


def _filters(request: Request) -> dict[str, str]:
    typed = {name: request.GET.get(name, "").replace("\0", "").strip()[:200] for name in browsing.FILTERS}
    typed["tag"] = "_".join(typed["tag"].split())
    return {name: value for name, value in typed.items() if value}


def _tag(request: Request) -> str:
    return "_".join(request.POST.get("label", "").replace("\0", "")[:100].split()).lstrip("#")


def _batches(ids: list[int]) -> Iterator[list[int]]:
    return (ids[start : start + AT_ONCE] for start in range(0, len(ids), AT_ONCE))


def _counted(cards: int) -> str:
    return f"{cards:,} card{'' if cards == 1 else 's'}"


urlpatterns = [
    path("cards/", browse, name="cards"),
    path("cards/count/", count, name="cards-count"),
    path("cards/act/", act, name="cards-act"),
    path("cards/<int:card_id>/row/", row, name="card-row"),
]

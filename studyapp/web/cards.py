from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from studyapp.reads import access
from studyapp.web.request import Request


def row(request: Request, card_id: int) -> HttpResponse:
    """A card in a list, after an edit. Nothing where the edit removed it."""
    found = access.cards(request.learner).select_related("note", "deck").filter(pk=card_id).first()
    return render(request, "cards/_row_body.html", {"card": found}) if found else HttpResponse()


urlpatterns = [
    path("cards/<int:card_id>/row/", row, name="card-row"),
]

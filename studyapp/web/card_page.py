"""A card's own page."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from studyapp.reads import access
from studyapp.web.request import Request


def card(request: Request, card_id: int) -> HttpResponse:
    return render(request, "cards/card.html", {"card": access.card(request.learner, card_id)})


urlpatterns = [path("cards/<int:card_id>/", card, name="card")]

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from studyapp.reads import decks, queue
from studyapp.reads.scope import scope
from studyapp.web.request import Request


def home(request: Request) -> HttpResponse:
    learner, now = request.learner, timezone.now()
    states = scope(learner, {}).states
    today, tree = queue.queue(learner, states, now, size=0), decks.tree(learner, now)
    context = {
        "tree": tree,
        "queue": today,
        "done": queue.done_on(learner, learner.day(now)),
        "outlook": None if today.total else queue.outlook(learner, states, now),
        "today": learner.day(now),
        "has_own_decks": any(not branch.deck.chapter for branch in tree),
    }
    return render(request, "home.html", context)


urlpatterns = [path("", home, name="home")]

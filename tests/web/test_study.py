import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from studyapp.models import Learner, Review
from tests.making import make_cards


def graded(card, **changes):
    item = {"id": uuid.uuid4().hex, "do": "grade", "card": card.pk, "version": 0, "rating": 3}
    return item | {"age": 0, "duration": 2500, "hints": 0} | changes


def sync(client, learner, *items, **more):
    body = {"learner": str(learner.key), "items": items, "held": []} | more
    return client.post("/study/sync/", body, content_type="application/json")


def test_a_grade_is_answered_with_the_cards_that_the_browser_lacks(client, learner):
    first, second, third = make_cards(learner)
    reply = sync(client, learner, graded(first, hints=2), held=[[second.pk, 0]]).json()
    assert [(card["id"], "front" in card) for card in reply["queue"]] == [
        (first.pk, True),
        (second.pk, False),
        (third.pk, True),
    ]
    assert reply["counts"] == {"new": 2, "learning": 1, "reviews": 0}
    assert Review.objects.values_list("hints", "duration_ms").get() == (2, 2500)


def test_a_grade_that_waited_counts_for_the_day_on_which_it_was_given(client, learner):
    first, second, _ = make_cards(learner)
    sync(client, learner, graded(first, age=2 * 86_400_000), graded(second))
    earlier, later = Review.objects.order_by("pk")
    assert (later.day - earlier.day).days == 2


@pytest.mark.parametrize(
    "damage", [{"rating": 9}, {"card": 10**30}, {"version": 5}, {"age": "x"}, {"do": "dance"}]
)
def test_a_bad_item_is_refused_and_does_not_block_the_rest(client, learner, damage):
    first, second, _ = make_cards(learner)
    bad, good = graded(first) | damage, graded(second)
    answers = sync(client, learner, bad, good).json()["answers"]
    assert (bool(answers[bad["id"]]), answers[good["id"]]) == (True, "")
    assert Review.objects.get().card == second


def test_grades_queued_by_another_learner_are_not_taken(client, learner):
    assert sync(client, Learner(), graded(make_cards(learner)[0])).status_code == 409
    assert not Review.objects.exists()


def test_the_time_zone_follows_the_browser(client, learner):
    for sent in ("Asia%2FTokyo", "..%2F..%2Fetc", "Nowhere"):
        client.cookies["studyapp_zone"] = sent
        client.get("/")
        assert Learner.objects.get().time_zone == "Asia/Tokyo"


def test_settings_change_the_intervals_on_the_buttons(client, learner):
    make_cards(learner)
    values = {"new_per_day": 1, "reviews_per_day": 5, "retention": 85, "relearning_steps": ""}
    assert b"is not a step" in client.post("/settings/", values | {"learning_steps": "100% soon"}).content
    client.post("/settings/", values | {"learning_steps": "5m 2h"})
    (card,) = sync(client, learner).json()["queue"]
    assert [card["options"][n]["label"] for n in (0, 2)] == ["5 min", "2 h"]


def test_query_counts_stay_flat_as_cards_and_decks_grow(client, learner):
    deck = make_cards(learner, 2)[0].deck_id

    def counts():
        found = {}
        for address in ("/", f"/decks/{deck}/", f"/decks/{deck}/flip/", "/review/", "/concepts/"):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
            found[address] = len(queries)
        return found

    few = counts()
    for name in ("Capitals", "Capitals::More", "Other"):
        make_cards(learner, 30, name)
    assert counts() == few

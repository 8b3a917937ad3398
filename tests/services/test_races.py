"""Two changes at once. SQLite makes them take turns; on PostgreSQL the services must."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connections, transaction

from studyapp.models import Card, CardState, Deck, Learner, Note
from studyapp.reads import access
from studyapp.services import accounts, decks, notes, sharing
from studyapp.services import bin as bins
from tests.making import NOON, grade, make_cards

pytestmark = pytest.mark.django_db(transaction=True)
EITHER_ORDER = pytest.mark.parametrize("order", [1, -1])


def overlap(first, second):
    """`second` begins after `first` has done its work, but before it commits."""

    def other():
        try:
            second()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            first()
            wait([running := pool.submit(other)], timeout=0.7)
        running.result()


@pytest.fixture
def classmate(learner, settings):
    settings.ACCOUNTS = True
    return Learner.objects.create(username="classmate")


@pytest.fixture
def shared(learner):
    sharing.share(deck := decks.named(learner, "Shared"), True)
    return deck


@EITHER_ORDER
@pytest.mark.parametrize("change", ["add", "add a subdeck", "move in", "move out"])
def test_a_new_follower_gets_just_the_cards_of_a_changing_deck(learner, classmate, shared, change, order):
    (private,) = make_cards(learner, 1, "Private")
    if change == "move out":
        make_cards(learner, 1, "Shared")
    work = {
        "add": lambda: make_cards(learner, 1, "Shared"),
        "add a subdeck": lambda: make_cards(learner, 1, "Shared::Part"),
        "move in": lambda: notes.move(Note.objects.filter(pk=private.note_id), shared),
        "move out": lambda: notes.move(Note.objects.filter(deck=shared), private.deck),
    }[change]
    overlap(*[work, lambda: sharing.follow(classmate, shared)][::order])
    studied = access.states(classmate).values_list("card", "deck")
    assert set(studied) == set(Card.objects.filter(deck__shared=True).values_list("pk", "deck"))


def test_a_deck_that_is_made_twice_at_once_is_one_deck(learner):
    overlap(*[lambda: decks.named(learner, "Week::1")] * 2)
    assert Deck.objects.count() == 2


def test_a_double_click_on_restore_restores_once(learner):
    (card,) = make_cards(learner, 1)
    grade(learner, card)
    decks.delete(card.deck)
    overlap(*[lambda: bins.restore(Deck.objects.get())] * 2)
    assert (access.own_decks(learner).get().name, CardState.objects.get().reps) == ("Capitals", 1)


def test_two_people_cannot_take_one_name(db):
    invite = accounts.invite(1, 5, NOON)
    with pytest.raises(accounts.AccountError):
        overlap(*[lambda name=name: accounts.join(invite, Learner(username=name)) for name in ("ana", "Ana")])
    invite.refresh_from_db()
    assert (Learner.objects.count(), invite.places) == (1, 4)


def test_the_last_two_admins_cannot_both_leave(db):
    admins = [Learner.objects.create(username=name, is_staff=True) for name in "ab"]
    with pytest.raises(accounts.AccountError):
        overlap(*[lambda admin=admin: accounts.delete(admin) for admin in admins])
    assert Learner.objects.count() == 1

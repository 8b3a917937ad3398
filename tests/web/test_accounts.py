import io
import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from studyapp.models import Attempt, Card, Invite, Learner, Media, Note, Review
from studyapp.reads import access, classroom
from studyapp.services import accounts, decks, media, notes, sharing
from studyapp.text.content import Content
from tests.making import grade, import_text, make_cards, queue_at, state_of

NEW = "quince-bush-77"


def link(response, kind):
    return re.search(rf'value="http://testserver(/{kind}/[^"]+)"', response.content.decode())[1]


def join(address, name):
    return Client().post(address, {"username": name, "password1": NEW, "password2": NEW})


def sign_in(name, password, **more):
    return Client().post("/sign-in/", {"username": name, "password": password}, **more)


def test_an_invitation_makes_accounts_until_it_is_full_expired_or_withdrawn(people):
    def invite():
        return link(
            people.owner.client.post("/settings/people/", {"places": 1, "days": 7}, follow=True), "join"
        )

    address = invite()
    assert b"already exists" in join(address, "Owner").content
    assert [join(address, name).status_code for name in ("first", "second")] == [302, 404]
    first = Learner.objects.get(username="first")
    assert (first.is_staff, queue_at(first).new) == (False, 20)
    address = invite()
    Invite.objects.update(expires=timezone.now())
    assert join(address, "late").status_code == 404
    address = invite()
    people.owner.client.post(f"/settings/invites/{Invite.objects.get().pk}/withdraw/")
    assert join(address, "unwanted").status_code == 404


def test_a_reset_link_works_once_and_signs_other_devices_out(people):
    address = link(people.owner.client.post(f"/settings/people/{people.classmate.pk}/reset/"), "reset")
    browser = Client()
    browser.post(browser.get(address).url, {"new_password1": NEW, "new_password2": NEW})
    assert (browser.get("/").status_code, people.classmate.client.get("/").status_code) == (200, 302)
    assert b"run out" in Client().get(address).content


def test_guessing_passwords_is_throttled_without_locking_others_out(people):
    for _ in range(accounts.MOST_FOR_NAME_AND_ADDRESS):
        assert "don’t match" in sign_in("Owner", "guess").content.decode()
    assert b"Too many" in sign_in("owner", people.password).content
    assert sign_in("classmate", people.password).status_code == 302
    Attempt.objects.update(at=timezone.now() - timedelta(minutes=16))
    assert sign_in("owner", people.password).status_code == 302


def test_signing_in_leads_only_to_this_site(people):
    fields = {"username": "owner", "password": people.password, "next": "https://elsewhere.example/"}
    assert Client().post("/sign-in/", fields).url == "/"


def test_followers_have_their_own_progress_and_get_the_owners_corrections(people):
    owner, classmate = people.owner, people.classmate
    first, second, _ = make_cards(owner, deck="Week")
    owner.client.post(f"/decks/{first.deck_id}/class/", {"share": ""})
    assert queue_at(classmate).new == 0
    assert b"Study it" in classmate.client.get("/").content
    classmate.client.post(f"/decks/{first.deck_id}/follow/")
    grade(classmate, first, 4)
    notes.edit(first.note, 0, notes.Draft(Content("Mended", "Right"), [], "", first.deck))
    make_cards(owner, 2, "Week::More")
    notes.move(Note.objects.filter(cards=make_cards(owner, 1, "Private")[0]), first.deck)
    notes.move(Note.objects.filter(cards=second), decks.named(owner, "Private"))
    assert (queue_at(classmate).new, queue_at(owner).new) == (4, 6)
    assert b"Mended" in classmate.client.get(f"/cards/{first.pk}/").content
    for on, cards in ((False, 0), (True, 5)):
        sharing.share(first.deck, on)
        assert access.cards(classmate).count() == cards
    classmate.client.post(f"/decks/{first.deck_id}/follow/", {"leave": ""})
    assert (access.cards(classmate).count(), state_of(classmate, first).reps) == (0, 1)


def test_the_owner_sees_what_is_hard_only_once_three_classmates_have_answered(people):
    deck = import_text(people.owner, "Q: a\nA: b\nConcept: knn\n\nQ: c\nA: d\nConcept: auc").decks[0].deck
    hard, easy = deck.cards.order_by("pk")
    sharing.share(deck, True)
    grade(people.owner, hard, 1)
    for learner, rating in ((people.classmate, 1), (people.outsider, 1), (Learner.objects.create(), 3)):
        assert classroom.hardest_cards(deck) == classroom.hardest_concepts(deck) == []
        sharing.follow(learner, deck)
        grade(learner, hard, rating)
        grade(learner, easy)
    assert classroom.hardest_cards(deck) == [classroom.Hard(hard, 3, 3, 2 / 3)]
    assert [row.what.slug for row in classroom.hardest_concepts(deck)] == ["knn"]
    page = people.owner.client.get(f"/decks/{deck.pk}/class/").content
    assert (b"67% missed" in page, b"outsider" in page) == (True, False)


def test_deleting_an_account_takes_its_data_but_not_its_classmates_reviews(people, settings):
    leaver, stayer = people.classmate, people.outsider
    shown, private = (media.store(leaver, io.BytesIO(data), ".gif") for data in (b"shown", b"private"))
    deck = import_text(leaver, f"Q: ![]({shown})\nA: b", deck="Shared").decks[0].deck
    grade(leaver, make_cards(leaver, deck="Private")[0])
    sharing.share(deck, True)
    sharing.follow(stayer, deck)
    grade(stayer, deck.cards.get())
    leaver.client.post("/settings/account/delete/", {"password": "wrong"})
    assert Card.objects.count() == 4
    leaver.client.post("/settings/account/delete/", {"password": people.password})
    assert not Learner.objects.filter(username="classmate").exists()
    assert (Card.objects.count(), Review.objects.get().learner, Media.objects.get().name) == (
        1,
        stayer,
        shown,
    )
    assert stayer.client.get(f"/media/{shown}").getvalue() == b"shown"
    assert not (settings.MEDIA_ROOT / private).exists()


def test_the_only_admin_cannot_leave(people):
    page = people.owner.client.post("/settings/account/delete/", {"password": people.password}, follow=True)
    assert b"only admin" in page.content

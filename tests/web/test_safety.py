import io

import pytest
from django.test import Client

from studyapp.services import media
from tests.making import import_text

ATTACK = '"><img src=x onerror=alert(1)></script><script>alert(2)</script>'


def test_pages_carry_a_strict_content_policy(client, learner):
    policy = client.get("/")["Content-Security-Policy"]
    assert "script-src 'self';" in policy
    assert "unsafe-eval" not in policy


def test_another_host_name_or_another_computer_is_refused(client, learner):
    assert client.get("/", headers={"host": "rebound.example"}).status_code == 400
    assert client.get("/", REMOTE_ADDR="192.0.2.7").status_code == 403


@pytest.mark.parametrize("address", ["/study/sync/", "/import/", "/settings/", "/decks/new/"])
def test_a_post_without_the_token_is_refused(learner, address):
    assert Client(enforce_csrf_checks=True).post(address).status_code == 403


def test_text_from_a_deck_stays_text(client, learner):
    text = f"Q: k-means {ATTACK}\nA: {ATTACK}\nH: {ATTACK}\nTags: {ATTACK}"
    deck = import_text(learner, text, deck=ATTACK).decks[0].deck
    card = deck.cards.get().pk
    pages = [
        "/",
        f"/decks/{deck.pk}/",
        f"/decks/{deck.pk}/flip/",
        "/review/",
        f"/cards/{card}/",
        f"/cards/{card}/edit/",
    ]
    for address in [
        *pages,
        "/concepts/k-means/",
        f"/demos/kmeans/?k={ATTACK}&centres={ATTACK}&data={ATTACK},y%0A1,2",
    ]:
        response = client.get(address)
        assert response.status_code == 200
        assert b"<script>alert" not in response.content
        assert b"<img src=x" not in response.content


@pytest.mark.parametrize(("ending", "kind"), [(".svg", "image/svg+xml"), (".js", "application/octet-stream")])
def test_media_cannot_run_scripts(client, learner, ending, kind):
    response = client.get(f"/media/{media.store(learner, io.BytesIO(b'alert(1)'), ending)}")
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == (kind, "nosniff")
    assert response["Content-Security-Policy"].startswith("sandbox")
    assert response.getvalue() == b"alert(1)"


def test_media_cannot_leave_their_folder(client, learner):
    assert client.get("/media/..%2Fsecret-key").status_code == 404

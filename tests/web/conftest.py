from types import SimpleNamespace

import pytest
from django.test import Client

from studyapp.models import Learner

PASSWORD = "plum-tree-42"


@pytest.fixture
def people(db, settings):
    """An admin who owns decks, a classmate and an outsider, each signed in through `.client`."""
    settings.ACCOUNTS = True
    made = {}
    for name in ("owner", "classmate", "outsider"):
        made[name] = Learner.objects.create_user(name, password=PASSWORD, is_staff=name == "owner")
        made[name].client = Client()
        made[name].client.force_login(made[name])
    return SimpleNamespace(**made, password=PASSWORD)

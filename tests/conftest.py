import pytest

from studyapp.services import learners


@pytest.fixture
def learner(db):
    return learners.local_learner()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that are worth running on each database."""
    for item in items:
        if {"db", "transactional_db", "postgres"} & set(item.fixturenames) or item.get_closest_marker(
            "django_db"
        ):
            item.add_marker("database")

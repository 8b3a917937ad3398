import pytest

from studyapp.services import learners


@pytest.fixture
def learner(db):
    return learners.local_learner()

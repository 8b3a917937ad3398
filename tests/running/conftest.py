"""Tests of the real command. They use PostgreSQL when the rest of the suite does."""

import os

import pytest

from tests.postgres import Postgres
from tests.site import Site, Visitor


@pytest.fixture(scope="session")
def postgres():
    """A server of their own, as these tests crash it."""
    if not os.environ.get("TEST_DATABASE_URL"):
        yield None
        return
    with Postgres() as server:
        yield server


@pytest.fixture
def site(tmp_path, postgres):
    with Site(tmp_path / "data", DATABASE_URL=postgres.new_database() if postgres else "") as site:
        yield site


@pytest.fixture
def visit():
    visitors = []

    def visit(site):
        visitors.append(Visitor(site.port))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.close()


@pytest.fixture
def words(tmp_path):
    def words(count, name="Words"):
        path = tmp_path / f"{name}.csv"
        path.write_text("front,back\n" + "".join(f"{name} {n},meaning {n}\n" for n in range(count)))
        return path

    return words

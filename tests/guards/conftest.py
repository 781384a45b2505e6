import pytest

from tests.guards.world import furnish
from tests.support.sandbox import Sandbox


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """Shared by tests that change nothing in it."""
    return furnish(Sandbox(tmp_path_factory.mktemp("world")))

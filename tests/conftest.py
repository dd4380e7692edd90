import pytest

from tests.servers import running_server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real `backflow serve`, shared by the tests that need no settings of their own."""
    with running_server(tmp_path_factory.mktemp("server")) as running:
        yield running

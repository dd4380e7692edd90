import pytest

from tests.deployment.programs import running_postgres


@pytest.fixture(scope="package")
def postgres():
    with running_postgres() as running:
        yield running


@pytest.fixture
def sqlite(tmp_path):
    """Where `running_server(tmp_path)` keeps its rooms."""
    return f"sqlite:///{tmp_path}/rooms.db"

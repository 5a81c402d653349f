from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.serving import LAN_NAME
from blocksight.cli import main
from blocksight.webui.app import create_app, open_services
from tests.material import samples_of

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real photos and reference games, which is not ours to ship."""
    if not (SHARED / "labels.json").exists():
        pytest.skip("needs the real photos and reference games in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    """So that no test can touch the games of whoever runs it."""
    monkeypatch.setenv("BLOCKSIGHT_DATA", str(tmp_path / "data"))


@pytest.fixture
def run(capfd):
    """Runs a command, and gives its status and all that reached stdout and stderr."""
    return lambda *argv: (main([*map(str, argv)]), *capfd.readouterr())


@pytest.fixture
def services(tmp_path):
    with closing(open_services(tmp_path / "data", [LAN_NAME])) as opened:
        yield opened


@pytest.fixture
def club(services):
    return services.club


@pytest.fixture
def store(services):
    return services.club.store


@pytest.fixture
def app(services):
    return create_app(services)


@pytest.fixture
def host(app):
    return app.test_client()


@pytest.fixture
def sample():
    """A rendered photo of a classic board, with its true answer."""
    return samples_of("blokus")[0]

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real photos and reference games, which is not ours to ship."""
    if not (SHARED / "labels.json").exists():
        pytest.skip("needs the real photos and reference games in ../shared")
    return SHARED

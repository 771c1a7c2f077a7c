from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    return Path(__file__).parent / "data"

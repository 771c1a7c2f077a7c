import pytest

from kit.banana.display.opening import open_game
from kit.view.clock import SimulatedClock


@pytest.fixture
def for_players(monkeypatch):
    """`open_game`, on a simulated clock."""
    monkeypatch.setattr("kit.view.session.notebook_clock", SimulatedClock)
    tables = []

    def open_table(people=1, bots=("easy",), *, teach=False, **options):
        tables.append(open_game({"people": people, "bots": list(bots), "teach": teach}, **options))
        return tables[-1]

    yield open_table
    for table in tables:
        table.close()

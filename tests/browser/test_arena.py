"""The arena's progress bar and the replay, in a real notebook."""

from playwright.sync_api import expect

# The first round waits for a file, so that the test can look at the bar while the arena is running.
ARENA = """import pathlib, time
from kit import flower
from kit.flower.bots import arena
go, play_round = pathlib.Path({go!r}), arena.play_round

def held_back(*args):
    while not go.exists():
        time.sleep(0.05)
    return play_round(*args)

arena.play_round = held_back
result = flower.arena({{"Zoë": "medium", "random": "random"}}, rounds=4, seed=1)
result"""


def test_the_arena_shows_its_progress_and_a_round_can_be_replayed(open_notebook, tmp_path):
    go = tmp_path / "go"
    notebook = open_notebook([ARENA.format(go=str(go)), "flower.replay(result.rounds[0])"], run=False)
    notebook.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    expect(notebook.output(0)).to_contain_text("0/4 rounds")
    go.touch()
    expect(notebook.output(0).get_by_role("row", name="Zoë")).to_contain_text("100.0%")
    expect(notebook.output(0)).not_to_contain_text("/4 rounds")

    replay = notebook.output(1)
    notebook.person.click(replay.get_by_role("button", name="Next"))
    expect(replay).to_contain_text("Zoë places an insect")
    replay.get_by_role("slider").press("End")
    expect(replay).to_contain_text("Zoë wins")

"""The course as a learner takes it: `kit start`, then Shift+Enter from top to bottom, typing the answers.

KIT_TEST_WHOLE_COURSE=1 takes lessons 00 to 07 and ends with a whole match and a whole race on the functions
typed there. Without it, lesson 01 alone is taken.
"""

import os
import re
from pathlib import Path

import nbformat
from browser import servers
from browser.pages import PANEL, NotebookPage
from browser.person import LAPTOP
from browser.playing import play_match, play_race
from playwright.sync_api import expect

from kit import games
from kit.banana.display.table import SPOTS
from kit.flower.display.table import middle

WHOLE = bool(os.environ.get("KIT_TEST_WHOLE_COURSE"))
SOLUTIONS = sorted(
    (Path(__file__).parents[2] / "notebooks" / "solutions").glob("0[0-7]_*" if WHOLE else "01_*")
)
MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)
OUTPUTS = f"index => {PANEL}.content.widgets[index].model.outputs.toJSON()"


def take(lesson, solution):
    """Returns how many answers were typed, checks passed and boards played."""
    answers = {
        cell.id: cell.source for cell in nbformat.read(solution, 4).cells if MARKER.search(cell.source)
    }
    typed, passed, played = 0, 0, 0
    for index, cell in enumerate(nbformat.read(lesson.file, 4).cells):
        if cell.id in answers:
            lesson.type_into(index, MARKER.sub("", answers[cell.id]))
            typed += 1
        elif index == 0:
            lesson.select(0)
        lesson.page.wait_for_function(f"{PANEL}.content.activeCellIndex === {index}")
        lesson.shift_enter()
        if cell.cell_type != "code":
            continue
        outputs = lesson.page.evaluate(OUTPUTS, index)
        where = f"{solution.name}, cell {index}: {cell.source}"
        assert not [out for out in outputs if out["output_type"] == "error"], where
        texts = "".join(str(out.get("data", {}).get("text/plain", "")) for out in outputs)
        checked = re.fullmatch(r"kit\.check\((\w+)\)", cell.source.strip())
        if checked and any(f"def {checked[1]}(" in answer for answer in answers.values()):
            assert "passed" in texts, where
            passed += 1
        if "This board is asleep" in str(outputs):
            try_board(lesson.board(index), where)
            lesson.page.keyboard.press("Shift+Enter")  # from the board, on to the next cell
            played += 1
    # JupyterLab mistakes a save that overlaps its own autosave for somebody else's change to the file.
    lesson.page.wait_for_function(f"!{PANEL}.context.model.dirty")
    lesson.save()
    return typed, passed, played


def try_board(board, where):
    """Play where the page has come to rest, and see that the board did just that."""
    expect(board.text).not_to_be_empty()
    if "Tactic Flower" in (text := board.text.text_content()):
        mine = "a firebug" if "Firebugs to play" in text else "a butterfly"
        standing = re.search(rf"\((\d), (\d)\): {mine}", text)
        cell = (int(standing[1]), int(standing[2])) if standing else (0, 0)
        board.click(*middle(cell))
        expect(board.message if standing else board.text, where).to_contain_text(
            f"on {cell}" if standing else f"{cell}: {mine}"
        )
    else:
        board.click(*SPOTS["banana"])
        expect(board.text, where).to_contain_text("Tasks:")
        board.click(*SPOTS["banana"])
        expect(board.text, where).to_contain_text("is judged")
    expect(board.notice.filter(has_text=re.compile("Your |problem")), where).to_have_count(0)


def board_on_my_rules(lesson, game, call):
    last = len(lesson.sources()) - 1  # the empty cell that Shift+Enter has left
    lesson.type_into(last, f"from kit import {game}\n\n{game}.play({call}, using=kit.my_rules())")
    lesson.shift_enter()
    return lesson.board(last)


def test_a_learner_takes_the_lessons_and_plays_on_their_own_functions(chromium, tmp_path):
    with servers.Server(tmp_path, "start") as server, chromium.new_context(**LAPTOP) as context:
        context.set_default_timeout(servers.PATIENCE * 1000)
        page = context.new_page()
        for solution in SOLUTIONS:
            lesson = NotebookPage(page, server.folder / "my lessons" / solution.name)
            link = f"{server.url}/lab/workspaces/{solution.stem}/tree/{solution.name}?token={server.token}"
            page.goto(server.front_door() if solution.name.startswith("00") else link)
            lesson.wait_until_ready()
            assert page.evaluate(f"{PANEL}.context.path") == solution.name
            counts = take(lesson, solution)
            print(solution.name, "typed, passed, played:", counts)
            assert all(counts)

        board = board_on_my_rules(lesson, "flower", "seed=1")
        credited = board.root.get_by_text("Running on your").text_content()
        play_match(board, lambda cell: board.click(*middle(cell)), lambda: board.push("Next round"))
        expect(board.notice).to_have_count(0)
        if WHOLE:
            table = board_on_my_rules(lesson, "banana", "people=2, bots=[], seed=1")
            credited += table.root.get_by_text("Running on your").text_content()
            table.push("Start")
            play_race(
                table,
                lambda target: table.click(*SPOTS[target]),
                lambda: table.push(re.compile("Next round|Results")),
                winner="Player 1 wins",
            )
            expect(table.notice).to_have_count(0)
        assert set(games.rule_names() if WHOLE else ["neighbors"]) <= set(re.findall(r"\w+", credited))

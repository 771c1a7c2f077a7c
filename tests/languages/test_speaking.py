"""The kit is run in each language, and in one that brackets all marked text. No English may show."""

import base64
import csv
import html
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from classroom.builders import IN_BOUNDS, SWAPPED, notebook, write

from kit import language

TESTS = Path(__file__).parent.parent
OTHERS = language.known()[1:]
# Common in English sentences, and neither Python, Polish nor Czech.
ENGLISH = re.compile(
    r"(?<![\w./-])(the|your|you|this|that|has|are|was|were|of|should|it|yet|each)(?![\w(-])", re.I
)


def run(folder, *arguments, code=""):
    environment = os.environ | {language.VARIABLE: code, "PYTHONPATH": str(TESTS), "PYTHONUTF8": "1"}
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False
    )
    return done.returncode, done.stdout + done.stderr


def english_in(text):
    """The English that a reader would see or hear, apart from code and Python's own errors."""
    pictures = [base64.b64decode(data).decode() for data in re.findall(r"svg\+xml;base64,([\w+/=]+)", text)]
    text = re.sub(r"(?s)<(script|style|pre|code)\b.*?</\1>", " ", " ".join([text, *pictures]))
    spoken = re.findall(r'\b(?:alt|title|aria-label)="([^"]*)"', text)
    text = html.unescape(" ".join([re.sub(r"""<(?:"[^"]*"|[^<>"])*>""", " ", text), *spoken]))
    while (bare := re.sub(r"⟦[^⟦⟧]*⟧", " ", text)) != text:
        text = bare
    return sorted({text[max(0, found.start() - 30) : found.end() + 30] for found in ENGLISH.finditer(text)})


def test_english_is_noticed():
    assert english_in("<p>⟦It is your ⟦turn⟧ now.⟧</p><pre># the code</pre>") == []
    assert english_in("<p>⟦Sorry.⟧ It is late.</p>") and english_in('<img alt="The board">')


@pytest.mark.parametrize("code", ["pseudo", *(pytest.param(code, marks=pytest.mark.slow) for code in OTHERS)])
def test_a_learner_and_a_teacher_meet_no_english(code, tmp_path):
    mine = write(
        tmp_path / "class" / "Ola", {"01_board.ipynb": notebook(SWAPPED, "def neighbors(cell)\n pass")}
    )
    write(tmp_path / "class" / "Jan", {"01_board.ipynb": notebook(IN_BOUNDS), "02_movement.ipynb": b"%PDF"})
    said = [run(tmp_path, "-m", "kit", "grade", "class", "--out", "marks", code=code)]
    said.append(run(mine, TESTS / "languages" / "tour.py", code=code))
    assert [status for status, _ in said] == [0, 0], said[0][1] + said[1][1][-2000:]
    pages = [page.read_text(encoding="utf-8") for page in (tmp_path / "marks").rglob("*.html")]
    assert len(pages) >= 3
    assert not any("rows and columns swapped" in page for page in pages)  # a mistake's id is no label
    assert [line for text in [*pages, *(text for _, text in said)] for line in english_in(text)] == []


@pytest.mark.parametrize("code", OTHERS)
def test_a_folder_remembers_its_language_and_keeps_its_other_settings(code, tmp_path):
    write(tmp_path / "mine", {"kit.toml": b"# Ours\nsolutions = false\n"})
    assert run(tmp_path, "-m", "kit", "start", "mine", "--copy-only", "--language", code)[0] == 0
    assert (tmp_path / "mine" / "kit.toml").read_text() == f'language = "{code}"\n# Ours\nsolutions = false\n'
    lesson = tmp_path / "mine" / "03_jump_chains.ipynb"
    first = lesson.read_text(encoding="utf-8")
    lesson.unlink()
    _, said = run(tmp_path, "-m", "kit", "start", "mine", "--copy-only")
    assert lesson.read_text(encoding="utf-8") == first
    _, hint = run(tmp_path / "mine", "-c", "import kit; print(kit.hint('flip'))")
    assert "flip" in hint and english_in(said + hint) == []
    for path in (tmp_path / "mine").glob("*.ipynb"):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        assert (
            english_in(
                "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
            )
            == []
        )


def test_without_a_language_all_stays_english(tmp_path):
    _, said = run(tmp_path, "-m", "kit", "start", "mine", "--copy-only")
    assert english_in(said) and not (tmp_path / "mine" / "kit.toml").exists()


@pytest.mark.parametrize(
    "command", ["start x", "site x", "grade . --out x", "tournament . --out x", "build --nbgrader x"]
)
def test_an_unknown_language_gets_the_list_and_nothing_is_written(command, tmp_path):
    status, said = run(tmp_path, "-m", "kit", *command.split(), "--language", "klingon")
    assert status and "en, cs, pl" in said and "Traceback" not in said and not any(tmp_path.iterdir())


@pytest.mark.slow
def test_a_class_may_mix_languages(tmp_path):
    for code in ["en", *OTHERS]:
        run(tmp_path, "-m", "kit", "start", f"class/Pupil {code}", "--copy-only", "--language", code)
        path = tmp_path / "class" / f"Pupil {code}" / "01_board.ipynb"
        lesson = json.loads(path.read_text(encoding="utf-8"))
        lesson["cells"] += json.loads(notebook(SWAPPED))["cells"]
        path.write_text(json.dumps(lesson), encoding="utf-8")
    run(tmp_path, "-m", "kit", "grade", "class", "--out", "marks", "--lesson", "1", "--language", "cs")
    with (tmp_path / "marks" / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    alike = {(row["exercise"], row["status"], row["mistake"], row["message"]) for row in rows}
    assert len(rows) == len(alike) * len(language.known())
    assert {status for _, status, *_ in alike} == {"failed", "unsolved"} and english_in(str(alike)) == []


@pytest.mark.parametrize("code", OTHERS)
@pytest.mark.slow
def test_nbval_runs_every_solved_lesson_and_its_checks_pass(code, tmp_path):
    assert run(tmp_path, "-m", "kit", "build", "--nbgrader", ".", "--language", code)[0] == 0
    assert len(list(tmp_path.glob("source/*/kit.toml"))) == 14
    options = [
        "--nbval-lax",
        "--nbval-current-env",
        "--nbval-cell-timeout=300",
        "--nbval-kernel-startup-timeout=180",
    ]
    status, said = run(tmp_path, "-m", "pytest", "-q", *options, "source")
    assert status == 0, said[-3000:]

"""Reads what a lesson is made of from the headings and cell tags of its solved notebook."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from kit import prose
from kit.authoring import lesson_files
from kit.authoring.lesson_files import BEGIN, END, Cell
from kit.tutor import catalog, lessons
from kit.tutor.lessons import Lesson, Part, number_of

TITLE = re.compile(r"# \w+ · .+")
PART_HEADING = re.compile(r"## Part \d+ · .+")
STRETCH_HEADING = re.compile(r"^## Stretch", re.MULTILINE)
BUILDS_ON = re.compile(r"^This part builds on .+", re.MULTILINE)  # not text
PREDICT = "**Predict.**"  # not text
ANSWER = "<details>"  # not text
PREDICTION = re.compile(
    rf"(?s)({re.escape(PREDICT)}.*?){ANSWER}.*?</summary>\s*(.*?)\s*</details>"
)  # not text

# The rates behind a part's minutes are assumptions. docs/teaching.md lists them.
WORDS_A_MINUTE = 120
EXAMPLE_LINES_A_MINUTE = 6
MINUTES = {"settling": 5, "prediction": 1, "change": 1.5, "board": 3, "stepping": 2, "task": 3, "line": 0.75}


def outline(solution: Path, say: prose.Say = str) -> Lesson:
    """The lesson in the notebook. `say` translates its titles and notes."""
    introduction, *sections = _split_at_parts(lesson_files.read(solution)["cells"])
    heading = TITLE.match(introduction[0]["source"]) if introduction else None
    parts, earlier = [], list(introduction)
    for number, cells in enumerate(sections, 1):
        lesson_cells = [cell for cell in cells if not is_for_teachers(cell)]
        required, stretch = _split_at_stretch(lesson_cells)
        skills, notes = _teachers_notes(cells, say)
        timed = introduction + required if number == 1 else required
        part = Part(
            id=f"{number_of(solution.stem)}.{number}",
            title=_title_in(say(cells[0]["source"].partition("\n")[0])),
            cells=[cell["id"] for cell in lesson_cells],
            setup=next((cell["id"] for cell in cells if "setup" in _tags(cell)), None),
            builds_on=_builds_on(cells[0], earlier),
            exercises=[name for name in _tasks(required) if _earns_a_mark(name)],
            steps=[name for name in _tasks(required) if not _earns_a_mark(name)],
            stretch=_tasks(stretch),
            skills=skills,
            notes=notes,
            minutes=minutes(timed),
            headings=_headings(timed),
            prediction=_first_prediction(required),
            examples=_named_in_hints(required),
        )
        parts.append(part)
        earlier += cells
    return Lesson(solution.stem, _title_in(say(heading[0])) if heading else solution.stem, parts)


def choose(solutions: Iterable[Path], given: Collection[str]) -> dict[Path, Collection[str]]:
    """The notebooks that options such as ["3.1", "4"] name, each with the ids of its chosen parts, if any."""
    paths = {path.stem: path for path in solutions}
    choice = lessons.choose(given, paths, lambda name: outline(paths[name]).parts)
    return {paths[name]: parts for name, parts in choice.items()}


def is_for_teachers(cell: Cell) -> bool:
    return "teacher" in _tags(cell)


def task_in(cell: Cell) -> str | None:
    """The name of the function that a learner is to write in this cell, if there is one."""
    before, marker, _answer = cell["source"].partition(BEGIN)
    names = re.findall(r"^def (\w+)", before, re.MULTILINE)
    return names[-1] if marker and names and cell["cell_type"] == "code" else None


def answer_in(cell: Cell) -> str:
    """The lines between the cell's markers. Where a marker is missing, that is the whole cell."""
    found = re.search(rf"{BEGIN}\n(.*?)\s*{END}", cell["source"], re.DOTALL)
    return str(found[1] if found else cell["source"])


def _tags(cell: Cell) -> list[str]:
    return list(cell["metadata"].get("tags", ()))


def _title_in(heading: str) -> str:
    return heading.partition(" · ")[2]


def _earns_a_mark(name: str) -> bool:
    exercise = catalog.everything().get(name)
    return exercise is not None and (exercise.own_marks or not exercise.extra)


def _tasks(cells: list[Cell]) -> list[str]:
    return [name for cell in cells if (name := task_in(cell))]


def _split_at_parts(cells: list[Cell]) -> list[list[Cell]]:
    """The cells before the first part, and then those of each part."""
    sections: list[list[Cell]] = [[]]
    for cell in cells:
        if cell["cell_type"] == "markdown" and PART_HEADING.match(cell["source"]):
            sections.append([])
        sections[-1].append(cell)
    return sections


def _split_at_stretch(cells: list[Cell]) -> tuple[list[Cell], list[Cell]]:
    for at, cell in enumerate(cells):
        if cell["cell_type"] == "markdown" and STRETCH_HEADING.search(cell["source"]):
            return cells[:at], cells[at:]
    return cells, []


def _builds_on(opening: Cell, earlier: list[Cell]) -> list[str]:
    """The ids of the earlier cells that define the names in "This part builds on ..."."""
    names = re.findall(r"`(\w+)`", "".join(BUILDS_ON.findall(opening["source"])))
    return [
        cell["id"]
        for cell in earlier
        if any(re.search(rf"^(def {name}\(|{name} = )", cell["source"], re.MULTILINE) for name in names)
    ]


def _teachers_notes(cells: list[Cell], say: prose.Say) -> tuple[list[str], str]:
    """The teacher's cell has an opening line, then a list of skills, and then the notes."""
    text = "\n\n".join(prose.in_markdown(cell["source"], say) for cell in cells if is_for_teachers(cell))
    skills = re.search(r"(?:^- .+\n?)+", text, re.MULTILINE)
    if skills is None:
        return [], text
    return [line.removeprefix("- ") for line in skills[0].splitlines()], text[skills.end() :].strip()


def _first_prediction(cells: list[Cell]) -> str:
    text = "\n\n".join(
        f"```python\n{cell['source']}\n```" if cell["cell_type"] == "code" else cell["source"]
        for cell in cells
    )
    found = PREDICTION.search(text)
    return found[1] + found[2] if found else ""


def _named_in_hints(cells: list[Cell]) -> str:
    tasks = [task for name in _tasks(cells) if (task := catalog.everything().get(name))]
    words = {word for task in tasks for hint in task.hints[:1] for word in re.findall(r"\w+", hint)}
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code" and not task_in(cell))
    functions = re.finditer(r"^def (\w+).*(\n+ .*)+", code, re.MULTILINE)
    return "\n\n".join(function[0] for function in functions if function[1] in words)


def _headings(cells: list[Cell]) -> dict[str, int]:
    texts = [(at, cell["source"]) for at, cell in enumerate(cells) if cell["cell_type"] == "markdown"]
    return {one: minutes(cells[:at]) for at, text in texts for one in re.findall(r"(?m)^### .+", text)}


def minutes(cells: list[Cell]) -> int:
    return round(MINUTES["settling"] + sum(map(_minutes_for, cells)))


def _minutes_for(cell: Cell) -> float:
    source: str = cell["source"]
    if cell["cell_type"] != "code":
        return _minutes_for_text(source)
    if BEGIN in source:
        return MINUTES["task"] + MINUTES["line"] * _count_lines(answer_in(cell))
    if ".play(" in source:
        return MINUTES["board"]
    if "setup" in _tags(cell):
        return 0
    reading = _count_lines(source) / EXAMPLE_LINES_A_MINUTE
    if re.search(r"step_through|watch_search|replay", source):
        return reading + MINUTES["stepping"]
    return reading


def _minutes_for_text(text: str) -> float:
    without_markup = re.sub(r"<\S+>", "", text)
    reading = len(re.findall(r"\w+", without_markup)) / WORDS_A_MINUTE
    predictions, changes = text.count(PREDICT), text.count("**Change it.**")  # not text
    return reading + predictions * MINUTES["prediction"] + changes * MINUTES["change"]


def _count_lines(source: str) -> int:
    return len([line for line in source.splitlines() if line.strip()])

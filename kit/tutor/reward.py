"""What a passed check shows: the function at work, and its place in the game that is becoming one's own."""

from collections.abc import Sized
from typing import Any

from kit import games
from kit.templating import render
from kit.tutor.attempt import attempt
from kit.tutor.exercise import Arguments, Exercise, Function
from kit.tutor.lessons import answers_among
from kit.tutor.saved_work import answers, files, kernel


def html(exercise: Exercise, function: Function) -> str:
    is_a_rule = exercise.name in games.rule_names()
    yours = {exercise.name, *_rules_written()} if is_a_rule and not files.out_of_sight() else set()
    values = {"name": exercise.name, "yours": yours, "games": games.GAMES, "total": len(games.rule_names())}
    return render("tutor/templates/reward.html", picture=_picture(exercise, function), **values)


def _picture(exercise: Exercise, function: Function) -> Any:
    """The case that has the most to show. Where several answers are right, it is the learner's own."""
    if not exercise.picture:
        return None
    case = exercise.showcase or max(reversed(exercise.examples), key=_richness)[0]
    expected = exercise.answer(exercise.solution, case)
    actual = attempt(exercise, function, case, expected).actual if exercise.accept else ...
    try:
        return exercise.picture(case, expected, actual)
    except Exception:  # A teacher's picture may not have foreseen this case. The verdict stands.
        return None


def _richness(example: tuple[Arguments, Any]) -> int:
    answer = example[1]
    return len(answer) if isinstance(answer, Sized) else int(bool(answer))


def _rules_written() -> set[str]:
    """The rules that are written in this notebook or in a saved one beside it. None of them is run."""
    written = set(kernel.answers_in(kernel.running_notebook()))
    for path in files.notebooks_in(files.lessons_folder()):
        try:
            cells = [cell for cell in files.read_cells(path) if "def " in cell]
        except files.UnreadableNotebook:
            continue
        defined = answers.written_in(cells)
        written |= {name for name in answers_among(defined, path.name) if defined[name]}
    return written & set(games.rule_names())

"""Every analyzer, in the order in which they are asked. The first that finds something has the word.

Each takes the `Evidence` and gives a `Finding` or None. A wrong diagnosis is worse than none.
"""

import os

from kit.tutor.diagnosis import (
    answers,
    definition,
    earlier_exercises,
    known_mistakes,
    loops,
    outcomes,
    parameters,
    returns,
    side_effects,
    unfinished,
)
from kit.tutor.diagnosis.errors import names, phrases, values
from kit.tutor.diagnosis.evidence import Analyzer, Evidence, Finding
from kit.tutor.diagnosis.slips import experiments

DEBUG = "KIT_DEBUG"  # If this variable is set, an analyzer's own error is raised.

ANALYZERS: list[Analyzer] = [
    # Is this the function that the learner means? Nothing has been called yet.
    definition.edit_does_not_compile,
    definition.edit_not_run,
    definition.cell_stopped_early,
    definition.name_reused,
    definition.misspelled_name,
    unfinished.defined_inside_another,
    unfinished.code_outside,
    unfinished.split_over_cells,
    unfinished.code_in_docstring,
    unfinished.not_written,
    unfinished.gap_left,
    unfinished.check_inside,
    parameters.wrong_number,
    # The cases are run. Past these three, there is a failing one.
    outcomes.passed,
    outcomes.too_slow,
    outcomes.uses_the_kit,
    # The trouble may lie outside the lines that failed.
    side_effects.keeps_state,
    names.cell_not_run,
    earlier_exercises.wrong_helper,
    earlier_exercises.helper_gives_another_type,
    outcomes.leftover_raise,
    parameters.wrong_order,
    # It raised an error, or was stopped.
    names.unknown_name,
    names.hidden_builtin,
    names.near_name,
    experiments.slip_behind_a_fault,
    outcomes.stopped,
    names.no_value_yet,
    names.unknown_attribute,
    values.none_used,
    earlier_exercises.wrong_arguments,
    values.missing_item,
    values.not_a_collection,
    values.wrong_brackets,
    values.wrong_operands,
    phrases.known_error,
    outcomes.other_error,
    # It came to an end, but something is amiss in any exercise.
    side_effects.changes_argument,
    returns.method_gives_none,
    returns.never_returns,
    returns.return_in_loop,
    experiments.python_trap,
    parameters.overwritten,
    parameters.all_unused,
    answers.function_as_test,
    returns.empty_case,
    returns.no_answer,
    experiments.parts_in_the_answer,
    returns.wrong_type,
    # Its answer is wrong.
    known_mistakes.same_answers,
    known_mistakes.same_sign,
    experiments.small_slip,
    known_mistakes.one_of_several,
    parameters.unused,
    answers.test_never_changes,
    answers.wrong_order,
    loops.item_as_position,
    loops.removes_while_looping,
    answers.always_one_off,
    answers.always_the_same,
]


def diagnose(evidence: Evidence) -> Finding:
    for analyzer in ANALYZERS:
        try:
            if finding := analyzer(evidence):
                return finding
        except Exception:  # Code that one analyzer didn't foresee must not cost the learner the verdict.
            if analyzer is outcomes.passed or os.environ.get(DEBUG):
                raise
    return outcomes.wrong_answer(evidence)

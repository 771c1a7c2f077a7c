"""Every analyzer, in the order in which they are asked. The first that finds something has the word.

Each takes the `Evidence` and yields its findings, the likeliest first. Only the first is asked for.
A wrong diagnosis is worse than none.
"""

import os

from kit.tutor.diagnosis import (
    definition,
    earlier_exercises,
    known_mistakes,
    outcomes,
    parameters,
    patterns,
    returns,
)
from kit.tutor.diagnosis.errors import names, phrases, values
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.diagnosis.slips import small, traps

DEBUG = "KIT_DEBUG"  # If this variable is set, an analyzer's own error is raised.

ANALYZERS = [
    # Is this the function that the learner means? Nothing has been called yet.
    definition.edit_not_in_use,
    definition.name_reused,
    definition.misspelled_name,
    definition.defined_inside_another,
    definition.code_outside,
    definition.split_over_cells,
    definition.code_in_docstring,
    definition.not_written,
    definition.gap_left,
    definition.check_inside,
    parameters.wrong_number,
    # The cases are run. Past these three, there is a failing one.
    outcomes.passed,
    outcomes.too_slow,
    outcomes.uses_the_kit,
    # The trouble may lie outside the lines that failed.
    outcomes.keeps_state,
    names.cell_not_run,
    earlier_exercises.wrong_helper,
    earlier_exercises.helper_gives_another_type,
    outcomes.leftover_raise,
    parameters.wrong_order,
    outcomes.command_misused,
    # The function raised an error, or was stopped.
    names.unknown_name,
    names.hidden_function,
    names.near_name,
    small.slip_behind_a_fault,
    outcomes.stopped,
    names.variable_hides_a_function,
    names.no_value_yet,
    names.unknown_attribute,
    values.none_used,
    earlier_exercises.wrong_arguments,
    values.missing_item,
    values.not_a_collection,
    values.wrong_brackets,
    values.method_never_called,
    values.mixed_types,
    phrases.any_error,
    # The function came to an end, but something is amiss in any exercise.
    parameters.changes_argument,
    returns.method_gives_none,
    returns.wrapper_drops_the_answer,
    returns.never_returns,
    returns.return_in_loop,
    traps.python_trap,
    parameters.overwritten,
    parameters.all_unused,
    patterns.function_as_test,
    returns.empty_case,
    returns.no_answer,
    small.parts_in_the_answer,
    returns.wrong_type,
    # The answer is wrong.
    known_mistakes.same_answers,
    known_mistakes.same_sign,
    small.small_slip,
    known_mistakes.one_of_several,
    parameters.unused,
    patterns.test_never_changes,
    patterns.wrong_order,
    patterns.item_as_position,
    patterns.removes_while_looping,
    patterns.always_one_off,
    patterns.always_the_same,
]


def diagnose(evidence: Evidence) -> Finding:
    for analyzer in ANALYZERS:
        try:
            if finding := next(analyzer(evidence), None):
                return finding
        except Exception:  # Code that one analyzer didn't foresee must not cost the learner the verdict.
            if analyzer is outcomes.passed or os.environ.get(DEBUG):
                raise
    return outcomes.wrong_answer(evidence)

"""Every analyzer, in the order in which they are asked. The first whose finding holds has the word.

Each takes the `Evidence` and yields its findings, the likeliest first. `claims.py` tests them.
A wrong diagnosis is worse than none.
"""

import os
from collections.abc import Callable

from kit.tutor.diagnosis import (
    definition,
    earlier_exercises,
    known_mistakes,
    outcomes,
    parameters,
    patterns,
    returns,
    surroundings,
    the_run,
)
from kit.tutor.diagnosis.claims import Claims
from kit.tutor.diagnosis.errors import names, phrases, values
from kit.tutor.diagnosis.evidence import Evidence, Finding, Findings

DEBUG = "KIT_DEBUG"  # If this variable is set, an analyzer's own error is raised.

Analyzer = Callable[[Evidence], Findings]

# What these find is seen outright, or they have made their own experiments.
VERDICT: list[Analyzer] = [
    # Is this the function that the learner means? Nothing has been called yet.
    definition.edit_not_in_use,
    surroundings.file_changed,
    surroundings.only_timed,
    definition.name_reused,
    definition.misspelled_name,
    definition.defined_inside_another,
    definition.commands_outside,
    definition.code_outside,
    definition.split_over_cells,
    definition.code_in_docstring,
    definition.code_in_comment,
    definition.not_written,
    definition.gap_left,
    definition.check_inside,
    parameters.wrong_number,
    # The cases are run. Past these three, there is a failing one.
    outcomes.passed,
    outcomes.too_slow,
    outcomes.uses_the_kit,
]
# The trouble may lie outside the lines that failed. These are as certain.
SURROUNDINGS: list[Analyzer] = [
    surroundings.hidden_by_an_import,
    surroundings.stray_comma,
    surroundings.not_english,
    outcomes.keeps_state,
    names.cell_not_run,
    earlier_exercises.wrong_helper,
    earlier_exercises.helper_gives_another_type,
    outcomes.leftover_raise,
    parameters.wrong_order,
    outcomes.command_misused,
]
# Each of these names a cause in the code, which stands unless the function is mended on another line.
CAUSES: list[Analyzer] = [
    names.unknown_name,
    names.hidden_function,
    names.near_name,
    names.type_for_variable,
    names.variable_hides_a_function,
    names.no_start_value,
    names.unknown_attribute,
    values.none_from_a_call,
    values.not_a_collection,
    values.wrong_brackets,
    values.method_never_called,
    values.mixed_types,
    parameters.left_over,
]
# These tell how a run broke off. The cause may lie anywhere before.
FAULTS: list[Analyzer] = [
    outcomes.stopped,
    earlier_exercises.wrong_arguments,
    names.no_value_yet,
    values.none_used,
    values.missing_item,
    values.nothing_to_pick,
    values.no_such_method,
    returns.adds_to_the_dict,
    phrases.any_error,
]
# The function came to an end, but something is amiss in any exercise.
HABITS: list[Analyzer] = [
    parameters.changes_argument,
    returns.method_gives_none,
    returns.wrapper_drops_the_answer,
    returns.never_returns,
    returns.return_in_loop,
    parameters.overwritten,
    patterns.function_as_test,
]
NO_ANSWERS: list[Analyzer] = [returns.empty_case, returns.no_answer, returns.wrong_type]
# The answer is wrong.
RULES: list[Analyzer] = [known_mistakes.same_answers, known_mistakes.same_sign]
PATTERNS: list[Analyzer] = [
    parameters.unused,
    patterns.test_never_changes,
    patterns.wrong_order,
    patterns.item_as_position,
    patterns.removes_while_looping,
    patterns.always_one_off,
    patterns.always_the_same,
    the_run.wrong_answer,
]
# Each list, with the test that its findings must stand.
TESTED: list[tuple[list[Analyzer], Callable[[Claims, Findings], Finding | None]]] = [
    (VERDICT, Claims.as_seen),
    (SURROUNDINGS, Claims.as_seen),
    (CAUSES, Claims.about_the_code),
    (FAULTS, Claims.about_a_symptom),
    (HABITS, Claims.about_the_code),
    (NO_ANSWERS, Claims.about_a_symptom),
    (RULES, Claims.about_the_answers),
    ([known_mistakes.one_of_several], Claims.about_several),
    (PATTERNS, Claims.about_a_symptom),
]
# These need only the moment of an error, and no exercise, so they explain the error of any cell too.
ABOUT_ERRORS = [
    surroundings.stray_comma,
    *(analyzer for analyzer in (*CAUSES, *FAULTS) if ".errors." in analyzer.__module__),
]


def diagnose(evidence: Evidence) -> Finding:
    claims = Claims(evidence)
    for analyzers, test in TESTED[:1] if evidence.detail == "verdict" else TESTED:
        for analyzer in analyzers:
            try:
                if finding := test(claims, analyzer(evidence)):
                    return finding
            except Exception:  # Code that one analyzer didn't foresee must not cost the learner the verdict.
                if analyzer is outcomes.passed or os.environ.get(DEBUG):
                    raise
    return evidence.found(None, the_run.NOT_RIGHT)

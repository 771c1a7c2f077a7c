"""Slips that beginners make in any exercise, each with the edit that would undo it."""

from dataclasses import dataclass

from kit.language import _
from kit.tutor.diagnosis.slips import edits, moves


@dataclass(frozen=True)
class Slip:
    id: str
    explanation: str
    mend: edits.Mend


LEFT_THE_LOOP = Slip(
    "indentation",
    _(
        "Line {line} comes after the loop, so it runs only once, when the loop is over. Look at its "
        "indentation: it belongs inside the loop."
    ),
    moves.into_the_loop,
)
TOO_DEEP = Slip(
    "indentation",
    _(
        "Line {line} is indented so far that it belongs to the loop or the if above it. Should it run"
        " only there? Look at its indentation."
    ),
    moves.out_of_the_block,
)

# These explain a wrong answer better than a description of what the function does, so they are tried first.
TRAPS = [
    Slip(
        "changed-while-looping",
        _(
            "The loop on line {line} goes through a list and removes things from that same list. Each "
            "removal makes the loop skip the next item. Collect what you want to keep in a new list or set "
            "instead."
        ),
        edits.loop_over_a_copy,
    ),
    Slip(
        "shared-rows",
        _(
            "On line {line}, * repeats one and the same row, so changing one row changes them all. "
            "Each row needs to be a list of its own."
        ),
        edits.separate_rows,
    ),
    Slip(
        "one-object-two-names",
        _(
            "Line {line} gives two names to one and the same object: whatever goes into one is in the other "
            "too. Make each on a line of its own."
        ),
        edits.separate_objects,
    ),
    Slip(
        "break-for-continue",
        _(
            "The break on line {line} leaves the whole loop, so the remaining items are never looked at. "
            "You only wanted to skip this one."
        ),
        edits.carry_on,
    ),
    Slip(
        "return-in-loop",
        _(
            "The return on line {line} ends the whole function, so the loop never looks at the remaining "
            "items. You only wanted to skip this one."
        ),
        edits.go_on_looking,
    ),
    Slip(
        "tuples-added",
        _(
            "On line {line}, + and * don't do sums with tuples. They join them: (1, 2) + (0, 1) is (1, 2, "
            "0, 1). Work out the row and the column each on its own."
        ),
        edits.add_the_numbers,
    ),
    Slip(
        "elif-for-if",
        _(
            "In the if and elif chain that starts on line {line}, only the first test that is true gets its "
            "turn. Here several can be true at once."
        ),
        edits.ask_each_question,
    ),
    Slip(
        "half-a-comparison",
        _(
            'On line {line}, Python does not read "and" and "or" as English does. '
            "Each side needs a whole comparison of its own."
        ),
        edits.compare_each,
    ),
    Slip(
        "is-for-equals",
        _(
            'On line {line}, "is" asks whether two things are the very same object. '
            "You want to know if they are equal."
        ),
        edits.compare_values,
    ),
    Slip(
        "empty-of-another-type",
        _(
            "The test on line {line} is true for only one type of empty collection: [] and () are not "
            "equal, for one. To ask whether any collection is empty, compare its len() with 0."
        ),
        edits.ask_if_empty,
    ),
    Slip(
        "list-for-tuple",
        _(
            "Line {line} compares a list with tuples. [0, 1] and (0, 1) are never equal: "
            "a tuple has round brackets."
        ),
        edits.compare_tuples,
    ),
    Slip(
        "result-thrown-away",
        _("Line {line} works out a value and then drops it: nothing stores it or returns it."),
        edits.keep_the_result,
    ),
    Slip(
        "equals-plus",
        _("Line {line} has =+, which replaces the old value. To add to it, the + comes first."),
        edits.plus_before_equals,
    ),
    Slip(
        "power-before-division",
        _("On line {line}, Python does ** before /. A power that is a fraction needs parentheses."),
        edits.bracket_the_power,
    ),
    Slip(
        "added-twice",
        _(
            "On line {line}, += already keeps what was there. Naming it again on the right adds all of it"
            " a second time."
        ),
        edits.add_only_the_new,
    ),
    Slip(
        "never-called",
        _("Line {line} names a method but doesn't call it. Calling it takes ()."),
        edits.call_it,
    ),
    Slip(
        "keys-only",
        _("A loop over a dict gives only its keys. For each key with its value, line {line} needs .items()."),
        edits.with_the_values,
    ),
    Slip(
        "keeps-state",
        _(
            "Your function fills a list or set that is made only once, outside it or as a parameter's "
            "default value, so it still holds things from earlier calls. Make it inside the function."
        ),
        moves.made_on_each_call,
    ),
    LEFT_THE_LOOP,
]
ADDS_THE_PARTS = Slip(
    "adds-the-parts",
    _(
        "Line {line} adds the parts of a value one by one, and not the value as a whole. To add one "
        "item, use .append() on a list, or .add() on a set."
    ),
    edits.append_one,
)
SLIPS = [
    ADDS_THE_PARTS,
    Slip(
        "overwritten",
        _("Line {line} replaces what was collected so far, where it should add to it."),
        edits.add_up,
    ),
    Slip(
        "restarts-in-loop",
        _(
            "The loop on line {line} sets a variable back to its start on every lap, and so loses the "
            "earlier laps."
        ),
        edits.start_once,
    ),
    Slip(
        "never-restarts",
        _("A variable keeps its value from one lap of a loop to the next, but each lap should start afresh."),
        edits.start_each_time,
    ),
    TOO_DEEP,
    Slip(
        "and-or",
        _('Look at the "and" or "or" on line {line}. Must both sides be true there, or is one enough?'),
        edits.other_connective,
    ),
    Slip(
        "any-all",
        _("Look at the any() or all() on line {line}. Must it hold for every item, or is one enough?"),
        edits.other_quantifier,
    ),
    Slip(
        "missing-brackets",
        _(
            'On line {line}, Python does "and" before "or", just as it multiplies before it adds. '
            "Brackets can change that."
        ),
        edits.bracket_the_or,
    ),
    Slip(
        "too-few-laps",
        _(
            "The loop on line {line} goes round a fixed number of times, and this case needs more. "
            "How could it tell when it has finished?"
        ),
        edits.more_laps,
    ),
    Slip(
        "off-by-one",
        _(
            "A limit on line {line} is off by one. "
            "Which is the first value that should count, and which the last?"
        ),
        edits.move_a_limit,
    ),
    Slip(
        "wrong-sign",
        _("Look at each + and - on line {line}. Does it go the way that you mean?"),
        edits.other_sign,
    ),
    Slip(
        "wrong-index",
        _("Look at each [0] and [1] on line {line}. Does it pick the item that you mean?"),
        edits.other_index,
    ),
    Slip(
        "min-max",
        _("Look at the min() or max() on line {line}. Do you want the smaller value there, or the larger?"),
        edits.other_extreme,
    ),
    Slip(
        "wrong-way-round",
        _("The comparison on line {line} is the wrong way round. Say aloud when it should be true."),
        edits.turn_round,
    ),
    Slip(
        "off-by-one",
        _("A number on line {line} is off by one. Try the line by hand on this case."),
        edits.other_number,
    ),
]
WRONG_VARIABLE = _(
    "On line {line}, is {name} the variable that you mean? Think what it holds at that moment."
)

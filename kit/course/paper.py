"""What the printed pages need besides the lessons: rules in brief, slips in code, and the curricula."""

from collections.abc import Collection
from typing import NamedTuple

from kit.language import _

# --- The rules in brief ---

RULES = {
    "board": _("The board has 4 rows, 0 to 3, and 5 columns, 0 to 4. A tile is (row, col)."),
    "commands": _(
        "right(), left(), up() and down() move the butterfly one tile, and right(2) moves it two. "
        "pick(color, thing) picks a card."
    ),
    "step": _("A step goes to a free tile next to the insect: up, down, left or right."),
    "walk": _("A walk is one or more steps. It may turn, and stop after any step, but not where it began."),
    "jump": _(
        "A jump goes over one neighboring insect of either side, to the free tile straight behind it. "
        "It never goes diagonally."
    ),
    "chain": _("A chain is one or more jumps. It may turn, and stop after any jump, but not where it began."),
    "direction": _("A direction is (down, right), so (-1, 0) is up."),
    "points": _(
        "A full column of your insects scores 1 point, a full row 2, and four on the same kind of flower 3. "
        "Only the best pattern counts."
    ),
    "turn": _(
        "Players 0 and 1 take turns, with one action each. "
        "A withdrawal ends the turn at once, and gives the opponent two actions."
    ),
    "state": _("A state is (player, actions_left). actions_left still counts the action just taken."),
    "match": _("After three rounds, more points win the match. A tie goes to a fourth round."),
    "results": _("Each round's result is (winner, points)."),
    "flip": _(
        "A card's back shows the thing whose true color is on the front, in the true color of the "
        "front's thing. Bananas are yellow and strawberries red, so a yellow strawberry has a red banana "
        "on its back."
    ),
    "card": _('In Python, that back is written Card("red", "banana").'),
    "matches": _(
        "A card matches if its color or its thing is on the back of a task. "
        "So for a yellow strawberry, all red cards and all bananas match."
    ),
    "penalty": _(
        "Add the cards that you gained. Then each mistake costs one card for every token that you hold. "
        "Nobody goes below 0."
    ),
    "tokens": _("Everybody with the most cards gets a token, up to 5 tokens. Nobody leads with no cards."),
    "visible": _("The answer is a dict from tile to flower."),
    "ends": _("The frame marks start, and the flag marks end."),
    "any_order": _("A list of flowers may be in any order."),
    "wanted": _("wanted returns two sets: the colors, and then the things."),
    "players": _("Players are numbered from 0."),
    "snapshots": _("A snapshot is a dict from tile to flower."),
    "tree": _(
        "In a GameTree, a number is a leaf's score for me, and a list is a choice among children. "
        "I choose first, and then we take turns. A tuple is a second choice by the same player."
    ),
    "games": _("A game is (cards at half-time, cards at the end). A leader has the most cards alone."),
    "margin": _("For n outcomes, the margin is 2 * (share * (1 - share) / n) ** 0.5."),
    "winners": _("None stands for a draw."),
}

ANSWERED_BY_THE_RULES = [(("yellow", "strawberry"),), (("red", "banana"),)]  # Cases that are not to be asked.

# The rules that a sheet must give, so that it can be answered with nothing else at hand.
_NEEDED_BY = {
    "board": "in_bounds neighbors four_around keep_on_board visible_flowers place_targets step_targets "
    "move_insect tile_behind can_jump single_jumps two_jumps walk_targets jump_targets jump_counts jump_path "
    "count_in_column full_column full_row flowers_under four_flowers round_points diagonal_points",
    "step": "step_targets walk_targets",
    "walk": "walk_targets",
    "jump": "tile_behind can_jump single_jumps two_jumps jump_targets jump_counts jump_path",
    "chain": "jump_targets jump_counts jump_path",
    "direction": "tile_behind can_jump",
    "points": "round_points diagonal_points",
    "turn": "after_action next_turn",
    "state": "after_action next_turn",
    "match": "match_winner",
    "results": "match_scores match_winner",
    "flip": "flip wanted_colors wanted matches matching_piles count_mistakes",
    "card": "flip",
    "matches": "wanted matches matching_piles count_mistakes",
    "penalty": "cards_after",
    "tokens": "award_tokens",
    "visible": "visible_flowers",
    "ends": "move_insect jump_path",
    "any_order": "flowers_under",
    "wanted": "wanted",
    "players": "leading_players sole_leader",
    "snapshots": "remember",
    "tree": "count_leaves minimax",
    "games": "leads_kept",
    "margin": "estimate",
    "winners": "starter_share",
}  # not text


def rules_for(names: Collection[str]) -> list[str]:
    """The keys of the rules that questions on these exercises need."""
    return [key for key, users in _NEEDED_BY.items() if set(names).intersection(users.split())]


# The pictures on the page of rules: a caption, a rule and its case.
_POSITION = ((2, 0), {(2, 0), (2, 1), (1, 2), (0, 3)})
MOVES = [
    (_("Where a step can go"), "step_targets", _POSITION),
    (_("Where one jump can go"), "single_jumps", _POSITION),
    (_("Where a chain can stop"), "jump_targets", _POSITION),
]

# What stands beside the constants that are too long to print.
LONG_VALUES = {
    "CELLS": _("All 20 tiles."),
    "TRUE_COLOR": _("From a thing to its true color."),
    "TRUE_THING": _("From a color to its true thing."),
}

# The first period has no code yet, so its sheet asks about the games in plain words.
FIRST_PART = "0.1"
IN_PLAIN_WORDS = {
    "single_jumps": _("Where can the butterfly land with one jump?"),
    "step_targets": _("Where can the butterfly go with one step?"),
    "matches": _("The first two cards are tasks: they say what to collect. Which card matches?"),
    "round_points": _("How many points do the butterflies score?"),
}

# --- Slips ---

# What a learner might type in place of a piece of right code: a regular expression, and its replacement.
SLIPS = [
    (r" and ", " or "),
    (r" or ", " and "),
    (r" not in ", " in "),
    (r"(?<=if )not ", ""),
    (r" < ", " <= "),
    (r" <= ", " < "),
    (r" > ", " >= "),
    (r" > ", " < "),
    (r" >= ", " > "),
    (r" == ", " != "),
    (r" == (?=\w)", " >= "),
    (r" != ", " == "),
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r" - ", " & "),
    (r" - \{start\}", ""),
    (r" \* ", " + "),
    (r" \+= ", " = "),
    (r"(\w+) = \1 \+ ", r"\1 = "),
    (r"\b2 \* ", ""),
    (r" = 0$", " = 1"),
    (r"\bROWS\b", "COLS"),
    (r"\bCOLS\b", "ROWS"),
    (r"\bany\(", "all("),
    (r"\bmax\(", "min("),
    (r"\bmin\(", "max("),
    (r"\b(row|color|down), (col|thing|right)(?= = | in )", r"\2, \1"),
    (r"\((\w+)\)$", r"(\1 + 1)"),
    (r"\brange\((\w+)\)", r"range(\1 - 1)"),
    (r"\brange\((\w+)\)", r"range(\1 + 1)"),
    (r"\(here, ", "(start, "),
    (r"\(first, ", "(start, "),
    (r"\.add\(end\)", ".add(start)"),
    (r"\.add\(behind\)", ".add(over)"),
    (r"\bflip\((\w+)\)", r"\1"),
    (r"TRUE_COLOR\[thing\]", "color"),
    (r"TRUE_THING\[color\]", "thing"),
    (r"\bin occupied:", "in flowers:"),
    (r"\bin (snapshots|tasks|rounds|grabbed|results):", r"in \1[1:]:"),
    (r"\bin (snapshots|tasks|rounds|grabbed|results):", r"in \1[:1]:"),
    (r"\bvisible$", "flowers"),
    (r"\bright\(", "down("),
    (r"\bright\(", "left("),
    (r"\bleft\(", "right("),
    (r"\bdown\(", "right("),
    (r"\bup\(", "right("),
    (r"\bup\(", "down("),
    (r"pick\(color, ", 'pick("red", '),
]  # not text

# How a beginner may misread commands: what that means, and the change that gives the code which they saw.
MISREADINGS = [
    (_("Running a loop only once"), r"range\(.*\)", "range(1)"),
    (_("Running a loop once too often"), r"range\((.*)\)", r"range(\1 + 1)"),
    (_("Taking the line after a loop for a part of it"), r"(?m)(^ {8}.*\n) {4}(?=\w+\()", r"\1        "),
    (_("Running the lines under an if whatever its test says"), r"\bif .*:", "if True:"),
    (_("Reading a test the wrong way around"), r"\bif (.*):", r"if not (\1):"),
    (_("Reading and as or"), r" and ", " or "),
    (_("Taking every command for one step"), r"\b(right|left|up|down)\(.+\)", r"\1()"),
    (_("Counting the starting tile as a step"), r"\b(right|left|up|down)\((.+)\)", r"\1(\2 - 1)"),
    (_("Stopping before the last line"), r"\w+\(.*\)\Z", "pass"),
    (_("Skipping the first command"), r"(?s)\A(.*?  )(right|left|up|down|pick)\([^\n]*", r"\1pass"),
    (_("Running only the first command"), r"(?s)\A( {4}\w+\([^\n]*)\n.*", r"\1"),
    (_("Doing the last command twice"), r"(\w+\(.*\))\Z", r"\1; \1"),
]  # not text

# --- Curricula ---


class Standard(NamedTuple):
    """`gist` is in our own words. `parts` names parts and whole lessons, and `lacks` what they leave out."""

    code: str
    gist: str
    parts: str
    lacks: str = ""


class Curriculum(NamedTuple):
    country: str
    source: str
    standards: list[Standard]
    not_covered: str


_CONTROL = "0a.3 0a.4 0a.5 1.2 3 4 5 6.3 7"
_FUNCTIONS = "0.2 0.3 0a.6 1 2 3 4 5 6 7 9"
_SPLITTING = "3.1 3.3 4.3 6.3 9.2 12.2"
_TESTING = "0.2 7.1 8 12.2"
_SEARCHES = "3.2 3.3 3.4 10.1 10.2"
_SPLITTING_GIST = _("Split a problem into parts")
_TESTING_GIST = _("Test a program, and mend it")

CURRICULA = [
    Curriculum(
        "CSTA",
        _("CSTA K-12 Computer Science Standards, revised 2017. Level 2 is for grades 6 to 8."),
        [
            Standard("2-AP-11", _("Variables of several types"), "0.2 0a.2 0a.5 0a.6 1 2 6.1 6.2"),
            Standard("2-AP-12", _("Loops and conditions, combined"), _CONTROL),
            Standard("2-AP-13", _SPLITTING_GIST, _SPLITTING),
            Standard("2-AP-14", _("Functions with parameters"), _FUNCTIONS),
            Standard("2-AP-17", _TESTING_GIST, _TESTING),
            Standard("2-DA-09", _("Improve a model from its own data"), "9.3 10.3 12.1 12.3"),
            Standard("3A-AP-14", _("Lists in place of many variables"), "0a.5 4.1 5.2 7.2"),
            Standard("3B-AP-09", _("A program that plays a game"), "9 10"),
            Standard("3B-AP-10", _("Classic algorithms"), _SEARCHES),
            Standard("3B-AP-11", _("Compare algorithms"), "3.4 10.2"),
            Standard("3B-AP-12", _("Compare data structures"), "1 2"),
            Standard("3B-AP-13", _("Follow a recursion"), "10.1"),
            Standard("3B-DA-07", _("Test a guess by simulation"), "11 12.3"),
        ],
        _(
            "Of level 2: flowcharts and pseudocode (2-AP-10); feedback from users, attribution, teamwork and "
            "documentation (2-AP-15, 16, 18, 19); encoding and collecting data (2-DA-07, 08); and all of "
            "computing systems, networks and impacts. Of levels 3A and 3B: all that is not listed."
        ),
    ),
    Curriculum(
        _("England"),
        _(
            "National curriculum in England: computing programmes of study, key stage 3 (2013). "
            "The numbers count its nine points."
        ),
        [
            Standard("1", _("Model a real system"), "1.1 5.1 11 12", _("The systems are board games.")),
            Standard("2", _("Key algorithms, compared"), _SEARCHES, _("There is no sorting.")),
            Standard(
                "3",
                _("Programs with data structures and functions"),
                f"0a {_FUNCTIONS} 8 10 12",
                _("It asks for two languages, and this is one."),
            ),
            Standard(
                "4", _("Boolean logic"), "0a.3 1.1 3.1 4.2 6.3", _("There are no circuits and no binary.")
            ),
            Standard("7", _("A creative project"), "12.2 12.3", _("It uses only one application.")),
        ],
        _("Hardware and networks (5), how data is stored (6), digital artifacts (8) and online safety (9)."),
    ),
    Curriculum(
        _("Poland"),
        _("Podstawa programowa, informatyka, classes VII and VIII. Only excerpts were read."),
        [
            Standard("I.1", _("State a problem's data, result and steps"), _SPLITTING),
            Standard(
                "II.1",
                _("Design, write and test programs"),
                f"0a {_FUNCTIONS} 8 10 11 12",
                _("There is little input and output."),
            ),
        ],
        _("The named algorithms of I.2, such as selection sort. Nothing is claimed for its other points."),
    ),
    Curriculum(
        _("Czechia"),
        _("The revised RVP ZV, informatika, outcomes for year 9. The full codes begin with INF-INF."),
        [
            Standard("ZV9-003", _("Model with graphs and diagrams"), "3.3 5.1 10.1"),
            Standard("ZV9-005", _("Read an algorithm, and explain it"), "0a.1 3.2 3.3 10.1"),
            Standard("ZV9-006", _SPLITTING_GIST, _SPLITTING),
            Standard(
                "ZV9-007",
                _("Loops, branches and variables"),
                f"0a.2 {_CONTROL}",
                _("It asks for a language of blocks, and Python is text."),
            ),
            Standard("ZV9-008", _TESTING_GIST, f"{_TESTING} 10.2"),
        ],
        _("Data and its encoding, machine learning, information systems and digital technologies."),
    ),
]

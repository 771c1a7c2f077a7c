"""The beginners' unit: First steps."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any

from kit import banana, flower
from kit.course.shared.tiles import BOARD, verdict
from kit.course.tools.commands import NAMES, Garden, Trip, down, left, pick, record, right, up
from kit.language import _
from kit.learner_code.forms import Form, literal
from kit.tutor.exercise import Arguments, Exercise, Function, Judge, Mistake
from kit.view.svg import Picture

# --- What several exercises use ---

_TRIP = Form(_("an answer"), lambda trip: trip)


def _variables(solution: Function, case: Arguments) -> str:
    names = inspect.signature(solution).parameters
    return ", ".join(f"{name} = {literal(value)}" for name, value in zip(names, case, strict=True))


def _does(*commands: Callable[[], None]) -> Function:
    """A function that gives these commands, whatever its variables hold."""
    return lambda *case: [command() for command in commands]


def _sign(test: Callable[[Trip], object]) -> Judge:
    return lambda case, expected, actual: bool(test(actual))


def _puzzle(solution: Function, *, own_marks: bool = True, **details: Any) -> Exercise:
    return Exercise(solution, extra=True, own_marks=own_marks, showcase=details["cases"][0], **details)


def _ignores_the_variables(solution: Function, cases: Sequence[Arguments]) -> list[Mistake]:
    variables = "|".join(solution.__code__.co_varnames[: solution.__code__.co_argcount])
    mistake = Mistake(
        "always-the-same",
        _("Doing the same whatever the variables hold"),
        _("Your code does the same every time, but the puzzle changes. Use the variables from the def line."),
        [_does(partial(solution, *case)) for case in cases[:3]],
        code=rf"(?s)\A(?!.*\b({variables})\b)",  # The code names none of them.
    )
    return [mistake] if len(cases) > 1 else []


def _flight(
    solution: Function,
    garden: Callable[..., Garden],
    *,
    cases: Sequence[Arguments] = ((),),
    mistakes: Sequence[Mistake] = (),
    **details: Any,
) -> Exercise:
    """A puzzle on the board that `garden(*case)` gives. Any safe way to the flower is right."""

    def draw(case: Arguments, expected: Trip, actual: Any) -> Picture:
        trip = Trip.through(expected.garden) if actual is ... else actual
        return trip.draw(_variables(solution, case))

    return _puzzle(
        solution,
        cases=cases,
        form=_TRIP,
        commands=NAMES,
        trial=lambda function, *case: record(garden(*case), function, *case),
        accept=lambda case, expected, actual: actual.has_arrived,
        tell=lambda case, expected, actual: _("Follow the arrows: where should it go instead?"),
        picture=draw,
        mistakes=[*mistakes, *_ignores_the_variables(solution, cases), *_flight_mistakes(solution)],
        **details,
    )


def _flight_mistakes(solution: Function) -> list[Mistake]:
    return [
        Mistake(
            "stays",
            _("Not moving the butterfly"),
            _("Your butterfly doesn't move here. Does your code get to a command such as right()?"),
            _does(),
            sign=_sign(lambda trip: not trip.has_moved),
        ),
        Mistake(
            "off-board",
            _("Flying off the board"),
            _("Your butterfly bumps into the edge of the board. Follow the arrows: which one is wrong?"),
            _does(partial(left, 9)),
            sign=_sign(lambda trip: trip.bump and trip.bump not in BOARD),
        ),
    ]


def _hits_a_firebug(wrong: Function) -> Mistake:
    return Mistake(
        "firebug",
        _("Flying into a firebug"),
        _("Your butterfly bumps into a firebug. Follow the arrows: where must it turn?"),
        wrong,
        sign=_sign(lambda trip: trip.bump in BOARD),
    )


def _misses(wrong: Function) -> Mistake:
    return Mistake(
        "misses",
        _("Stopping on the wrong tile"),
        _("Your butterfly stops, but not on the flower. Follow the arrows, and count the tiles."),
        wrong,
        sign=_sign(
            lambda trip: trip.has_moved and not trip.bump and trip.path[-1] not in trip.garden.flowers
        ),
    )


def _picking(
    solution: Function, *, cases: Sequence[Arguments], mistakes: Sequence[Mistake], **details: Any
) -> Exercise:
    """A puzzle in which the right cards are to be picked, in order."""

    def draw(case: Arguments, expected: Trip, actual: Any) -> Picture:
        rows = {}
        if actual is ... or actual.cards != expected.cards:
            rows[_("The right cards")] = expected.cards
        if actual is not ...:
            rows[_("Your cards")] = actual.cards[:8]
        return banana.draw(rows, caption=_variables(solution, case))

    nothing = Mistake(
        "picks-nothing",
        _("Picking no card"),
        _("Your code picks no card here, but it should. Does it get to a line with pick?"),
        _does(),
        sign=_sign(lambda trip: not trip.cards),
    )
    return _puzzle(
        solution,
        cases=cases,
        form=_TRIP,
        commands=NAMES,
        trial=partial(record, Garden()),
        accept=lambda case, expected, actual: actual.cards == expected.cards,
        tell=lambda case, expected, actual: _("Compare your cards with the right ones."),
        picture=draw,
        mistakes=[*mistakes, nothing],
        **details,
    )


_COUNT_THE_TILES = _("Put your finger on the butterfly. Move it to the flower, and say each step aloud.")
_TEST_THEN_PICK = _("Begin with an if, and end that line with a colon. Indent the pick below it.")
_CARDS = list(product(["red", "blue", "pink"], ["frog", "hat", "banana"]))

# --- to_the_poppy ---


def to_the_poppy() -> None:
    """Fly to the poppy."""
    right()
    right()
    down()


TO_THE_POPPY = _flight(
    to_the_poppy,
    lambda: Garden({(1, 2): "poppy"}),
    begun=True,
    hints=[
        _COUNT_THE_TILES,
        _("After two steps to the right, the poppy is just below the butterfly."),
        _("Delete the ___, and type down() in its place."),
    ],
    gaps=["down()"],
    mistakes=[_misses(_does(right, right))],
)

# --- past_the_firebug ---


def past_the_firebug() -> None:
    """Fly around the firebug to the daisy."""
    down()
    right()
    right()
    up()


PAST_THE_FIREBUG = _flight(
    past_the_firebug,
    lambda: Garden({(0, 2): "daisy"}, firebugs=((0, 1),)),
    hints=[
        _COUNT_THE_TILES,
        _("The way to the right is blocked, so begin with down()."),
        _("Go down, right, right and up. Each command gets a line, and all start below each other."),
    ],
    gaps=["down()", "up()"],
    mistakes=[_hits_a_firebug(_does(right, right)), _misses(_does(down, right, right))],
)

# --- flower_tour ---


def flower_tour() -> None:
    """Visit both flowers, and stop on one of them."""
    left()
    up()
    up()
    right()
    right()


FLOWER_TOUR = _flight(
    flower_tour,
    lambda: Garden({(3, 1): "tulip", (1, 3): "sunflower"}, firebugs=((2, 2), (2, 3), (3, 3)), start=(3, 2)),
    hints=[
        _COUNT_THE_TILES,
        _("The tulip is one step to the left. Go there first."),
        _("From the tulip, go up twice, and then right twice."),
    ],
    gaps=["left()", "right()"],
    mistakes=[
        Mistake(
            "one-flower",
            _("Visiting only one flower"),
            _("Your butterfly visits only one flower. Add commands that take it on to the other."),
            _does(left),
            sign=_sign(lambda trip: not trip.bump and trip.has_moved and not trip.saw_every_flower),
        ),
        _hits_a_firebug(_does(up)),
        _misses(_does(flower_tour, right)),
    ],
)

# --- fly_right ---


def fly_right(steps: int) -> None:
    """Fly to the tulip, which is this many steps to the right."""
    right(steps)


FLY_RIGHT = _flight(
    fly_right,
    lambda steps: Garden({(0, steps): "tulip"}),
    cases=[(3,), (1,), (4,), (2,)],
    begun=True,
    hints=[
        _("The tulip is not always on the same tile, so no single number is right."),
        _("The variable steps holds the right number each time."),
        _("Type the word steps in place of the ___."),
    ],
    gaps=["right([[steps]])"],
    mistakes=[_misses(lambda steps: down(min(steps, 3)))],
)

# --- fly_to ---


def fly_to(row: int, col: int) -> None:
    """Fly from the top left to the daisy in this row and column."""
    down(row)
    right(col)


FLY_TO = _flight(
    fly_to,
    lambda row, col: Garden({(row, col): "daisy"}),
    cases=[(2, 3), (1, 2), (3, 1), (1, 4), (0, 2), (3, 0), (3, 4)],
    hints=[
        _("For row 2 and column 3, how far down does the butterfly fly, and how far to the right?"),
        _("You need two commands. Each has a variable between its parentheses."),
        _("The first line is down(row). The second does the same for the column."),
    ],
    gaps=["down([[row]])", "right([[col]])"],
    mistakes=[
        Mistake(
            "rows-and-columns-swapped",
            _("Swapping rows and columns"),
            _("Your butterfly mixes up row and col. The row says how far down, and col how far right."),
            [lambda row, col: [down(col), right(row)], lambda row, col: [right(row), down(col)]],
        ),
        _misses(lambda row, col: down(row)),
    ],
)

# --- to_the_edge ---


def to_the_edge(col: int) -> None:
    """Fly from this column to the bluebell in column 4."""
    right(4 - col)


TO_THE_EDGE = _flight(
    to_the_edge,
    lambda col: Garden({(1, 4): "bluebell"}, start=(1, col)),
    cases=[(1,), (3,), (0,), (2,)],
    hints=[
        _("From column 1 it takes 3 steps. From column 3 it takes 1. How do you work that out?"),
        _("Take the butterfly's column away from 4."),
        _("The number of steps is 4 - col. Put that between the parentheses of right."),
    ],
    gaps=["4 - col"],
    mistakes=[
        Mistake(
            "flies-col-steps",
            _("Taking the column for the number of steps"),
            _("Your butterfly flies col steps. But col is where it starts: how many steps are left to 4?"),
            lambda col: right(col),
        ),
        _misses(lambda col: right(3 - col)),
    ],
)

# --- only_frogs ---


def only_frogs(color: str, thing: str) -> None:
    """Pick the card if it shows a frog."""
    if thing == "frog":
        pick(color, thing)


_PICKS_EVERY_CARD = Mistake(
    "picks-every-card",
    _("Picking every card"),
    _("Your code picks every card. It should pick only when the test after if is true."),
    lambda color, thing: pick(color, thing),
)

ONLY_FROGS = _picking(
    only_frogs,
    cases=_CARDS,
    begun=True,
    hints=[
        _("Which of the two variables says what is on the card?"),
        _("Two equals signs ask whether two things are the same. Text needs quotes."),
        _('The test is thing == "frog".'),
    ],
    gaps=['thing == "frog"'],
    mistakes=[
        _PICKS_EVERY_CARD,
        Mistake(
            "upside-down",
            _("Picking the other cards"),
            _("Your code picks every card but the frogs. It is the other way round."),
            lambda color, thing: thing != "frog" and pick(color, thing),
        ),
    ],
)

# --- left_or_right ---


def left_or_right(side: str) -> None:
    """Fly two steps to the poppy, on the side "left" or "right"."""
    if side == "left":
        left(2)
    else:
        right(2)


LEFT_OR_RIGHT = _flight(
    left_or_right,
    lambda side: Garden({(1, 0 if side == "left" else 4): "poppy"}, start=(1, 2)),
    cases=[("left",), ("right",)],
    hints=[
        _("There are two cases, so you need an if and an else."),
        _('The first line is if side == "left": and the next one is indented further.'),
        _("Under the if, fly left(2). Then write else: lined up with the if, and under it right(2)."),
    ],
    gaps=['side == "left"', "right(2)"],
    mistakes=[
        Mistake(
            "upside-down",
            _("Flying to the other side"),
            _("Your butterfly flies away from the poppy. Swap your two commands."),
            lambda side: right(2) if side == "left" else left(2),
        ),
        Mistake(
            "one-side-only",
            _("Flying for only one side"),
            _("Your butterfly flies for one side, but stays put for the other. What should it do then?"),
            [lambda side: side == "left" and left(2), lambda side: side == "right" and right(2)],
        ),
        Mistake(
            "no-else",
            _("Flying both ways"),
            _("Your butterfly flies one way, and then back. Put the second command under an else."),
            [
                lambda side: [side == "left" and left(2), right(2)],
                lambda side: [side == "right" and right(2), left(2)],
            ],
        ),
        _misses(lambda side: left() if side == "left" else right()),
    ],
)

# --- red_frogs ---


def red_frogs(color: str, thing: str) -> None:
    """Pick the card if it is red and shows a frog."""
    if color == "red" and thing == "frog":
        pick(color, thing)


RED_FROGS = _picking(
    red_frogs,
    cases=_CARDS,
    hints=[
        _TEST_THEN_PICK,
        _("There are two tests: one for color, and one for thing. Both must be true."),
        _('Join color == "red" and thing == "frog" with the word and.'),
    ],
    gaps=['color == "red"', 'thing == "frog"'],
    mistakes=[
        _PICKS_EVERY_CARD,
        Mistake(
            "always-a-red-frog",
            _("Picking a red frog whatever the card"),
            _("Your code picks a red frog every time. It should pick only when the card really is one."),
            lambda color, thing: pick("red", "frog"),
        ),
        Mistake(
            "one-test-is-enough",
            _("Picking a card that passes only one test"),
            _("Your code picks a card that is only red, or only a frog. It must be both."),
            [
                lambda color, thing: (color == "red" or thing == "frog") and pick(color, thing),
                lambda color, thing: color == "red" and pick(color, thing),
                lambda color, thing: thing == "frog" and pick(color, thing),
            ],
        ),
    ],
)

# --- stairs_down ---


def stairs_down(stairs: int) -> None:
    """Fly down this many stairs: each is a step right and a step down."""
    for lap in range(stairs):
        right()
        down()


STAIRS_DOWN = _flight(
    stairs_down,
    lambda stairs: Garden({(stairs, stairs): "sunflower"}, firebugs=((1, 0), (2, 1), (3, 2), (0, 2))),
    cases=[(2,), (3,), (1,)],
    begun=True,
    hints=[
        _("One stair is a step to the right and a step down. The loop repeats it."),
        _("The number of laps is not always the same. Which variable holds it?"),
        _("The first gap is stairs, and the second is down()."),
    ],
    gaps=["range([[stairs]])", "down()"],
    mistakes=[
        _hits_a_firebug(lambda stairs: [down(), right()]),
        _misses(lambda stairs: [stairs_down(stairs - 1), right()]),
    ],
)

# --- stairs_up ---


def stairs_up(stairs: int) -> None:
    """Fly up this many stairs: each is a step up and a step right."""
    for lap in range(stairs):
        up()
        right()


STAIRS_UP = _flight(
    stairs_up,
    lambda stairs: Garden({(3 - stairs, stairs): "tulip"}, ((3, 1), (2, 2), (1, 3), (1, 0)), start=(3, 0)),
    cases=[(3,), (2,), (1,)],
    hints=[
        _("Which two steps make one stair here?"),
        _("Begin with for lap in range(stairs): as in the last puzzle."),
        _("Under the for, write up() and then right(). Indent both further than the for."),
    ],
    gaps=["range([[stairs]])", "up()", "right()"],
    mistakes=[
        _hits_a_firebug(lambda stairs: [up(stairs), right(stairs)]),
        _misses(lambda stairs: [stairs_up(stairs - 1), up()]),
    ],
)

# --- hats_then_banana ---


def hats_then_banana(hats: int) -> None:
    """Pick this many red hats, and then one blue banana."""
    for lap in range(hats):
        pick("red", "hat")
    pick("blue", "banana")


def _red_hats(count: int) -> None:
    for _lap in range(count):
        pick("red", "hat")


HATS_THEN_BANANA = _picking(
    hats_then_banana,
    cases=[(3,), (2,), (1,), (5,), (0,)],
    hints=[
        _("Which card is picked again and again? Only that one belongs in the loop."),
        _('Begin with for lap in range(hats): and indent pick("red", "hat") below it.'),
        _("The line that picks the banana has four spaces in front, so it lines up with the f of for."),
    ],
    gaps=["range([[hats]])", 'pick("blue", "banana")'],
    mistakes=[
        Mistake(
            "banana-every-lap",
            _("Picking a banana on every lap"),
            _("You get a banana after every hat. Line its pick up with the f of for: four spaces in front."),
            lambda hats: [hats_then_banana(1) for _lap in range(hats)],
        ),
        Mistake(
            "no-banana",
            _("Leaving out the banana"),
            _("The hats are right, but the blue banana is missing. Pick it after the loop."),
            _red_hats,
        ),
        *_ignores_the_variables(hats_then_banana, [(3,), (2,), (1,)]),
    ],
)

# --- a_hat_each ---

_COLOR_LISTS = [
    (["pink", "red", "green"],),
    (["red", "blue"],),
    (["yellow"],),
    (["blue", "blue", "red", "red", "orange"],),
    ([],),
]


def a_hat_each(colors: list[str]) -> None:
    """Pick a hat in each of these colors."""
    for color in colors:
        pick(color, "hat")


_SAME_COLOR = Mistake(
    "same-color",
    _("Picking the same color on every lap"),
    _("All your hats have the same color. The loop's variable holds a new color on each lap: use it."),
    lambda colors: _red_hats(len(colors)),
    sign=_sign(lambda trip: len(trip.cards) > 1 and len({card.color for card in trip.cards}) == 1),
    shows=lambda case: len(set(case[0]) - {"red"}) > 1,
)

A_HAT_EACH = _picking(
    a_hat_each,
    cases=_COLOR_LISTS,
    begun=True,
    hints=[
        _("The first gap needs the whole list. The second gap needs just one color from it."),
        _("colors is the whole list. color holds one item of it on each lap."),
        _("The first gap is colors, and the second is color."),
    ],
    gaps=["colors", 'pick([[color]], "hat")'],
    mistakes=[_SAME_COLOR],
)

# --- no_red_hats ---


def no_red_hats(colors: list[str]) -> None:
    """Pick a hat in each of these colors, except red."""
    for color in colors:
        if color != "red":
            pick(color, "hat")


NO_RED_HATS = _picking(
    no_red_hats,
    cases=_COLOR_LISTS,
    hints=[
        _("Begin with the same for line as in the last puzzle."),
        _TEST_THEN_PICK,
        _('Inside the loop, the test is color != "red".'),
    ],
    gaps=['color != "red"', 'pick([[color]], "hat")'],
    mistakes=[
        Mistake(
            "red-too",
            _("Picking the red hats too"),
            _(
                "Your code picks the red hats too. Test each color before you pick it: "
                "color is one, and colors is the whole list."
            ),
            lambda colors: a_hat_each(colors),
        ),
        Mistake(
            "upside-down",
            _("Picking the other cards"),
            _("Your code picks only the red hats. It is the other way round."),
            lambda colors: _red_hats(colors.count("red")),
        ),
    ],
)

# --- letter_steps ---


def letter_steps(word: str) -> None:
    """Fly one step to the right for each letter of the word."""
    right(len(word))


LETTER_STEPS = _flight(
    letter_steps,
    lambda word: Garden({(0, len(word)): "daisy"}),
    cases=[("hat",), ("frog",), ("up",), ("red",)],
    hints=[
        _("The number of steps is the number of letters."),
        _("len(word) counts the letters."),
        _("Put len(word) between the parentheses of right."),
    ],
    gaps=["len(word)"],
    mistakes=[_misses(lambda word: right(len(word) - 1))],
)

# --- follow_route ---


def follow_route(route: str) -> None:
    """Fly right for each "r" in the route, and down for each "d"."""
    for letter in route:
        if letter == "r":
            right()
        else:
            down()


def _garden_for(route: str) -> Garden:
    """Firebugs stand on two corners, so that the order of the letters matters."""
    row, col = route.count("d"), route.count("r")
    return Garden({(row, col): "poppy"}, firebugs=((0, col), (row, 0)))


FOLLOW_ROUTE = _flight(
    follow_route,
    _garden_for,
    own_marks=False,
    cases=[("rddr",), ("drrd",), ("rdrdr",), ("drdrrd",), ("rrdddrr",)],
    hints=[
        _("A for loop can go through text too. Its variable then holds one letter on each lap."),
        _("Begin with for letter in route: and test the letter inside the loop."),
        _('If letter == "r", fly right. Else fly down.'),
    ],
    gaps=["route", 'letter == "r"'],
    mistakes=[
        _hits_a_firebug(lambda route: right(route.count("r"))),
        _misses(lambda route: follow_route(route[:1])),
    ],
)

# --- steps_to_go ---


def steps_to_go(col: int) -> int:
    """How many steps it is from this column to column 4."""
    return 4 - col


def _draw_steps(case: Arguments, expected: int, actual: Any) -> Picture:
    way = [(1, col) for col in range(case[0], 5)]
    caption = verdict(expected, actual)
    return flower.draw(way[:1], flowers={(1, 4): "bluebell"}, path=way, caption=caption, size=280)


STEPS_TO_GO = _puzzle(
    steps_to_go,
    cases=[(1,), (3,), (0,), (2,), (4,)],
    begun=True,
    picture=_draw_steps,
    hints=[
        _("From column 1 it takes 3 steps. From column 3 it takes 1. How do you work that out?"),
        _("Take the butterfly's column away from 4."),
        _("After return, write 4 - col."),
    ],
    gaps=["4 - col"],
    mistakes=[
        Mistake(
            "backwards",
            _("Subtracting the wrong way round"),
            _("Your function subtracts the wrong way round, so this answer is below zero."),
            lambda col: col - 4,
        ),
        Mistake(
            "only-the-example",
            _("Always returning the example's answer"),
            _("Your function always returns 3. It must work for any column."),
            lambda col: 3,
        ),
    ],
)

# --- row_exists ---


def row_exists(row: int) -> bool:
    """Is this one of the board's rows, 0 to 3?"""
    return row >= 0 and row <= 3


def _draw_row(case: Arguments, expected: bool, actual: Any) -> Picture:
    return flower.draw([(case[0], 2)], caption=verdict(expected, actual), size=250)


ROW_EXISTS = _puzzle(
    row_exists,
    cases=[(row,) for row in (2, 4, -1, 0, 3, 1, 5, -2)],
    picture=_draw_row,
    hints=[
        _("The row must not be too small, and it must not be too big. That makes two tests."),
        _("row >= 0 is one test. Join it to the other with and."),
        _("Write return, and then both tests: row >= 0 and row <= 3."),
    ],
    gaps=["row >= 0", "row <= 3"],
    mistakes=[
        Mistake(
            "too-small",
            _("Allowing rows below 0"),
            _("Your function says True for a row below 0. The first row is row 0."),
            lambda row: row <= 3,
        ),
        Mistake(
            "too-big",
            _("Allowing rows past the last"),
            _("Your function says True for a row past the bottom. The last row is row 3."),
            [lambda row: row >= 0, lambda row: 0 <= row <= 4, lambda row: True],
        ),
        Mistake(
            "end-left-out",
            _("Leaving out the first or last row"),
            _("Your function leaves out row 0 or row 3. Both are on the board: <= and >= let them in."),
            [lambda row: 0 < row <= 3, lambda row: 0 <= row < 3, lambda row: 0 < row < 3],
        ),
    ],
)

# --- count_frogs ---


def count_frogs(things: list[str]) -> int:
    """How many of the things are frogs."""
    count = 0
    for thing in things:
        if thing == "frog":
            count = count + 1
    return count


def _draw_things(case: Arguments, expected: int, actual: Any) -> Picture:
    return banana.draw([("pink", thing) for thing in case[0]], caption=verdict(expected, actual))


COUNT_FROGS = _puzzle(
    count_frogs,
    cases=[(list(things),) for count in (3, 2, 1, 4, 0) for things in product(("frog", "hat"), repeat=count)],
    picture=_draw_things,
    hints=[
        _("Start with count = 0, and go through the things with a for loop."),
        _('Inside the loop, test thing == "frog". If it is true, add 1: count = count + 1.'),
        _("The last line is return count. It lines up with the f of for."),
    ],
    gaps=['thing == "frog"', "count + 1"],
    mistakes=[
        Mistake(
            "counts-everything",
            _("Counting every card"),
            _("Your function counts every card. Add 1 only for a frog."),
            lambda things: len(things),
        ),
        Mistake(
            "at-most-one",
            _("Never counting past 1"),
            _("Your function never gets past 1. Each frog must add 1 to the count so far."),
            [lambda things: int("frog" in things), lambda things: things[-1:].count("frog")],
        ),
        Mistake(
            "upside-down",
            _("Counting the other cards"),
            _("Your function counts the cards that are not frogs. It is the other way round."),
            lambda things: len(things) - things.count("frog"),
        ),
    ],
)

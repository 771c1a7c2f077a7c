"""What an exercise is: a solution, cases to compare on, hints, and the mistakes that learners make."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import Any

from kit import games
from kit.language import _
from kit.learner_code.forms import Form, WrongShape, form_like, literal
from kit.learner_code.functions import Function as Function
from kit.learner_code.guard import RULE_BUDGET, Budget

Arguments = tuple[Any, ...]
# Each is called with a case's arguments, the expected answer and the learner's.
Judge = Callable[[Arguments, Any, Any], bool]


@dataclass(frozen=True)
class Mistake:
    """A way to get an exercise wrong.

    id           a short stable name, such as "diagonal"
    summary      completes "9 of 30 ...", such as "count the diagonal cells too"
    explanation  what the learner reads; it points at the idea and gives no code
    wrong        a wrong solution, or several. A function that always answers like one has made the mistake
    sign         optional, for variants nobody foresaw: so has one whose every wrong answer shows this sign
    shows        optional: shows(arguments) says whether the explanation's words fit a case
    code         optional, for words about the code itself: a regular expression that its source must match
    """

    id: str
    summary: str
    explanation: str
    wrong: Function | Sequence[Function]
    _keywords: KW_ONLY
    sign: Judge | None = None
    shows: Callable[[Arguments], bool] | None = None
    code: str = ""

    @property
    def programs(self) -> Sequence[Function]:
        return [self.wrong] if callable(self.wrong) else self.wrong

    def fits(self, case: Arguments) -> bool:
        return not self.shows or self.shows(fresh(case))


@dataclass(frozen=True, eq=False)
class Exercise:
    """A function for learners to write. It takes its name and its parameters from `solution`.

    cases     the arguments to try, as tuples, smallest first; or a function that gives them
    hints     from a nudge to an outline. The solution's lines, shuffled, are added as the last
    gaps      the expressions of the solution that `kit.gaps` leaves out, as source: "near - occupied".
              "found.add([[near]])" leaves out only the part in brackets. By default, the kit chooses
    mistakes  tried in this order
    lesson    the name of its notebook. The course's own exercises take it from the name of their module
    accept    for when several answers are right: accept(arguments, expected, actual)
    picture   draws a failing case: picture(arguments, expected, actual). `actual` is `...` if there is none
    smaller   gives the cases that are one step smaller than a case, for shrinking a failure
    may_change_arguments  if true, a function that changes its arguments is judged on its answer alone

    The rest serves the kit's own lessons, and is not promised across releases:

    form      how answers are tidied. By default, after the type of the solution's answers
    trial     runs in place of function(*arguments), as trial(function, *arguments)
    tell      replaces the words "returned ... It should be ...": tell(arguments, expected, actual)
    paste     replaces the call that is shown: paste(arguments)
    has_a_line  has_a_line(actual) is false where no line is wrong, as when a test asks too little
    extra     a small step or stretch task: checked and shown, but not in the course's total
    own_marks an extra that earns a mark where its own lesson or part is asked for by name
    commands  the names of the commands that an answer gives, where it returns nothing
    showcase  the case that a pass draws. By default, the one with the largest answer
    begun     learners get it with its gaps to fill, in place of an empty body
    """

    solution: Function
    _keywords: KW_ONLY
    cases: Iterable[Arguments] | Callable[[], Iterable[Arguments]]
    hints: Sequence[str]
    gaps: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    lesson: str = "extra"
    accept: Judge | None = None
    picture: Callable[[Arguments, Any, Any], Any] | None = None
    smaller: Callable[[Arguments], Iterable[Arguments]] | None = None
    may_change_arguments: bool = False
    form: Form | None = None
    trial: Function | None = None
    tell: Callable[[Arguments, Any, Any], str] | None = None
    paste: Callable[[Arguments], str] | None = None
    has_a_line: Callable[[Any], bool] | None = None
    budget: Budget = RULE_BUDGET
    extra: bool = False
    own_marks: bool = False
    commands: Sequence[str] = ()
    showcase: Arguments | None = None
    begun: bool = False

    def __post_init__(self) -> None:
        if not inspect.isfunction(self.solution) or not self.name.isidentifier():
            raise TypeError(_("An exercise's solution must be a function made with def."))
        if isinstance(self.hints, str) or not self.hints:
            raise ValueError(_("{name}: hints must be a list of one or more sentences.", name=self.name))
        if strange := [m.id for m in self.mistakes if not re.fullmatch(r"[a-z0-9_-]+", m.id)]:
            message = _('{name}: the id of a mistake looks like "one-jump", not {id}.')
            raise ValueError(message.format(name=self.name, id=repr(strange[0])))

    @property
    def name(self) -> str:
        return self.solution.__name__

    @cached_property
    def parameters(self) -> list[str]:
        """The solution's parameters that a case fills."""
        declared = inspect.signature(self.solution).parameters.values()
        if self.trial:
            return [parameter.name for parameter in declared if parameter.default is parameter.empty]
        return [parameter.name for parameter in declared][: len(self.examples[0][0])]

    @cached_property
    def examples(self) -> list[tuple[Arguments, Any]]:
        """Each case with the solution's answer."""
        cases = list(self.cases() if callable(self.cases) else self.cases)
        if not cases or not all(type(case) is tuple for case in cases):
            message = _("{name}: cases must be tuples of arguments. Write (x,) for one argument.")
            raise ValueError(message.format(name=self.name))
        return [(case, self.answer(self.solution, case)) for case in cases]

    @cached_property
    def answer_form(self) -> Form:
        return self.form or form_like([expected for _case, expected in self.examples])

    def as_called(self, function: Function) -> Function:
        """What takes a case's arguments: the function itself, or the trial of it."""
        return partial(self.trial, function) if self.trial else function

    def answer(self, trusted: Function, arguments: Arguments) -> Any:
        """The tidied answer of the solution or of a known wrong solution. They need no guard."""
        answer = self.as_called(trusted)(*fresh(arguments))
        return self.form.tidy(answer) if self.form else answer

    def answer_if_any(self, wrong: Function, arguments: Arguments) -> Any:
        """The answer of a known wrong solution, or `...` if it gives none."""
        try:
            return self.answer(wrong, arguments)
        except (WrongShape, ArithmeticError, LookupError, TypeError, ValueError):
            return ...

    def is_right(self, arguments: Arguments, expected: Any, actual: Any) -> bool:
        return bool(self.accept(arguments, expected, actual) if self.accept else actual == expected)

    def call_text(self, arguments: Arguments, name: str) -> str:
        """The call, ready to paste into a cell."""
        return self.paste(arguments) if self.paste else f"{name}({', '.join(map(literal, arguments))})"


def rule_exercise(name: str, **details: Any) -> Exercise:
    """The exercise of writing one of a game's rules. The solution and its form come from the game."""
    game = next(game for game in games.GAMES if name in game.rule_names)
    rulebook = game.room("contracts").RULEBOOK
    return Exercise(rulebook.own(name), form=rulebook.contracts[name].gives, **details)


def fresh(value: Any) -> Any:
    """A copy that shares no set, list or dict with the original. Other values are taken to be immutable."""
    kind = type(value)
    if kind is set:
        return set(value)
    if kind is list or kind is tuple:
        return kind([item if type(item) in (int, str) else fresh(item) for item in value])
    if kind is dict:
        return {key: item if type(item) is str else fresh(item) for key, item in value.items()}
    return value

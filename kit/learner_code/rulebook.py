"""`using=`: a game's rule functions, with some of them replaced by a learner's."""

import difflib
import functools
import inspect
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from importlib import import_module
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, cast

from kit import games
from kit.errors import RuleFault, plainly
from kit.language import _
from kit.learner_code import guard
from kit.learner_code.fault import Fault
from kit.learner_code.forms import Form, Misshapen, brief
from kit.learner_code.functions import Function, Program, copy_of, globals_used, helpers_of, is_stub

# The rules whose learner's functions are running now, and those functions' names.
_running: ContextVar[tuple["Rules | None", tuple[str, ...]]] = ContextVar("running", default=(None, ()))


@dataclass(frozen=True)
class Contract:
    """The border round one rule function.

    `takes` makes a fresh, plain copy of each argument. `nonsense(answer, *arguments)` is a sentence on why no
    game can go on with a tidied answer, or None: an answer that is merely wrong is obeyed.
    """

    takes: tuple[Function, ...]
    gives: Form
    nonsense: Callable[..., str | None] = lambda answer, *arguments: None


class Rulebook:
    """One game's rule functions, and how each is replaced."""

    def __init__(self, module: ModuleType, contracts: Mapping[str, Contract]) -> None:
        self.module = module
        self.contracts = contracts
        self.standard = Rules(self, {})

    def plug(self, using: "Using" = ()) -> "Rules":
        """The rules with the given functions in place of the kit's own."""
        if isinstance(using, Rules):
            return using
        theirs = {
            name: function
            for name, function in _by_name(using).items()
            if name in self.contracts and getattr(function, "__wrapped__", function) is not self.own(name)
        }
        return Rules(self, theirs) if theirs else self.standard

    def own(self, name: str) -> FunctionType:
        return cast(FunctionType, getattr(self.module, name))

    def builds_on(self, name: str) -> set[str]:
        """The other rules that the kit's version of this one calls, directly or not."""
        direct = {used for used in globals_used(self.own(name).__code__) if used in self.contracts} - {name}
        return direct.union(*map(self.builds_on, direct))

    def public_rules(self) -> dict[str, Function]:
        return {name: self._public(self.own(name)) for name in self.contracts}

    def _public(self, function: Function) -> Function:
        """A rule as learners import it. Called by their function in a game, it follows its rules."""

        @functools.wraps(function)
        def rule(*args: Any, **kwargs: Any) -> Any:
            rules = _running.get()[0]
            if rules is None or rules.book is not self:
                return function(*args, **kwargs)
            arguments = inspect.signature(function).bind(*args, **kwargs).args if kwargs else args
            return rules.namespace[function.__name__](*arguments)

        rule.__module__ = str(self.module.__package__)
        return rule


class Rules:
    """The rules of one game in play: an attribute for each function. `theirs` names the learner's."""

    def __init__(self, book: Rulebook, functions: Mapping[str, Function]) -> None:
        self.book = book
        self.functions = dict(functions)
        self.theirs = tuple(name for name in book.contracts if name in functions)
        self.printed: deque[str] = deque(maxlen=20)
        # The kit's rules call each other by name, so a private copy of their globals redirects those calls.
        self.namespace = dict(vars(book.module))
        self._changed: dict[tuple[str, ...], tuple[str, ...]] = {}
        for name in book.contracts:
            ours = copy_of(book.own(name), self.namespace)
            self.namespace[name] = self._replacement(name, ours) if name in functions else ours
            blamed = [name] if name in functions else [n for n in self.theirs if n in book.builds_on(name)]
            setattr(self, name, self._entry(name, blamed) if blamed else book.own(name))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Function: ...

    def __reduce__(self) -> tuple[Function, tuple[Any, ...]]:
        return _rebuild, (self.book.module.__package__, self.functions)

    def name_of(self, rule: str) -> str:
        """What the learner calls the function that plays this rule."""
        name = getattr(self.functions.get(rule), "__name__", rule)
        return name if name.isidentifier() else rule

    def changed(self, *rules: str) -> tuple[str, ...]:
        """The names of the learner's functions that have a say in these rules."""
        if rules not in self._changed:
            involved = set(rules).union(*map(self.book.builds_on, rules))
            self._changed[rules] = tuple(self.name_of(rule) for rule in self.theirs if rule in involved)
        return self._changed[rules]

    def unwritten(self) -> dict[str, str]:
        """A kind line for each rule whose function, or a helper of it, is still a stub. None is called."""
        words = _("Your {name} isn't written yet. Write it, run its cell, then run this cell again.")
        found = {}
        for rule in self.theirs:
            named = {self.name_of(rule): self.functions[rule]} | helpers_of(self.functions[rule])
            if stubs := [name for name, function in named.items() if is_stub(function)]:
                found[rule] = words.format(name=stubs[0])
        return found

    def take_printed(self) -> str:
        """What the learner's functions have printed lately and nobody has shown yet."""
        text = "".join(self.printed)
        self.printed.clear()
        return text

    def _entry(self, name: str, blamed: list[str]) -> Function:
        """The engine's way into a rule that runs a learner's code, all of it on one budget."""

        def entry(*arguments: Any) -> Any:
            outcome = guard.call(self.namespace[name], *arguments)
            if outcome.printed:
                self.printed.append(outcome.printed)
            if fault := outcome.fault:
                error = fault.error
                if not isinstance(error, RuleFault):
                    error = RuleFault(blamed[0], fault.describe(" / ".join(map(self.name_of, blamed))), fault)
                raise self._helpers_fault(error, name, arguments) or error
            if problem := self.book.contracts[name].nonsense(outcome.value, *arguments):
                names, value = ", ".join(map(self.name_of, blamed)), brief(outcome.value)
                told = _("With your {names}, {rule} returned {value}.", names=names, rule=name, value=value)
                raise RuleFault(blamed[0], f"{told} {problem}")
            return outcome.value

        return entry

    def _bad_answer(self, rule: str, answer: Any, problem: str) -> RuleFault:
        told = _("Your {name} returned {value}.", name=self.name_of(rule), value=brief(answer))
        if answer is None:
            told = _("Your {name} returned nothing. Is a return missing?", name=self.name_of(rule))
        return RuleFault(rule, f"{told} {problem}")

    def _helpers_fault(self, error: RuleFault, asked: str, arguments: tuple[Any, ...]) -> RuleFault | None:
        """Blames a helper that is named after a rule, if all goes well with the kit's in its place."""
        rule, fault = error.function, error.fault
        if rule not in self.functions or (fault and fault.kind == "unsolved"):
            return None
        helpers = helpers_of(self.functions[rule])
        for helper in filter(helpers.__contains__, self.book.contracts):
            with Program(self.functions[rule]).replacing(helpers[helper], self.book.own(helper)):
                if not guard.call(self.namespace[asked], *arguments).fault:
                    return RuleFault(rule, _helper_words(helper, self.name_of(rule), fault), fault)
        return None

    def _replacement(self, name: str, ours: Function) -> Function:
        """The learner's function, made safe: it gets copies, and its answer is tidied or refused."""
        contract, function = self.book.contracts[name], self.functions[name]

        def replacement(*arguments: Any) -> Any:
            running = _running.get()[1]
            if name in running:  # A house rule may build on the kit's rule of the same name.
                return ours(*arguments)
            fresh = [copy(argument) for copy, argument in zip(contract.takes, arguments, strict=True)]
            token = _running.set((self, (*running, name)))
            try:
                outcome = guard.call(function, *fresh, then=contract.gives.read)
            finally:
                _running.reset(token)
            if fault := outcome.fault:
                if isinstance(fault.error, RuleFault):
                    raise fault.error
                raise RuleFault(name, fault.describe(self.name_of(name)), fault)
            if isinstance(outcome.value, Misshapen):
                needed = _("The game needs: {form}.", form=contract.gives.words)
                raise self._bad_answer(name, outcome.value.answer, needed)
            if problem := contract.nonsense(outcome.value, *arguments):
                raise self._bad_answer(name, outcome.value, problem)
            return outcome.value

        return replacement


Using = Rules | Mapping[str, Function] | Iterable[Function] | Function | None


def _by_name(using: Mapping[str, Function] | Iterable[Function] | Function | None) -> dict[str, Function]:
    if using is None:
        return {}
    if isinstance(using, Mapping):
        named = list(using.items())
    else:
        given = using if isinstance(using, Iterable) and not isinstance(using, str) else [using]
        named = [(getattr(item, "__name__", ""), item) for item in given]
    for name, function in named:
        if not callable(function):
            told = _("using= takes functions, but got {value}.", value=brief(function))
            advice = _("Write the function's name alone, with no quotes and no (): using=[step_targets]")
            raise plainly(TypeError(f"{told} {advice}"))
        if name not in games.rule_names():  # Every game accepts one mapping of all a learner's functions.
            close = difflib.get_close_matches(str(name), games.rule_names(), 1)
            advice = _('Name its rule: using={"neighbors": function}')
            advice = _("Did you mean {name}?", name=close[0]) if close else advice
            raise plainly(ValueError(_("No rule is called {name!r}.", name=name) + " " + advice))
    return dict(named)


def _helper_words(helper: str, name: str, fault: Fault | None) -> str:
    cause = _("Your {helper} is the cause: {name} calls it, and works with the kit's {helper}.")
    lines = [cause.format(helper=helper, name=name)]
    if fault and fault.place and fault.place.function == helper:
        lines.append(fault.describe(helper))
    elif fault and fault.kind == "exception":
        lines.append(_("With yours, Python says: {error}.", error=fault.error_text))
    lines.append(_("Run kit.check({helper}), and look at what it returns.", helper=helper))
    return "\n".join(lines)


def _rebuild(package: str, functions: Mapping[str, Function]) -> Rules:
    """Unpickles a game's rules."""
    return cast(Rules, import_module(f"{package}.contracts").RULEBOOK.plug(functions))

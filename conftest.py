"""What the tests, the docs' examples and the notebooks have in common."""

import gc
import os
import sys
import tempfile

import psutil
import pytest

# One for each worker: kernels that share a history file can print that it is locked.
IPYTHON_FOLDER = tempfile.TemporaryDirectory(prefix="ipython-", ignore_cleanup_errors=True)

# The tests start Python hundreds of times, and each would compile the kit again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

WITHOUT_SLOW = "not slow"


def is_picked_by_path(config):
    return config.args_source is config.ArgsSource.ARGS


def pytest_configure(config):
    config.option.nbval_sanitize_with = config.rootpath / "tests" / "data" / "nbval_sanitize.cfg"
    if not is_picked_by_path(config) and not config.option.markexpr:
        config.option.markexpr = WITHOUT_SLOW


def pytest_terminal_summary(terminalreporter, config):
    if config.option.markexpr == WITHOUT_SLOW:
        terminalreporter.write_line("The slow tests were left out. To run them: pytest -m slow")


def pytest_xdist_auto_num_workers(config):
    """The whole suite runs on several cores; tests picked by path run in one process."""
    if is_picked_by_path(config):
        return 0
    process = psutil.Process()
    return min(4, len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """nbval starts its kernel here: give it the settings under which the outputs were saved."""
    if item.path.suffix != ".ipynb":
        return (yield)
    from kit.authoring.execute import KERNEL_ENVIRONMENT

    with pytest.MonkeyPatch.context() as patch:
        for name, value in (KERNEL_ENVIRONMENT | {"IPYTHONDIR": IPYTHON_FOLDER.name}).items():
            patch.setenv(name, value)
        return (yield)


@pytest.fixture(autouse=True)
def only_the_courses_exercises(monkeypatch):
    """An exercise that one test or example adds must not reach the next."""
    monkeypatch.setattr("kit.tutor.catalog._added", {})


@pytest.fixture(autouse=True)
def time_to_find_a_slip(monkeypatch):
    """On a slow machine the search gives up and the kit says less. No test should depend on that."""
    monkeypatch.setattr("kit.tutor.diagnosis.slips.experiments.SEARCH_SECONDS", 5.0)


@pytest.fixture(autouse=True)
def a_settled_language():
    """The kit remembers the language that it first finds, which must not be one that another test has set."""
    from kit import language

    language.spoken.cache_clear()
    language.translations.cache_clear()
    language.translations()


@pytest.fixture(autouse=True)
def no_garbage_timer(request):
    """Hypothesis leaves a callback in `gc`, which fails if it is called deep in a runaway recursion."""
    callbacks = gc.callbacks[:]
    if not request.node.get_closest_marker("hypothesis"):
        gc.callbacks.clear()
    yield
    gc.callbacks[:] = dict.fromkeys([*callbacks, *gc.callbacks])


def pytest_unconfigure():
    IPYTHON_FOLDER.cleanup()

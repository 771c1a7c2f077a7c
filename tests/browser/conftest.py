import os
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from browser import servers
from browser.pages import opened


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)
            item.add_marker(pytest.mark.slow)


# Playwright keeps an event loop running while it is open, which other tests must not find.
@pytest.fixture(scope="module")
def chromium():
    if not servers.find_chromium():
        give_up = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        give_up("no Chromium or Chrome on PATH (or name one in KIT_TEST_BROWSER)")
    with servers.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`server("lab")`, `server("notebook")` or `server("voila")`, each started when first asked for."""
    with ExitStack() as stack:
        yield cache(lambda app: stack.enter_context(servers.Server(tmp_path_factory.mktemp(app), app)))


@pytest.fixture
def open_notebook(chromium, server):
    """`open_notebook(path or cell sources, app="lab", run=True, beside=[...], has_touch=True, ...)`."""
    with ExitStack() as stack:
        yield lambda notebook, *, app="lab", **options: stack.enter_context(
            opened(chromium, server(app), notebook, **options)
        )


@pytest.fixture(scope="module")
def run_cells(chromium, server):
    """`run_cells(sources)`: a file's tests share one page and kernel, since loading Jupyter is slow."""
    with opened(chromium, server("lab"), [""], run=False) as notebook:
        yield notebook.start_over

"""Reading whose work a file is, and the history of an answer."""

import pytest

from kit.tutor.saved_work.versions import Learner, history_of, learner_in


def notebook(**cells):
    history = {"learner": {"id": "a1", "name": "Ada"}, "cells": cells}
    return {"cells": [], "metadata": {"kit_history": history}}


def test_a_manifest_and_a_notebook_name_their_learner():
    assert learner_in({"format": 3, "id": "a1", "name": " Ada "}) == learner_in(notebook()) == ("a1", "Ada")
    assert learner_in({"format": 2, "name": "Ada"}) == Learner("", "Ada")


@pytest.mark.parametrize("odd", [None, [], {"id": 3, "name": None}, {"cells": [], "metadata": 3, "id": "x"}])
def test_odd_data_names_nobody(odd):
    assert learner_in(odd) == Learner()


def test_an_answers_history_has_times_verdicts_and_help():
    versions = [
        {"time": 9, "source": "def count(x): 2", "exercise": "count", "verdict": "passed", "checked": 10},
        {"time": 1, "source": None, "exercise": "count", "help": ["hint 1"]},
        {"time": 5, "source": "def count(x): 1", "exercise": "wanted", "verdict": "failed"},
        {"time": "soon", "source": 7},
        None,
    ]
    document = notebook(a={"versions": versions}, b={"versions": [{"source": "def counter(): 3"}]}, c=4)
    found = [(one.time, one.verdict, one.help) for one in history_of(document, "count")]
    assert found == [(1, "", ("hint 1",)), (5, "", ()), (9, "passed", ())]
    assert history_of({"cells": []}, "count") == []

"""New editions, older releases, and a seeded walk of two learners between three computers."""

import itertools
import json
import os
import random
import shutil
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import nbformat
import pytest
import worked_lessons
from worked_lessons import answer, answer_in, code_of, now, texts_in, type_into

import kit
from kit.authoring import handout
from kit.language import speaking
from kit.tutor import lessons
from kit.tutor.saved_work import files, merge, restoring, versions

NAME = "01_board.ipynb"
SOLVED = files.shipped_lessons() / "solutions"


@cache
def edition(language="en", name=NAME, parts=()):
    with speaking(language):
        return handout.learner_copy(SOLVED / name, parts)


def blank(text):
    return [cell["source"] for cell in files.document_in(text.encode())["cells"]]


@pytest.fixture(params=["first", "second_en", "second_pl", "second_cs"])
def released(request, data):
    """Lesson 01 as a release handed it out."""
    with zipfile.ZipFile(data / "released_lessons.zip") as archive:
        return archive.read(f"{request.param}/{NAME}")


def test_an_untouched_lesson_of_any_release_becomes_todays(folder, released):
    (folder / NAME).write_bytes(released)
    assert restoring.renew(folder, {NAME: edition()}) == []
    assert json.loads((folder / NAME).read_bytes()) == json.loads(edition())


def test_an_older_packs_untouched_lesson_changes_nothing(folder, released):
    (folder / NAME).write_text(edition(), encoding="utf-8")
    with zipfile.ZipFile("old.zip", "w") as archive:
        archive.writestr("kit-pack.json", json.dumps({"format": 2, "saved": {NAME: 2**32}}))
        archive.writestr(NAME, released)
    kit.restore()
    assert (folder / NAME).read_text(encoding="utf-8") == edition()


def test_answers_and_restored_copies_of_any_release_move_into_todays_lesson(folder, released):
    lesson, copy = folder / NAME, folder / "01_board (restored 2).ipynb"
    lesson.write_bytes(released)
    wrong = answer(lesson, "in_bounds", "False")
    shutil.copy(lesson, copy)
    right = answer(copy, "in_bounds", "True", shows_a_pass=True)
    other = answer(lesson, "neighbors", "set()")
    type_into(lesson, "mine = 1")
    assert "newest edition" in restoring.renew(folder, {NAME: edition("pl")})[0]
    assert list(folder.iterdir()) == [lesson] and wrong in texts_in(lesson)
    assert set(code_of(lesson)) - set(blank(edition("pl"))) == {right, other, "mine = 1"}
    assert len(code_of(lesson)) == len(blank(edition("pl"))) + 1
    nbformat.validate(json.loads(lesson.read_bytes()))


def test_an_answer_whose_cell_has_gone_stays_in_the_lesson(folder):
    lesson = folder / NAME
    lesson.write_text(edition(), encoding="utf-8")
    mine = answer(lesson, "in_bounds", "True")
    new = files.document_in(edition().encode())
    new["cells"].remove(worked_lessons.cell_of(new, "in_bounds"))
    new["metadata"]["kit"] |= merge.stamp(new["cells"])
    before = code_of(lesson)
    restoring.renew(folder, {NAME: json.dumps(new)})
    assert code_of(lesson) == before and mine in before


def test_an_answer_that_was_cut_and_pasted_is_not_hidden_by_its_stub(folder):
    lesson = folder / NAME
    lesson.write_text(edition(), encoding="utf-8")
    mine, notebook = answer(lesson, "in_bounds", "True"), files.read_document(lesson)
    worked_lessons.cell_of(notebook, "in_bounds")["id"] = "pasted"
    worked_lessons.save(lesson, notebook)
    restoring.renew(folder, {NAME: edition("cs")})
    assert [text for text in code_of(lesson) if "def in_bounds(" in text] == [mine]


@pytest.mark.parametrize("has_worked", [True, False])
def test_a_part_that_the_site_no_longer_holds_stays_if_it_has_work(folder, has_worked):
    name = "02_movement.ipynb"
    first, second = lessons.of_the_course()["02_movement"].parts[:2]
    (lesson := folder / name).write_text(edition("en", name, (first.id,)), encoding="utf-8")
    mine = answer(lesson, first.exercises[0], "set()") if has_worked else None
    restoring.renew(folder, {name: edition("en", name, (second.id,))})
    kept = (first.id, second.id) if has_worked else (second.id,)
    expected = files.document_in(edition("en", name, kept).encode())
    document = files.read_document(lesson)
    assert [cell["id"] for cell in document["cells"]] == [cell["id"] for cell in expected["cells"]]
    assert merge.about(document)["parts"] == merge.about(expected)["parts"]
    assert not has_worked or answer_in(lesson, first.exercises[0]) == mine


class Place:
    """One learner's folder on one computer, and a model of it: each text, and the texts that it grew from."""

    def __init__(self, folder, learner, chance):
        self.folder, self.learner, self.chance = folder, learner, chance
        self.lesson, self.has_page = folder / NAME, chance.random() < 0.6
        self.known = {}
        folder.mkdir()
        self.lesson.write_text(edition(), encoding="utf-8")

    def edit(self, grew_from):
        notebook, chance = files.read_document(self.lesson), self.chance
        cells = notebook["cells"]
        own = [cell for cell in cells if cell["id"].startswith("own")]
        kind = chance.choice(["answer", "answer", "add", "change", "move"]) if own else "add"
        exercise = chance.choice(["in_bounds", "neighbors"])
        cell = worked_lessons.cell_of(notebook, exercise) if kind == "answer" else None
        if kind == "add":
            cell = {"id": f"own{now()}", "cell_type": "code", "metadata": {}, "outputs": [], "source": ""}
            cells.insert(chance.randrange(4), cell)
        cell = cell or chance.choice(own)
        if kind == "move":
            cells.remove(cell)
            cells.insert(chance.randrange(4), cell)
        else:
            head = f"def {exercise}(cell): return " if kind == "answer" else ""
            cell["source"] = f"{head}'{self.learner} {now()}'"
            grew_from[cell["source"]] = set(self.known.get(cell["id"], ()))
            if self.has_page:
                self.record(notebook, cell, chance.choice(["", "failed", "passed"]))
        worked_lessons.save(self.lesson, notebook)

    def record(self, notebook, cell, verdict):
        records = notebook["metadata"].setdefault(versions.HISTORY, {}).setdefault("cells", {})
        history = versions.grown(versions.versions_in(records.get(cell["id"])), cell["source"], now(), "code")
        history[-1] = replace(history[-1], verdict=verdict, checked=now())
        records.setdefault(cell["id"], {})["versions"] = [one.as_json() for one in history]
        self.note_what_is_shown(notebook)

    def note_what_is_shown(self, notebook=None):
        for cell in (notebook or files.read_document(self.lesson))["cells"]:
            if cell["source"].endswith("'") and self.learner in cell["source"]:
                self.known.setdefault(cell["id"], set()).add(cell["source"])

    def pack(self, target):
        os.chdir(self.folder)
        shutil.copy(kit.pack(self.learner), target)
        self.note_what_is_shown()
        return target, self.learner, {key: set(texts) for key, texts in self.known.items()}

    def restore(self, path, learner, known):
        if learner != self.learner:
            before = self.lesson.read_bytes()
            with pytest.raises(restoring.SomebodyElses, match=learner):
                restoring.bring_back(self.folder, [path])
            assert self.lesson.read_bytes() == before
            return
        before = self.lesson.read_bytes()
        restoring.bring_back(self.folder, [path])
        if (once := self.lesson.read_bytes()) != before:
            self.note_what_is_shown(files.document_in(before))
        restoring.bring_back(self.folder, [path])
        assert self.lesson.read_bytes() == once
        for key, texts in known.items():
            self.known.setdefault(key, set()).update(texts)

    def check(self, grew_from):
        texts = texts_in(self.lesson) | {
            one["source"]
            for record in restoring.Owner.of(self.folder).packed.get(NAME, {}).values()
            for one in record["versions"]
        }
        assert set().union(*self.known.values()) <= texts
        assert not any(f"'{other} " in str(texts) for other in {"Ada", "Ben"} - {self.learner})
        shown = {cell["id"]: cell["source"] for cell in files.read_document(self.lesson)["cells"]}
        for key, known in self.known.items():
            assert shown[key] in grew_from
            assert not any(shown[key] in grew_from[text] for text in known), "an older version came back"


@pytest.mark.parametrize("seed", range(int(os.environ.get("KIT_WORK_SEEDS", "3"))))
def test_any_order_of_work_loses_nothing_and_mixes_nobody_up(folder, seed):
    chance, grew_from, places, packs = random.Random(seed), {}, [], []
    for learner in ("Ada", "Ben"):
        places += [Place(folder / f"{learner}{computer}", learner, chance) for computer in range(3)]
        packs.append(places[-1].pack(folder / f"{learner}.zip"))
        for place in places[-3:]:
            place.restore(*packs[-1])
    for step in range(70):
        place = chance.choice(places[:3] * 3 + places[3:])
        match chance.choice(["edit"] * 4 + ["pack", "restore"] * 2 + ["run", "edition"]):
            case "edit":
                place.edit(grew_from)
            case "run":
                worked_lessons.save(place.lesson, files.read_document(place.lesson))
            case "pack":
                packs.append(place.pack(folder / f"{step}.zip"))
            case "restore":
                place.restore(*chance.choice(packs + packs[-2:] * 3))
            case "edition":
                restoring.renew(place.folder, {NAME: edition(chance.choice(["en", "pl", "cs"]))})
        place.check(grew_from)

    last = [place.pack(folder / f"last{number}.zip")[0] for number, place in enumerate(places[:3])]
    results = set()
    for number, order in enumerate(itertools.permutations(last)):
        fresh = Place(folder / f"fresh{number}", "Ada", chance)
        for path in order:
            restoring.bring_back(fresh.folder, [path])
        results.add((tuple(code_of(fresh.lesson)), frozenset(texts_in(Path(fresh.lesson)))))
    assert len(results) == 1

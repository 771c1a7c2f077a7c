"""Every question is answered as a learner would: from what is printed, by rules that are not the kit's."""

import html
import re
import subprocess
import sys
from collections import Counter

import pytest
from click.testing import CliRunner
from paper_rules import RULES, TILES, Card, back, shortest_chains

import kit
from kit import banana, flower
from kit.authoring.materials import pages, programs, questions, sheets
from kit.cli import main
from kit.tutor import catalog, lessons

EARLY = [part for lesson in lessons.of_the_course().values() if lesson.name < "08" for part in lesson.parts]
MOVES = {"right": (0, 1), "left": (0, -1), "up": (-1, 0), "down": (1, 0)}


def tiles_with(board, *marks):
    return {tile for tile, there in board.items() if set(marks) & set(there)}


def in_order(call):
    """The call without its keywords, since the rules here have other names for their parameters."""
    return re.sub(r"\b(?!my_turn)\w+=", "", call)


def names_in(figure):
    board = figure.board or {}
    return {
        "occupied": tiles_with(board, "butterfly", "firebug"),
        "insects": tiles_with(board, "butterfly"),
        "flowers": {tile: mark for tile, marks in board.items() for mark in marks if mark in flower.FLOWERS},
        "tasks": [],
    } | {name: row[0] if name == "card" else row for name, row in figure.cards.items()}


def read(figure):
    return tiles_with(figure.board, "shaded") if figure.board else eval(figure.text, dict(RULES))


def with_code(lines):
    constants = {name: getattr(flower, name) for name in ("ROWS", "COLS", "CELLS", "DIRECTIONS")}
    constants |= {name: getattr(banana, name) for name in ("TRUE_COLOR", "TRUE_THING", "MAX_TOKENS")}
    exec("\n".join(lines), namespace := RULES | constants)
    return namespace


def followed(source, board):
    """The tile where the commands end, or the cards that they pick."""
    path, cards = list(tiles_with(board or {}, "ring")), []

    def command(down, right):
        return lambda steps=1: path.extend(
            [(path[-1][0] + n * down, path[-1][1] + n * right) for n in range(1, steps + 1)]
        )

    exec(
        source,
        {name: command(*way) for name, way in MOVES.items()}
        | {"pick": lambda *card: cards.append(" ".join(card))},
    )
    assert not board or set(path) <= TILES - tiles_with(board, "firebug")
    return {path[-1]} if board else ", ".join(cards) or "no cards"


def verdicts(question):
    """Whether each choice is right."""
    given, figures = question.given, [choice.figure for choice in question.choices]
    if question.exercise.commands:
        outcome = followed("\n".join([*question.code, given.text]), given.board)
        return [(read(one) if one.board else one.text) == outcome for one in figures]
    if question.kind == "which":
        firsts = [
            one.cards[""][0] if one.cards else tiles_with(one.board, "butterfly") if one.board else read(one)
            for one in figures
        ]
        return [
            eval(given.text, RULES | names_in(given) | {question.exercise.parameters[0]: one})
            == question.sought
            for one in firsts
        ]
    if question.kind == "catch":
        claims = [one.text.removeprefix("assert ") for one in figures]
        assert all(eval(claim, dict(RULES)) for claim in claims)
        return [not eval(claim, with_code(question.code)) for claim in claims]
    if question.kind == "bug":
        return bug_verdicts(question)
    if question.exercise.name == "jump_path":
        return [
            read(one) in eval(given.text, names_in(given) | {"jump_path": shortest_chains}) for one in figures
        ]
    return [read(one) == eval(in_order(given.text), RULES | names_in(given)) for one in figures]


def bug_verdicts(question):
    call, names, lines = question.given.text, names_in(question.given), list(question.code)
    if "GameTree" in call:
        names["GameTree"] = kit.GameTree
    wrong = eval(call, with_code(lines) | names)
    at = question.slip.line - 1
    lines[at] = re.match(" *", lines[at])[0] + question.slip.mended
    mended = eval(call, with_code(lines) | names)
    assert mended != wrong
    if question.exercise.name not in ("jump_path", "flowers_under"):  # These have several right answers.
        assert mended == eval(in_order(call), RULES | names_in(question.given))
    return [read(question.right.figure) == wrong]


def check(question):
    if question.key:
        pattern = re.escape("\n".join(question.code)).replace("___", ".+")
        assert sorted(question.code) == sorted(question.key) or re.fullmatch(pattern, "\n".join(question.key))
        assert list(question.code) != list(question.key)
        return
    marked = [choice.is_right for choice in question.choices]
    assert verdicts(question) == marked, question
    assert marked.count(True) == 1
    assert len({repr(choice.figure) for choice in question.choices}) == len(marked)
    assert question.kind == "catch" or all(one.meaning for one in question.choices if not one.is_right)


def papers_for(word, names, seed=1):
    return sheets.papers(word, pages._tests_on(pages.course())[word][1], names, seed)


@pytest.mark.slow
def test_everything_that_can_be_asked_has_exactly_one_right_answer():
    tasks = [task for _lesson, part in pages.parts_in(pages.choose([])) for task in sheets.tasks_of(part)]
    tasks = [task for task in tasks if task.name != "first_win"]  # The first sheet has no code.
    kinds = (questions.applying, questions.of_any_size, questions.debugging, questions.completing)
    asked = [question for task in tasks for kind in kinds for question in kind(task)]
    assert len(asked) > 1500
    for question in asked:
        check(question)


@pytest.mark.parametrize("seed", range(3))
def test_sheets_and_papers_are_whole_and_right(seed):
    for part in EARLY:
        side = sheets.worksheet(part, seed)
        assert len(side.ticket) == 3 and len(side.questions) >= 2, part.id
        assert len({question.topic for question in side.all}) == len(side.all)
        for question in side.all:
            check(question)
    for word in pages._tests_on(pages.course()):
        (paper,) = papers_for(word, ["Ada"], seed)
        assert len(paper.all) >= 4, word
        for question in paper.all:
            check(question)


def answers_to(side, name):
    figures = [one.right.figure for one in side.all if one.exercise.name == name and one.kind == "apply"]
    return [one.text or frozenset(read(one)) for one in figures]


@pytest.mark.parametrize("seed", range(10))
def test_a_sheets_answers_and_cases_vary(seed):
    sides = {part.id: sheets.worksheet(part, seed) for part in EARLY}
    for part, name in [("0.1", "round_points"), ("0.1", "single_jumps"), ("4.1", "count_in_column")]:
        answers = answers_to(sides[part], name)
        assert len(set(answers)) == len(answers) > 1, name
    for part, side in sides.items():
        for name in {one.exercise.name for one in side.all}:
            answers = answers_to(side, name)
            assert len(set(answers)) >= min(2, len(answers)), (part, name)
    assert len({repr(one.given) for one in sides["0.1"].all}) == len(sides["0.1"].all)
    asked = [one for one in sides["1.1"].all if one.kind == "which"]
    offered = Counter(read(choice.figure) for one in asked for choice in one.choices)
    assert {one.sought for one in asked} == {True, False}
    assert max(offered.values()) <= 2


def test_the_first_row_off_the_board_is_asked_about():
    asked = questions.applying(catalog.find("in_bounds"))
    assert {-1, 4} <= {read(choice.figure)[0] for one in asked for choice in one.choices}


@pytest.mark.parametrize("seed", range(3))
def test_a_sheet_prints_no_marked_answer_whole_and_the_plan_warns_of_one_with_a_slip(seed):
    for part in EARLY:
        for question in sheets.worksheet(part, seed).all:
            body = [line.strip() for line in programs.solution(question.exercise)[1:]]
            if question.kind == "trace":
                assert [line.strip() for line in question.code[-len(body) :]] != body
    files = pages.for_parts(pages.choose(["0a.1", "3.3"]), seed)
    assert b"def jump_targets" not in files["3.3/worksheet.html"]
    assert [b"most of a marked answer" in files[f"{one}/plan.html"] for one in ("0a.1", "3.3")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("word", list(pages._tests_on(pages.course())))
def test_a_class_gets_different_papers_that_are_about_equally_hard(word):
    papers = papers_for(word, ["Ada"] * 2 + [f"Learner {n}" for n in range(28)])
    assert len({tuple(question.topic for question in paper.all) for paper in papers}) == 30
    assert (
        len({tuple((one.kind, one.exercise, len(one.choices)) for one in paper.all) for paper in papers}) == 1
    )
    sizes = [sum(question.size for question in paper.all) for paper in papers]
    assert max(sizes) < 1.16 * min(sizes)


def test_a_newcomer_changes_nobodys_questions():
    assert papers_for("3", ["Ada", "Bo"])[1].sides == papers_for("3", ["Cy", "Ada", "Bo"])[2].sides


def letters_of(text):
    return re.sub(r"\W", "", text)


def test_each_plan_holds_all_its_parts_notes_skills_and_tasks():
    everything = pages.choose([])
    files = pages.for_parts(everything, seed=1)
    for _lesson, part in pages.parts_in(everything):
        plan = letters_of(html.unescape(re.sub(r"<[^>]*>", "", files[f"{part.id}/plan.html"].decode())))
        for text in [*part.notes.split("\n\n"), *part.skills, *part.steps, *part.exercises, *part.stretch]:
            assert letters_of(text) in plan, (part.id, text)
        times = re.findall(r"<th>(\d+)\u2013(\d+)", files[f"{part.id}/plan.html"].decode())
        assert [begin for begin, _end in times] + ["45"] == ["0"] + [end for _begin, end in times]
        assert "**Discuss:**" not in part.notes or part.notes.endswith(".)"), part.id  # It has its answer.


def test_the_first_period_and_the_search_need_only_their_plans():
    files = pages.for_parts(pages.choose(["0.1", "3.3"]), seed=1)
    first, search = (files[f"{part}/plan.html"].decode() for part in ("0.1", "3.3"))
    for words in ("Play now", "Shift", "Download my work", "Shuffle the 20 tiles", "Shuffle the 109 cards"):
        assert words in first
    for words in ("def walk_targets", "def spread_rumor", "In which order", "The oldest comes out first."):
        assert words in search
    assert re.findall(r"<li><b>(\d+)</b>", search) == ["10", "13", "19", "29"]


def test_each_card_has_its_own_back():
    page = pages.games_to_print()["games/banana.html"].decode()
    sides = [
        [Card(*one) for one in re.findall(r"art-card-(\w+)-(\w+)", side)]
        for side in page.split("<main")[1:13]
    ]
    assert [list(map(back, front)) for front in sides[::2]] == sides[1::2]
    copies = Counter(frozenset([card, back(card)]) for front in sides[::2] for card in front)
    assert Counter(copies.values()) == {4: 25, 3: 3}


def test_the_map_names_only_parts_that_exist_and_lists_them_all():
    parts = [part for _lesson, part in pages.parts_in(pages.choose([]))]
    for curriculum in pages.paper.CURRICULA:
        pages.choose([word for standard in curriculum.standards for word in standard.parts.split()])
    page = pages.curriculum()["curriculum.html"].decode()
    assert all(f"<b>{part.id}</b>" in page for part in parts)


def test_the_rules_are_given_for_exercises_that_exist():
    assert set(" ".join(pages.paper._NEEDED_BY.values()).split()) <= catalog.everything().keys()


def materials(*words):
    return CliRunner().invoke(main, ["materials", *map(str, words)])


def test_the_command_keeps_names_as_text_and_its_keys_as_they_were(tmp_path):
    roster, out = tmp_path / "9b.csv", tmp_path / "out"
    roster.write_text("name\nAda <script>Novak\nŽofie {{ Bílá }}\n", encoding="utf-8")
    assert materials(out, "--lesson", "3.1", "--roster", roster).exit_code == 0
    assert {path.name for path in (out / "3.1").iterdir()} == {"plan.html", "worksheet.html", "answers.html"}
    papers, key = ((out / f"tests/9b/3-{name}.html").read_text("utf-8") for name in ("papers", "key"))
    assert re.findall("<bdi>(.*?)</bdi>", papers) == ["Ada &lt;script&gt;Novak", "Žofie {{ Bílá }}"]
    assert "<script>Novak" not in key
    seed = int((out / "seed.txt").read_text())
    assert str(seed) not in papers
    letters = [
        one.letter
        for paper in papers_for("3", ["Ada <script>Novak", "Žofie {{ Bílá }}"], seed)
        for one in paper.all
        if not one.is_open
    ]
    assert re.findall("<td><b>(.)</b>", key) == letters
    assert materials(out, "--lesson", "3.2", "--roster", roster).exit_code == 0
    assert (out / "tests/9b/3-key.html").read_text("utf-8") == key
    links = re.findall('href="(.*?)"', (out / "index.html").read_text("utf-8"))
    assert {"3.1/plan.html", "3.2/answers.html", "tests/9b/flower-key.html"} <= set(links)
    assert all((out / link).is_file() for link in links)


def test_the_command_writes_over_no_other_page_and_knows_its_parts(tmp_path):
    (tmp_path / "index.html").write_text("A site")
    assert "nothing was written" in materials(tmp_path, "--lesson", "9.1").output
    assert "There is no part 3.9" in materials(tmp_path, "--lesson", "3.9").output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["A site"]


OWN = '''
import kit

def double_all(numbers):
    """Each number, twice as <large>."""
    return [2 * number for number in numbers]

def size_of(thing):
    return 1

slip = kit.Mistake("adds", "Adding two", "It adds.", lambda numbers: [n + 2 for n in numbers])
cases = [([n, n + 3],) for n in range(12)]
kit.add_exercise(kit.Exercise(double_all, lesson="doubles", cases=cases, hints=["Loop."], mistakes=[slip]))
kit.add_exercise(kit.Exercise(size_of, lesson="odd", cases=[(object(),)], hints=["Look."]))
'''


def test_a_teachers_exercises_get_questions_and_the_pages_speak_their_language(tmp_path):
    (tmp_path / "ours.py").write_text(OWN)
    words = ["out", "--exercises", "ours.py", "--lesson", "doubles,odd,3.3", "--language", "pl"]
    run = subprocess.run(
        [sys.executable, "-m", "kit", "materials", *words], cwd=tmp_path, capture_output=True, check=True
    )
    assert b"size_of" in run.stdout
    answers = (tmp_path / "out/doubles/answers.html").read_text("utf-8")
    assert "Adding two" in answers and "&lt;large&gt;" in answers
    assert (tmp_path / "out/tests/doubles-key.html").is_file()
    assert [path.name for path in (tmp_path / "out/odd").iterdir()] == ["plan.html"]
    plan = (tmp_path / "out/3.3/plan.html").read_text("utf-8")
    assert all(words in plan for words in ("Przeszukiwanie", "napisać przeszukiwanie", "Przy tablicy"))
    assert (
        re.search("40\u201342<td>.*Do dyskusji", plan) and "Predict" not in plan and "rumor goes" not in plan
    )

"""The table on a simulated clock, pressed as a person would press it."""

import pytest
from banana.tables import control, drawn, press, start
from ipywidgets import Button
from ipywidgets.widgets.widget import _instances as open_widgets

from kit import IllegalAction, banana
from kit.banana import Game, Grab, Reveal, TakeBanana
from kit.banana.display.layout import layout_for, middle_of
from kit.banana.display.results import button_box
from kit.banana.display.widget import BananaTable
from kit.banana.players import seat_players
from kit.banana.session import Session
from kit.view.board import descendants
from kit.view.canvas import bounds
from kit.view.clock import SimulatedClock
from kit.view.scene import without_small_print

TASKS = [("yellow", "strawberry"), ("green", "whale")]  # red or blue, bananas or frogs
RIGHT, WRONG = ("red", "hat"), ("pink", "hat")
BUTTON = button_box(layout_for(1, 1))
NEXT = middle_of(BUTTON)


@pytest.fixture
def sit():
    tables = []

    def open_table(people=1, bots=("easy",), *, game=None, using=(), keys=None, animate=False):
        seats = seat_players(people, bots, keys)
        game = (game or Game.deal(len(seats), seed=1)).with_rules(using)
        tables.append(BananaTable(Session(game, seats, seed=1, animate=animate, clock=SimulatedClock())))
        return tables[-1]

    yield open_table
    for table in tables:
        table.close()


def test_nothing_starts_before_start_and_a_countdown(sit):
    table = sit(1, ["hard"])
    table.clock.advance(600)
    press(table, 0)
    assert (table.state, table.message) == (Game.deal(2, seed=1), "Press Start first.")
    control(table, "Start").click()
    for number in "321":
        assert f"then grab! | {number}" in drawn(table)
        press(table, 0)
        assert table.state.phase == "ready"
        table.clock.advance(0.71)
    assert table.state.phase == "race"
    assert all(" ".join(task) in table.message for task in table.state.tasks)


def test_bots_race_on_timers_and_the_judging_waits_for_the_person(sit):
    table = start(sit(1, ["hard", "medium"]))
    table.clock.advance(600)
    assert (table.state.round, table.state.phase) == (1, "ready")
    assert table.state.cards[1] > 0


def test_bots_alone_play_to_the_winners(sit):
    table = start(sit(0, ["hard"] * 5))
    press(table, 0)
    assert "on their own" in table.message
    table.clock.advance(600)
    assert table.state.phase == "over"
    assert f"with {max(table.state.cards)} cards" in table.message
    assert table.message in drawn(table)


@pytest.mark.parametrize(
    "stop",
    [lambda table: control(table, "Pause").click(), BananaTable.close, BananaTable.on_hidden],
    ids=["paused", "closed", "cleared"],
)
def test_bots_stop(sit, stop):
    table = start(sit(0, ["hard", "hard"]))
    before = table.state
    stop(table)
    table.clock.advance(600)
    assert table.state is before


def test_a_paused_race_takes_no_grabs_and_resumes(sit):
    table = start(sit())
    control(table, "Pause").click()
    press(table, 0)
    assert (table.state.grabs, table.message) == (((), ()), "Press Resume first.")
    start(table).clock.advance(600)
    assert (table.state.round, table.state.phase) == (1, "ready")


def test_watching_can_be_paused_at_a_judging(sit):
    table = start(sit(0, ["hard", "hard"]))
    table.apply(TakeBanana(0))
    control(table, "Pause").click()
    table.clock.advance(600)
    assert table.state.round == 1


def test_too_late_takes_nothing_and_costs_nothing(sit):
    table = start(sit(2, [], game=Game([[RIGHT, WRONG, WRONG, WRONG]], TASKS)))
    table.type_key("7")
    table.clock.advance(0.3)
    table.type_key("q")
    assert table.message.startswith("Too late! Player 2")
    assert "Too late!" in drawn(table)
    assert table.state.grabs == ((), (RIGHT,))
    table.clock.advance(1.3)
    assert "Too late!" not in drawn(table)
    table.type_key("q")
    table.clock.advance(0.55)
    table.type_key("q")  # one's own grab is no surprise
    assert table.state.grabs == ((WRONG, WRONG), (RIGHT,))


def test_a_click_just_after_a_bots_grab_is_too_late(sit):
    table = start(sit(1, ["hard"], game=Game([[RIGHT, WRONG]], TASKS)))
    while not table.state.grabs[1]:
        table.clock.step()
    assert table.message == "Kiki grabs: red hat.\nPile 0 now shows: pink hat."
    press(table, 0)
    assert table.state.tops == (WRONG,)


@pytest.mark.parametrize(("seconds", "again"), [(0.1, True), (0.4, False), (0.9, True)])
def test_a_quick_second_grab_counts_if_the_card_matches_and_otherwise_says_why_not(sit, seconds, again):
    table = start(sit(2, [], game=Game([[RIGHT, RIGHT, WRONG]], TASKS)))
    press(table, 0)
    for _ in range(2):
        table.clock.advance(seconds)
        press(table, 0, again=again)
    assert table.state.grabs == ((RIGHT, RIGHT), ())
    assert "Only one!" in drawn(table)
    assert table.message == "That was a double press, so the next card stays. It costs nothing."


def test_the_second_half_of_a_late_double_click_costs_nothing_either(sit):
    table = start(sit(2, [], game=Game([[RIGHT, WRONG]], TASKS)))
    press(table, 0, person=1)
    for seconds in (0.5, 0.2):
        table.clock.advance(seconds)
        press(table, 0)
    assert table.state.grabs == ((), (RIGHT,))


def test_an_early_or_empty_grab_shows_why_on_the_pile(sit):
    table = sit(2, [], game=Game([[RIGHT], []], TASKS))
    press(table, 0, person=1)
    assert "Not yet!" in drawn(table)
    press(start(table), 1)
    assert "Empty!" in drawn(table)


def test_players_read_no_piles_number_and_hear_the_race(for_players):
    table = for_players(2, [])
    heard = []
    table.session.sound = heard.append
    press(start(table), 3)
    words = table.message
    press(table, "banana", person=1)
    table.clock.advance(3)
    assert "pile" not in f"{words} {table.message} {drawn(table)}".lower()
    assert heard[:5] == ["tick", "tick", "tick", "go", "grab"]


def test_a_stream_of_one_key_grabs_once(sit):
    table = start(sit(2, [], game=Game([[WRONG] * 5], TASKS)))
    for _ in range(30):
        table.type_key("q")
        table.clock.advance(0.04)
    assert len(table.state.grabs[0]) == 1


def test_three_people_have_their_keys_on_the_piles(sit):
    table = start(sit(3, [], keys=["QWEASDZXC", "rtyfghvbn", "789uiojkl"]))
    assert set("QWEASDZXCRTYFGHVBN789UIOJKL") <= set(drawn(table).split(" | "))
    tops = table.state.tops
    for key in ["Q", "n", "8", "Shift", "m"]:
        table.type_key(key)
    assert table.state.grabs == ((tops[0],), (tops[7],), (tops[1],))
    table.type_key("g")
    assert [verdict.banana is not None for verdict in table.state.verdict] == [False, True, False]


def test_a_late_enter_does_not_skip_the_judging(sit):
    table = sit()
    table.type_key("Enter")
    table.clock.advance(2.2)
    for key in ["ArrowRight", "Enter", "ArrowDown", "Enter", "Enter"]:
        table.type_key(key)
        table.clock.advance(0.2)
    table.clock.advance(3)
    assert table.state.phase == "ready"
    assert table.state.verdict[0].right + table.state.verdict[0].wrong == (Game.deal(seed=1).tops[1],)
    table.type_key("Enter")
    table.clock.advance(3)
    assert table.state.phase == "race"


def judged(table):
    """Player 1 grabs two right cards and a wrong one, then takes the banana rightly."""
    for action in [Reveal(), Grab(0, 0), Grab(0, 0), Grab(0, 0), TakeBanana(0)]:
        table.apply(action)
    return table


SHORT = Game([[RIGHT, ("pink", "frog"), WRONG, WRONG]], TASKS * 2)


def test_the_judging_comes_step_by_step(sit):
    table = judged(sit(2, [], game=SHORT, animate=True))
    steps = ["Flipped | red | blue", "wanted: | red", "not | wanted", "1 mistake", "+ token"]
    frames = []
    while table.clock.step():
        frames.append(drawn(table))
    firsts = [next(n for n, frame in enumerate(frames) if step in frame) for step in steps]
    assert firsts == sorted(set(firsts))
    assert "had 0 + won 4" in frames[-1]
    assert "= 3 cards" in frames[-1]
    assert "pink frog: right (wanted: frog)" in repr(table)
    assert "pink hat: wrong (not wanted)" in repr(table)


def test_an_early_banana_shows_the_card_that_still_matched(sit):
    table = start(sit(game=Game([[WRONG], [RIGHT]], TASKS)))
    press(table, "banana")
    assert "too early. Still matching: pile 1 (red hat)" in table.message
    assert "was still | there" in drawn(table)
    assert "A shared win, with 0 cards each: You, Kiki!" in table.message


@pytest.mark.parametrize("players", [2, 5])
def test_the_judging_fits_when_every_card_is_grabbed(sit, players):
    table = sit(0, ["easy"] * players)
    table.apply(Reveal())
    for pile, cards in enumerate(table.state.piles):
        for _ in cards:
            table.apply(Grab(pile % 2, pile))
    table.apply(TakeBanana(0))
    assert drawn(table).count("wanted") == 93
    assert max(bounds(shape).bottom for shape in table.scene().shapes[5:-1]) < BUTTON.y


def test_the_legend_can_be_hidden_from_the_text_too(sit):
    table = sit()
    assert "True colors" in drawn(table)
    assert "green frog" in repr(table)
    control(table, "True colors").value = False
    assert "True colors" not in drawn(table) + repr(table)


def test_the_bots_level_can_be_changed(sit):
    table = sit()
    control(table, "Bots").value = "hard"
    start(table).clock.advance(6)
    assert table.state.grabs[1]


@pytest.mark.parametrize(
    ("name", "wrong", "shows"),
    [
        ("flip", lambda card: card, "Flipped | yellow | green"),
        ("wanted", lambda tasks: ({"pink"}, set()), "Wanted | pink |"),
        ("matches", lambda card, tasks: card.color == "red", "matches() | says False"),
        ("matching_piles", lambda tops, tasks: {0}, "taken | too early"),
        ("count_mistakes", lambda grabbed, tasks: len(grabbed), "3 mistakes"),
        ("cards_after", lambda held, gained, mistakes, tokens: -7, "your rule: -7 cards"),
        ("award_tokens", lambda cards, tokens: [9, 1], "\N{MULTIPLICATION SIGN}9"),
    ],
)
def test_each_wrong_rule_is_obeyed_and_credited(sit, name, wrong, shows):
    ours, theirs = judged(sit(2, [], game=SHORT)), judged(sit(2, [], game=SHORT, using={name: wrong}))
    assert shows in drawn(theirs)
    assert shows not in drawn(ours)
    assert theirs.state != ours.state
    assert any(f"Running on your {name}." in str(getattr(part, "value", "")) for part in descendants(theirs))


def unsolved(*arguments):
    raise NotImplementedError


def raises(*arguments):
    return 1 / 0


def loops(*arguments):
    while True:
        pass


def nonsense(*arguments):
    return "banana split"


@pytest.mark.parametrize(
    ("name", "faulty", "words"),
    [
        *((name, raises, "ZeroDivisionError") for name in banana.RULEBOOK.contracts),
        *((name, nonsense, "banana split") for name in banana.RULEBOOK.contracts),
        ("wanted", unsolved, "yet"),
        ("cards_after", loops, "loop"),
        ("matching_piles", lambda tops, tasks: {8}, "pile 8"),
    ],
)
def test_a_fault_is_told_and_the_game_goes_on_with_the_kits_rule(sit, name, faulty, words):
    table = judged(sit(2, [], game=SHORT, using={name: faulty}))
    assert f"stopped at your {faulty.__name__.replace('<lambda>', name)}." in table.message
    assert words in table.message
    press(table, "banana")  # the second half of a double click
    assert words in table.message
    control(table, "Use the kit's rule").click()
    assert (table.state.cards, table.state.rules.theirs) == ((3, 0), ())
    assert f"The kit's {name} stands in" in table.message
    control(table, "New game").click()
    assert table.state.rules.theirs == (name,)


def test_unwritten_rules_are_named_before_the_start_and_replaced_together(sit):
    table = sit(2, [], game=SHORT, using={"count_mistakes": unsolved, "award_tokens": unsolved})
    assert table.message.count("Your unsolved isn't written yet") == 2
    control(judged(table), "Use the kit's rule").click()
    assert (table.state.cards, table.state.tokens) == ((3, 0), (2, 1))


def test_a_fault_that_a_bot_meets_stops_the_race(sit):
    table = start(sit(1, ["hard", "hard"], using={"matches": raises}))
    table.clock.advance(600)
    assert "stopped at your raises" in table.message
    control(table, "Use the kit's rule").click()
    table.clock.advance(600)
    assert table.state.phase == "ready"


def test_prints_are_shown_for_one_round(sit):
    table = judged(
        sit(2, [], game=SHORT, using={"cards_after": lambda *counts: print("counts", counts) or 0})
    )
    assert "counts (0, 4, 1, 1)" in table.message
    table.apply(Reveal())
    assert "counts" not in table.message


def test_play_takes_a_position_and_rules_for_both_games():
    table = banana.play(position=SHORT, using={"neighbors": raises, "award_tokens": lambda *_: [4, 4]})
    with pytest.raises(IllegalAction, match="B7"):
        table.apply(Grab(0, 0))
    assert judged(table).state.tokens == (4, 4)
    control(table, "New game").click()
    assert table.state == SHORT
    table.close()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"people": 6}, "0 to 5"),
        ({"people": "easy"}, "0 to 5"),
        ({"bots": []}, "2 to 5 players"),
        ({"bots": ["easy"] * 5}, "2 to 5 players"),
        ({"bots": "hard"}, "one level for each bot"),
        ({"keys": ["qwe"]}, "nine keys"),
        ({"people": 2, "keys": ["qweasdzxc"]}, "nine keys"),
        ({"people": 2, "keys": ["qweasdzxc", "Qtyfghvbn"]}, "'q' would have two jobs"),
        ({"position": SHORT, "people": 2}, "has 2 players"),
        ({"position": [RIGHT]}, "is a banana.Game"),
    ],
)
def test_bad_options_say_why_and_open_nothing(options, words):
    before = len(open_widgets)
    with pytest.raises(ValueError, match=words):
        banana.play(**options)
    assert len(open_widgets) == before


def test_games_leave_no_widgets_behind(sit):
    def one_game():
        table = start(sit(game=SHORT))
        table.clock.advance(600)
        table.press(*NEXT)
        table.clock.advance(600)
        table.press(*NEXT)
        table.press(*NEXT)
        assert table.session.stage == "winners"  # until it has been read
        table.clock.advance(2)
        table.press(*NEXT)
        assert table.state.round == 0
        table.close()

    one_game()  # the art's outlines are made once, and shared
    before = len(open_widgets)
    one_game()
    assert len(open_widgets) == before


def test_a_paused_table_shows_and_tells_no_card(sit):
    table = start(sit(game=Game([[RIGHT], [WRONG]], TASKS)))
    control(table, "True colors").value = False
    table.on_away()
    spoken = []
    table._panel.spoken.observe(lambda change: spoken.append(change.new), "value")
    table.type_key("ArrowRight")
    everything = f"{drawn(table)} {table!r} {table.message} {' '.join(spoken)}"
    assert not {"red", "pink", "yellow", "green"} & set(everything.split())


def test_on_a_small_screen_the_panel_tells_the_judging(sit):
    table = sit(2, [], game=SHORT)
    table._receive({"event": "size", "small": True})
    assert "pink hat: wrong (not wanted)" in judged(table)._panel.note.text
    assert "Player 1 | 3 cards" in drawn(table)


def test_two_places_hold_the_buttons_that_fit_the_moment(for_players):
    def offered():
        buttons = [part for part in descendants(table) if isinstance(part, Button)]
        return [button.description for button in buttons if "kit-gone" not in button._dom_classes]

    table = for_players(teach=True)
    assert offered() == ["Next", "Skip"]
    control(table, "Skip").click()
    assert offered() == ["Start", "New game"]
    start(table)
    assert offered() == ["Pause", "New game"]
    control(table, "New game").click()
    assert offered() == ["Start", "Back to the last game"]
    control(table, "Back to the last game").click()
    assert offered() == ["Resume", "New game"]


def test_on_a_small_screen_two_people_still_read_every_cards_color(sit):
    table = start(sit(2, [], game=Game([[WRONG]], TASKS)))
    table._receive({"event": "size", "small": True})
    scene = without_small_print(table.scene())
    table.scene = lambda: scene
    assert "yellow | green | pink" in drawn(table)
    assert drawn(table).count("pink") == 2

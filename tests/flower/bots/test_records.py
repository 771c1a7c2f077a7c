import json

import pytest

from kit import flower
from kit.flower import Move, Pass, Place, Withdraw


@pytest.fixture
def sample(data):
    return data / "flower_round_v1.json"


def test_a_version_1_file_loads_and_is_saved_again_unchanged(sample, tmp_path):
    record = flower.load_round(sample)
    assert (
        repr(record)
        == "Zoë (butterflies) against easy (firebugs): Zoë wins 1 point. The round took 10 actions."
    )
    assert {type(action) for action in record.actions} == {Place, Move, Withdraw, Pass}
    assert record.start.flowers[0, 1] == "poppy"
    record.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text(encoding="utf-8") == sample.read_text(encoding="utf-8")


def test_wins_draws_and_forfeits_come_back_as_they_were_saved(tmp_path):
    players = {"a": "medium", "b": "random", "c": "random", "broken": lambda view: None}
    records = flower.arena(players, rounds=2, seed=1, withdraw="any", max_actions=30).rounds
    assert len({(r.winner is None, r.forfeit is None) for r in records}) == 3
    for record in records:
        record.save(tmp_path / "round.json")
        assert flower.load_round(tmp_path / "round.json") == record


def test_a_round_on_house_rules_needs_them_to_load(tmp_path):
    def full_column(insects):
        return len(insects) == 2

    record = flower.arena({"a": "random", "b": "random"}, 1, seed=1, using=[full_column]).rounds[0]
    record.save(tmp_path / "round.json")
    with pytest.raises(ValueError, match=r'using=\{"full_column": full_column\}'):
        flower.load_round(tmp_path / "round.json")
    assert flower.load_round(tmp_path / "round.json", using=[full_column]) == record


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_loads(sample, tmp_path, encoding):
    (tmp_path / "edited").write_text(sample.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert flower.load_round(tmp_path / "edited") == flower.load_round(sample)


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (b"", "empty"),
        (b'{"format": "tactic-fl', "cut short"),
        (b"\x89PNG\r\n\x1a\n", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[1, 2]", "not a saved round"),
        (b'{"cells": []}', "not a saved round"),
        (b" " * 11_000_000, "over 10 MB"),
        ({"version": 2}, "version 2.*Update the kit"),
        ({"version": "1"}, '"version" must be a whole number'),
        ({"names": ["a", "a"]}, "two different names"),
        ({"names": [1, 2]}, "list of names"),
        ({"flowers": [["daisy"] * 5] * 4}, "F2"),
        ({"flowers": [[[]] * 5] * 4}, "F1"),
        ({"first": 2}, "F3"),
        ({"withdraw": "some"}, "F10"),
        ({"actions": [["place", [0, 0]]] * 2}, "Action 2 is impossible.*F6"),
        ({"actions": [["fly", [0, 0]]]}, "Action 1.*looks like"),
        ({"actions": [["place", "a1"]]}, "Action 1.*not a tile"),
        ({"winner": "easy"}, "is 'easy', but .* give 'Zoë'"),
        ({"points": 3}, "are 3, but .* give 1"),
        ({"forfeit": "gave up"}, "play the round to a win"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(sample, tmp_path, contents, words):
    if isinstance(contents, dict):
        contents = json.dumps(json.loads(sample.read_bytes()) | contents).encode()
    (tmp_path / "bad.json").write_bytes(contents)
    with pytest.raises(ValueError, match=rf"bad\.json can't be loaded.*{words}"):
        flower.load_round(tmp_path / "bad.json")


def test_every_field_is_needed_and_checked(sample, tmp_path):
    good = json.loads(sample.read_bytes())
    for key in good:
        for bad in {k: good[k] for k in good if k != key}, good | {key: {}}, good | {key: 0.5}:
            (tmp_path / "bad.json").write_text(json.dumps(bad), encoding="utf-8")
            with pytest.raises(ValueError, match=f'"{key}"|not a saved round'):
                flower.load_round(tmp_path / "bad.json")


def test_the_replay_follows_its_slider_and_buttons(sample):
    replay = flower.replay(sample)
    controls, page = replay.children
    back, forward = controls.children[:2]
    positions = flower.load_round(sample).positions()
    for played, state in enumerate(positions):
        assert (replay.slider.value, replay.state) == (played, state)
        assert all(name in page.value for name in state.visible.values())
        assert ("wins 1 point" in page.value) == (state.winner is not None)
        forward.click()
    back.click()
    assert replay.state == positions[-2]
    replay.slider.value = 1
    assert "Zoë places an insect on (0, 0)" in page.value
    assert "bluebell" not in page.value
    replay.all_flowers.value = True
    assert "bluebell" in page.value


def test_without_a_kernel_the_replay_shows_the_end(sample):
    bundle = flower.replay(flower.load_round(sample))._repr_mimebundle_()
    assert "<img" in bundle["text/html"]
    assert "wins 1 point" in bundle["text/html"] and "wins 1 point" in bundle["text/plain"]


def test_the_replay_wants_one_round():
    with pytest.raises(TypeError, match=r"rounds\[0\]"):
        flower.replay(flower.arena({"a": "easy", "b": "easy"}, 1))


@pytest.mark.parametrize("number", [0, 2, "2"])
def test_only_a_house_rule_gives_the_starter_more_actions(tmp_path, number):
    path = tmp_path / "round.json"
    flower.arena({"a": "random", "b": "random"}, 1, seed=1, max_actions=2).rounds[0].save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"first_actions": number}))
    with pytest.raises(ValueError, match="first_actions"):
        flower.load_round(path)

"""What the first release pickled still loads, and plays on."""

import pickle
from pathlib import Path

from kit import banana, flower


def test_pickles_of_the_first_release_load():
    old = pickle.loads((Path(__file__).parent / "data" / "states-0.1.0.pickle").read_bytes())
    match = flower.Match(seed=1).apply(flower.Place((0, 0))).apply(flower.Place((0, 1)))
    assert old["match"] == match
    assert old["match"].round.view() == match.round.view()
    assert old["match"].apply(flower.Move((0, 0), (0, 2))) == match.apply(flower.Move((0, 0), (0, 2)))
    game = banana.Game.deal(3, seed=1)
    for action in banana.Reveal(), banana.Grab(0, 0), banana.TakeBanana(1):
        game = game.apply(action)
    assert (old["game"], old["game"].verdict) == (game, game.verdict)
    assert old["arena"].scores == {"a": 0.5, "b": 0.5}
    assert len(old["arena"].rounds[0].positions()) == 5

"""Blue Banana: a race to grab the matching cards, for two to five players at once."""

from kit import lazy
from kit.banana import rules
from kit.banana.actions import Grab, Reveal, TakeBanana
from kit.banana.contracts import RULEBOOK
from kit.banana.game import Game
from kit.banana.rules import COLORS, FACES, MAX_TOKENS, THINGS, TRUE_COLOR, TRUE_THING, Card

flip = RULEBOOK.public(rules.flip)
wanted = RULEBOOK.public(rules.wanted)
matches = RULEBOOK.public(rules.matches)
matching_piles = RULEBOOK.public(rules.matching_piles)
count_mistakes = RULEBOOK.public(rules.count_mistakes)
cards_after = RULEBOOK.public(rules.cards_after)
award_tokens = RULEBOOK.public(rules.award_tokens)

_LAZY = {
    "draw": "display.picture",
    "play": "display.widget",
    "simulate": "bots.race",
}
__getattr__, __dir__ = lazy.exports(__name__, _LAZY)
__all__ = ["COLORS", "FACES", "MAX_TOKENS", "THINGS", "TRUE_COLOR", "TRUE_THING"]
__all__ += ["Card", "Game", "Grab", "Reveal", "TakeBanana", *RULEBOOK.contracts, *_LAZY]

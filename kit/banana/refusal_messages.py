"""A sentence for each refusal. The rule's number is added only for programs: see kit.errors.Refusal."""

from kit.banana.refusals import Refusal
from kit.language import _
from kit.showing import as_text

SENTENCES = {
    # Actions
    "game-over": _("The game is over."),
    "race-is-on": _("The race is on. New tasks come after somebody takes the blue banana."),
    "early-grab": _("Nobody may grab a card before the tasks are revealed."),
    "early-banana": _("Nobody may take the blue banana before the tasks are revealed."),
    "empty-pile": _("Pile {pile} is empty."),
    "no-such-pile": _("There is no pile {value!r}. The piles are 0 to {last}."),
    "no-such-player": _("There is no player {value!r}. The players are 0 to {last}."),
    "not-an-action": _("{value!r} is not Reveal(), Grab(player, pile) or TakeBanana(player)."),
    # Tables to start from
    "pile-count": _("A table has 1 to 8 piles, not {number}."),
    "task-count": _("The task stack needs two cards a round, for 1 to 8 rounds. This one has {number}."),
    "player-count": _("Blue Banana is for 2 to 5 players, not {value!r}."),
    "token-count": _("A player holds 0 to 5 tokens, not {value!r}."),
    "not-cards": _("{value!r} is not a list of cards."),
    "not-a-card": _("{value!r} is not a card. A card is a color and a thing: ('red', 'banana')."),
    "not-a-color": _("{value!r} is not one of the colors: {choices}."),
    "not-a-thing": _("{value!r} is not one of the things: {choices}."),
    "true-color": _("There is no card {card!r}: no card shows a thing in its true color."),
}


@as_text.register
def sentence(refusal: Refusal) -> str:
    return SENTENCES[refusal.reason].format(**refusal.facts)

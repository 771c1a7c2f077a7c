"""A sentence for each refusal. The rule's number is added only for programs: see kit.errors.Refusal."""

from kit.flower.refusals import Refusal
from kit.language import _, ngettext
from kit.showing import as_text

SENTENCES = {
    # Actions
    "off-board": _("The cell {cell} is off the board."),
    "taken": _("The tile {cell} is taken: an insect needs a free tile."),
    "empty-hand": _("There is no insect left in your hand."),
    "not-yours": _("None of your insects stands on {cell}."),
    "same-tile": _("A move must end on another tile than it started on."),
    "diagonal": _("Insects never move diagonally."),
    "out-of-reach": _("No single step and no chain of jumps leads from {start} to {end}."),
    "withdraw-nothing": _("Withdrawing needs at least one insect from the board."),
    "withdraw-others": _("You can withdraw only your own insects."),
    "withdraw-some": _("A player withdraws all their insects at once."),
    "no-pass": _("You can pass only when you have already acted in this turn and have an action left."),
    "round-over": _("This round is over."),
    "round-not-over": _("The next round is dealt only when this one has been won."),
    "redeal-won": _("A round that has been won can't be dealt again: start the next one."),
    "match-over": _("The match is over."),
    # Arguments
    "not-an-action": _("{value!r} is not an action: use Place, Move, Withdraw or Pass."),
    "not-a-cell": _("{value!r} is not a cell. A cell is (row, col), such as (0, 2)."),
    "not-cells": _("{value!r} is not a collection of cells, as in Withdraw([(0, 2), (1, 2)])."),
    "not-a-round": _("position must be a flower.Round, not {kind}."),
    "known-not-a-dict": _("known must be a dict from cell to flower name, not a {kind}."),
    "known-not-tiles": _("known must map cells to flower names, but it has {cell!r}: {flower!r}."),
    "history-is-fixed": _("The history can't be changed. Make a copy first: dict(position.visible)"),
    # Positions to start from
    "not-a-layout": _("flowers must map each cell to a flower's name."),
    "wrong-cells": _("The board needs a flower on each cell of its 4 rows of 5."),
    "wrong-flowers": _("The board needs 4 tiles of each of these: {flowers}."),
    "not-two-sides": _("insects must be two sets of (row, col) cells: butterflies, then firebugs."),
    "too-many-insects": _("A side has only 5 insects, not {number}."),
    "shared-tile": _("Two insects can't share the tile {cell}."),
    "no-such-player": _("The players are 0 (butterflies) and 1 (firebugs), not {value!r}."),
    "no-such-turn": _("A turn has 1 or 2 actions, not {value!r}."),
    "early-pass": _("A player may pass only after the first of two actions."),
    "no-such-reading": _('withdraw must be "all" or "any", not {value!r}.'),
    "already-won": _("Player {player} would have won at the end of their last turn."),
}


@as_text.register
def sentence(refusal: Refusal) -> str:
    if refusal.reason in SENTENCES:
        return SENTENCES[refusal.reason].format(**refusal.facts)
    functions = refusal.facts["functions"]
    facts = refusal.facts | {"names": ", ".join(functions)}
    if refusal.reason == "your-landing":
        return ngettext(
            "With your {names}, an insect can't land on {cell}.",
            "With your functions {names}, an insect can't land on {cell}.",
            len(functions),
            **facts,
        )
    if refusal.reason == "your-move":
        return ngettext(
            "With your {names}, the insect on {start} can't go to {end}.",
            "With your functions {names}, the insect on {start} can't go to {end}.",
            len(functions),
            **facts,
        )
    return ngettext(
        "The usual rules allow this, but your {names} does not.",
        "The usual rules allow this, but with your functions {names} it is not allowed.",
        len(functions),
        **facts,
    )

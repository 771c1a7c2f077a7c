"""What the board says. It names a flower only when that is on show, and a usual rule only while it holds.

A pair of texts is for the butterflies, then for the firebugs.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from kit.flower.actions import MOVING, Action, Move, Place, Withdraw
from kit.flower.game import Round, whose_turn
from kit.flower.highlights import Highlights
from kit.flower.match import Match
from kit.flower.rules import CELLS, Cell, round_points, single_jumps, step_targets
from kit.language import _, ngettext, pgettext
from kit.learner_code.rulebook import Rules

SIDE_NAMES = _("Butterflies"), _("Firebugs")
THINKING = _("The butterflies are thinking ..."), _("The firebugs are thinking ...")
PATTERNS = {1: _("A full column!"), 2: _("A full row!"), 3: _("Four flowers alike!")}

# Labels, which only ever follow a colon.
_INSECTS = {(0,): _("a butterfly"), (1,): _("a firebug"), (0, 1): _("a butterfly and a firebug")}
FLOWER_NAMES = {
    "daisy": _("a daisy"),
    "poppy": _("a poppy"),
    "tulip": _("a tulip"),
    "sunflower": _("a sunflower"),
    "bluebell": _("a bluebell"),
}
_LANDS_ON = {
    "daisy": _("It lands on a daisy."),
    "poppy": _("It lands on a poppy."),
    "tulip": _("It lands on a tulip."),
    "sunflower": _("It lands on a sunflower."),
    "bluebell": _("It lands on a bluebell."),
}


def cell_list(cells: Iterable[Cell]) -> str:
    return ", ".join(map(str, sorted(cells)))


def how_to_play(rules: Rules) -> str:
    moving = _("Move one step, or jump over one insect at a time, never diagonally.")
    withdrawing = _("Withdraw takes your insects back, and gives the other side two actions.")
    if rules.changed(*MOVING):
        moving = _("Pick an insect to see where your rules let it go.")
    if rules.changed("next_turn"):
        withdrawing = _("Withdraw takes your insects back.")
    return f"{moving} {withdrawing}\n" + _("Keys: arrows and Enter, W withdraw, P pass, U undo.")


def round_status(position: Round) -> str:
    if position.winner is not None:
        n = position.points
        pair = (
            ngettext(
                "The butterflies win the round: {n} point.", "The butterflies win the round: {n} points.", n
            ),
            ngettext("The firebugs win the round: {n} point.", "The firebugs win the round: {n} points.", n),
        )
        return pair[position.winner]
    return whose_turn(position)


def match_status(match: Match) -> str:
    if match.winner is None:
        return round_status(match.round)
    pair = (
        _("The butterflies win the match, {won} to {lost}!"),
        _("The firebugs win the match, {won} to {lost}!"),
    )
    return pair[match.winner].format(won=match.scores[match.winner], lost=match.scores[1 - match.winner])


def turn_caption(highlights: Highlights) -> str:
    if highlights.pass_wins:
        return _("pass to win!")
    if highlights.position.actions_left > 1:
        return ngettext("{n} action!", "{n} actions!", highlights.position.actions_left)
    return _("again, or pass") if highlights.position.may_pass else _("your turn")


def in_hand(position: Round, player: int) -> str:
    return ngettext("{n} in hand", "{n} in hand", position.in_hand(player))


def why_won(position: Round) -> str:
    winners = set(position.insects[position.winner or 0])
    usual = round_points(winners, dict(position.flowers))
    return PATTERNS[usual] if position.points == usual else _("That scores, by your rules.")


def points_won(position: Round) -> str:
    return f"{why_won(position)} {position.points:+}"


def banner(match: Match, *, short: bool) -> str:
    """The line under the tiles, when there is something to celebrate."""
    if match.round.winner is None:
        return ""
    if match.winner is not None:
        news, step = match_status(match), _("Play again")
    else:
        news, step = points_won(match.round), _("Next round")
    return f"{news}  >" if short else f"{news}    {step} >"


def what_happened(before: Round, action: Action, stops: Sequence[Cell], shown: Mapping[Cell, str]) -> str:
    def arrival(cell: Cell) -> str:
        return f"{cell}: {FLOWER_NAMES.get(shown[cell], shown[cell])}" if cell in shown else str(cell)

    facts: dict[str, object] = {}
    match action:
        case Place(cell):
            pair = _("A butterfly lands on {end}."), _("A firebug lands on {end}.")
            facts = {"end": arrival(cell)}
        case Move(start, end):
            pair = _moves(start, end, bool(stops), set(before.occupied))
            facts = {"start": start, "stops": ", ".join(map(str, stops)), "end": arrival(end)}
        case Withdraw(cells):
            pair = _("The butterflies withdraw from {cells}."), _("The firebugs withdraw from {cells}.")
            facts = {"cells": cell_list(cells)}
        case _:
            pair = _("The butterflies pass."), _("The firebugs pass.")
    return pair[before.player].format(**facts)


def _moves(start: Cell, end: Cell, has_stops: bool, occupied: set[Cell]) -> tuple[str, str]:
    if has_stops:
        return (
            _("A butterfly jumps from {start} by way of {stops} to {end}."),
            _("A firebug jumps from {start} by way of {stops} to {end}."),
        )
    if end in step_targets(start, occupied):
        return _("A butterfly steps from {start} to {end}."), _("A firebug steps from {start} to {end}.")
    if end in single_jumps(start, occupied):
        return _("A butterfly jumps from {start} to {end}."), _("A firebug jumps from {start} to {end}.")
    return _("A butterfly moves from {start} to {end}."), _("A firebug moves from {start} to {end}.")


def in_plain_words(before: Round, action: Action, stops: Sequence[Cell], shown: Mapping[Cell, str]) -> str:
    """What has happened, with no coordinates."""
    match action:
        case Place(end):
            pair = _("A new butterfly comes in."), _("A new firebug comes in.")
        case Move(start, end):
            pair = _plain_moves(start, end, len(stops) + 1, set(before.occupied))
        case Withdraw():
            return (_("The butterflies withdraw."), _("The firebugs withdraw."))[before.player]
        case _:
            return what_happened(before, action, stops, shown)
    return f"{pair[before.player]} {_LANDS_ON.get(shown.get(end, ''), '')}".strip()


def _plain_moves(start: Cell, end: Cell, hops: int, occupied: set[Cell]) -> tuple[str, str]:
    if hops == 2:
        return _("A butterfly jumps twice."), _("A firebug jumps twice.")
    if hops > 2:
        return (
            ngettext("A butterfly jumps {n} time.", "A butterfly jumps {n} times.", hops),
            ngettext("A firebug jumps {n} time.", "A firebug jumps {n} times.", hops),
        )
    if end in step_targets(start, occupied):
        return _("A butterfly takes a step."), _("A firebug takes a step.")
    if end in single_jumps(start, occupied):
        return _("A butterfly jumps."), _("A firebug jumps.")
    return _("A butterfly moves."), _("A firebug moves.")


def wrong_path(rules: Rules, move: Move, stops: list[Cell]) -> str:
    if "jump_path" in rules.theirs:
        none = _("Your {name} found no chain for the move from {start} to {end}.")
        wrong = _("Your {name} found the stops {stops} for the move from {start} to {end}.")
    else:
        none = _("With your rules, {name} found no chain for the move from {start} to {end}.")
        wrong = _("With your rules, {name} found the stops {stops} for the move from {start} to {end}.")
    name = rules.name_of("jump_path")
    return (wrong if stops else none).format(name=name, stops=stops, start=move.start, end=move.end)


def what_to_do(match: Match, highlights: Highlights) -> str:
    position = match.round
    player = position.player
    if position.winner is not None:
        ending = _("Press Next round.") if match.winner is None else match_status(match)
        return f"{why_won(position)} {round_status(position)} {ending}"
    if highlights.leaving is not None:
        chosen = _("To cancel, pick none.")
        if highlights.leaving:
            chosen = _("Chosen: {cells}.", cells=cell_list(highlights.leaving))
        return " ".join([_("Pick the insects to take back, then press Withdraw again."), chosen])
    if highlights.picked:
        return (
            _("The butterfly on {cell} can go to {targets}. Pick one, or pick it again to put it down."),
            _("The firebug on {cell} can go to {targets}. Pick one, or pick it again to put it down."),
        )[player].format(cell=highlights.picked, targets=cell_list(highlights.targets))
    if highlights.pass_wins:
        ways = _("Press Pass to win the round: it is judged when your turn ends.")
    elif highlights.free and highlights.mine:
        ways = (
            _("Pick a tile with a + to place a butterfly, or one of yours to move it."),
            _("Pick a tile with a + to place a firebug, or one of yours to move it."),
        )[player]
    elif highlights.free:
        ways = (
            _("Pick a tile with a + to place a butterfly."),
            _("Pick a tile with a + to place a firebug."),
        )[player]
    else:
        ways = _("Pick one of yours to move it.") if highlights.mine else _("No tile is open for placing.")
    return f"{round_status(position)} {ways}"


def plain_advice(match: Match, highlights: Highlights) -> str:
    """What to do, in fewer words and with no coordinates."""
    if highlights.picked:
        return _("Pick a lit tile, or pick the insect again to put it down.")
    if highlights.free and highlights.mine and not highlights.pass_wins:
        return " ".join([round_status(match.round), _("Place an insect, or move one.")])
    return what_to_do(match, highlights)


def what_is_on(cell: Cell, highlights: Highlights) -> str:
    flower = highlights.shown.get(cell)
    tile = _("a face-down tile") if flower is None else FLOWER_NAMES.get(flower, flower)
    insects = _INSECTS.get(tuple(player for player in (0, 1) if cell in highlights.position.insects[player]))
    reach = pgettext("a tile that the insect can go to", "lit") if cell in highlights.targets else None
    return f"{cell}: {', '.join(filter(None, [insects, tile, reach]))}."


def text_form(match: Match, highlights: Highlights, picked: Collection[Cell], free: Collection[Cell]) -> str:
    """All that a sighted player sees, and no more."""
    position = match.round
    sides = [
        f"{name}: {ngettext('{n} point', '{n} points', match.scores[player])}, {in_hand(position, player)}."
        for player, name in enumerate(SIDE_NAMES)
    ]
    tiles = [what_is_on(cell, highlights) for cell in sorted({*position.occupied, *highlights.shown})]
    rest = _("All other tiles of the 4 rows of 5 are face down.")
    marks = {
        _("Picked: {cells}."): picked,
        _("It can go to: {cells}."): highlights.targets,
        _("Winning pattern: {cells}."): highlights.pattern,
        _("Open for placing: {cells}."): () if set(free) == set(CELLS) - position.occupied else free,
    }
    return "\n".join(
        [
            " ".join([_("Tactic Flower, round {number}.", number=match.round_number), match_status(match)]),
            *sides,
            *tiles,
            rest if tiles else _("All tiles of the 4 rows of 5 are face down."),
            *(line.format(cells=cell_list(cells)) for line, cells in marks.items() if cells),
        ]
    )

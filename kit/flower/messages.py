"""What the board says. It names a flower only when that flower is on show."""

from collections.abc import Iterable, Mapping, Sequence

from kit.drawing.wording import count
from kit.flower.actions import Action, Move, Place, Withdraw
from kit.flower.game import Round
from kit.flower.match import Match
from kit.flower.rules import SIDES, Cell, round_points

INSECTS = ("butterfly", "firebug")
PATTERNS = {1: "A full column!", 2: "A full row!", 3: "Four flowers alike!"}
HOW_TO_PLAY = (
    "Move one step, or jump over one insect at a time, never diagonally. "
    "Withdraw takes your insects back, and gives the other side two actions.\n"
    "Keys: arrows and Enter, W withdraw, P pass, U undo."
)


def cell_list(cells: Iterable[Cell]) -> str:
    return ", ".join(map(str, sorted(cells)))


def round_status(position: Round) -> str:
    if position.winner is not None:
        return f"The {SIDES[position.winner]} win the round: {count(position.points, 'point')}."
    side = SIDES[position.player].title()
    if position.actions_left > 1:
        return f"{side} to play, with {position.actions_left} actions."
    return f"{side} to play again, or pass." if position.may_pass else f"{side} to play."


def match_status(match: Match) -> str:
    if match.winner is None:
        return round_status(match.round)
    won, lost = match.scores[match.winner], match.scores[1 - match.winner]
    return f"The {SIDES[match.winner]} win the match, {won} to {lost}!"


def turn_caption(position: Round) -> str:
    if position.actions_left > 1:
        return f"{position.actions_left} actions!"
    return "again, or pass" if position.may_pass else "your turn"


def banner(match: Match) -> str:
    """The line under the tiles, when there is something to celebrate."""
    if match.winner is not None:
        return f"{match_status(match)}  Play again >"
    if (winner := match.round.winner) is not None:
        return f"{count(match.round.points, 'point')} for the {SIDES[winner]}!  Next round >"
    return ""


def what_happened(player: int, action: Action, stops: Sequence[Cell], shown: Mapping[Cell, str]) -> str:
    def arrival(cell: Cell) -> str:
        return f"{cell}: a {shown[cell]}." if cell in shown else f"{cell}."

    match action:
        case Place(cell):
            return f"A {INSECTS[player]} lands on {arrival(cell)}"
        case Move(start, end):
            via = f" by way of {', '.join(map(str, stops[1:-1]))}" if len(stops) > 2 else ""
            verb = "jumps" if via or max(abs(start[0] - end[0]), abs(start[1] - end[1])) > 1 else "steps"
            return f"A {INSECTS[player]} {verb} from {start}{via} to {arrival(end)}"
        case Withdraw(cells):
            return f"The {SIDES[player]} withdraw from {cell_list(cells)}."
    return f"The {SIDES[player]} pass."


def what_to_do(match: Match) -> str:
    position = match.round
    if position.winner is not None:
        ending = "Press Next round." if match.winner is None else match_status(match)
        is_real = position.points == round_points(
            set(position.insects[position.winner]), dict(position.flowers)
        )
        pattern = PATTERNS[position.points] if is_real else "That scores, by your rules."
        return f"{pattern} {round_status(position)} {ending}"
    name, ways = INSECTS[position.player], []
    if position.in_hand(position.player):
        ways.append(f"a tile with a + to place a {name}")
    if position.insects[position.player]:
        ways.append("one of yours to move it")
    return f"{round_status(position)} Pick {', or '.join(ways)}."


def what_is_on(cell: Cell, position: Round, shown: Mapping[Cell, str]) -> str:
    insects = " and ".join(f"a {INSECTS[player]}" for player in (0, 1) if cell in position.insects[player])
    tile = f"a {shown[cell]}" if cell in shown else "a face-down tile"
    return f"{cell}: {insects} on {tile}" if insects else f"{cell}: {tile}"


def text_form(match: Match, shown: Mapping[Cell, str], lit: Mapping[str, Iterable[Cell]]) -> str:
    """All that a sighted player sees, and no more."""
    position = match.round
    sides = [
        f"{side.title()}: {count(match.scores[player], 'point')}, {position.in_hand(player)} in hand."
        for player, side in enumerate(SIDES)
    ]
    tiles = [f"{what_is_on(cell, position, shown)}." for cell in sorted({*position.occupied, *shown})]
    rest = f"All {'other ' if tiles else ''}tiles of the 4 rows of 5 are face down."
    marks = [f"{title}: {cell_list(cells)}." for title, cells in lit.items() if cells]
    heading = f"Tactic Flower, round {match.round_number}. {match_status(match)}"
    return "\n".join([heading, *sides, *tiles, rest, *marks])

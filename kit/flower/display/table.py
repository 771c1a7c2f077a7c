"""The whole table as a scene: tiles, hands, scores and insects in the air."""

from collections.abc import Iterator
from functools import cache
from math import pi, sin
from random import Random

from kit.flower import messages
from kit.flower.actions import Move, Place, Withdraw
from kit.flower.display import art
from kit.flower.display.picture import PITCH, chosen, frame
from kit.flower.messages import SIDE_NAMES
from kit.flower.rules import CELLS, COLS, INSECTS_EACH, ROWS, Cell
from kit.flower.session import HOP, TURN, Flight, Session
from kit.language import _, pgettext
from kit.view.marks import STAR, arrows, cursor, mark
from kit.view.scene import INK, LARGE, PAPER, WHITE, Circle, Group, Path, Point, Rect, Scene, Shape, Text

SIZE = WIDTH, HEIGHT = 640, 504
BANNER = Rect(86, 467, 474, 32, 16)

_GOLD = "#ffd21f"
_FOREST = "#25683a"


def middle(cell: Cell) -> Point:
    return 131 + PITCH * cell[1], 129 + PITCH * cell[0]


def cell_at(x: float, y: float) -> Cell | None:
    left, top = middle((0, 0))
    cell = round((y - top) / PITCH), round((x - left) / PITCH)
    return cell if cell in CELLS else None


def hand_slot(player: int, number: int) -> Point:
    return (36, 604)[player], 125 + 74 * min(max(number, 0), INSECTS_EACH - 1)


def perch(cell: Cell) -> Point:
    x, y = middle(cell)
    return x + art.PERCH[0], y + art.PERCH[1]


def _routes(flight: Flight) -> list[list[Point]]:
    """The way of each insect in the air. It lands on a tile, or else in the hand."""
    player = flight.before.player
    held = flight.before.in_hand(player)
    match flight.action:
        case Place(cell):
            return [[hand_slot(player, held - 1), perch(cell)]]
        case Move(start, end):
            return [[perch(stop) for stop in (start, *flight.stops, end)]]
        case Withdraw(cells):
            return [[perch(at), hand_slot(player, held + n)] for n, at in enumerate(sorted(cells))]
    return []


class Table:
    """One frame of a match. Flowers come from `highlights.shown` alone, so no hidden one reaches the browser.

    `cursor` is where the keyboard is, and `large` asks for text that suits a small screen.
    """

    def __init__(self, session: Session, cursor: Cell | None, *, large: bool) -> None:
        self.session = session
        self.cursor = cursor
        self.large = large
        self.match = match = session.state
        self.highlights = highlights = session.highlights
        self.progress = session.progress  # of the flight, or else of the confetti
        self.flight = session.flight if self.progress < 1 else None
        self.picked = {highlights.picked} if highlights.picked else highlights.leaving or set()
        is_choosing = highlights.picked or highlights.leaving is not None
        self.free = () if is_choosing or session.is_bots_turn else highlights.free
        # The side whose score card is lit.
        self.active = next(p for p in (match.winner, match.round.winner, match.round.player) if p is not None)

    def scene(self) -> Scene:
        shapes = (
            _GARDEN,
            _coordinates(LARGE if self.large else 15),
            self._round(),
            *(self._score_card(player) for player in (0, 1)),
            *self._hand(0),
            *self._hand(1),
            *(self._tile(cell) for cell in CELLS),
            *self._marks(),
            *self._in_the_air(),
            self._footer(),
            *self._celebration(),
        )
        text = messages.text_form(self.match, self.highlights, self.picked, self.free)
        return Scene(WIDTH, HEIGHT, shapes, text)

    @property
    def _hops_done(self) -> float:
        return self.progress * self.flight.seconds / HOP if self.flight else 0

    def _round(self) -> Group:
        number = self.match.round_number
        if number > 3 or self.large or self.match.rules.changed("match_winner"):
            words = _("Round {number}", number=number)
        else:
            words = _("Round {number} of {rounds}", number=number, rounds=3)
        return Group((Text(0, 0, words, size=LARGE if self.large else 18, bold=True, room=116),), 320, 31)

    def _footer(self) -> Shape:
        banner = messages.banner(self.match, short=self.large)
        if banner and not self.flight:
            return _banner(banner, LARGE if self.large else 17)
        if self.match.rules.changed("round_points"):
            return Text(WIDTH / 2, 483, _("Your rules decide what scores."), room=WIDTH - 30)
        return _scoring(self.large)

    def _score_card(self, player: int) -> Group:
        color = art.PLAYER_COLORS[player]
        if player == self.active:
            fill, edge, name_ink, ink = color, _GOLD, WHITE, WHITE
        else:
            fill, edge, name_ink, ink = PAPER, "#b5cc9a", color, INK
        y, size = (27, LARGE - 1) if self.large else (17, 18)
        shapes = (
            Rect(0, 0, 238, 54, 27, fill=fill, stroke=edge, pen=3),
            Group(art.INSECTS[player], 34, 28, scale=0.74),
            Text(66, y, SIDE_NAMES[player], size=size, color=name_ink, bold=True, anchor="start", room=120),
            Text(66, 38, self._caption(player), size=15, color=ink, anchor="start", room=120),
            Circle(211, 27, 21, fill=WHITE, stroke=color, pen=2),
            Text(211, 27, str(self.match.scores[player]), size=24, color=color, bold=True),
        )
        return Group(shapes, (8, 394)[player], 7)

    def _caption(self, player: int) -> str:
        """A few words under a side's name."""
        session, position = self.session, self.match.round
        if position.winner is None and player == position.player:
            return _("thinking ...") if session.is_bots_turn else messages.turn_caption(self.highlights)
        if session.bot is None:
            return messages.in_hand(position, player)
        return pgettext("who plays a side", "you") if player == session.side else session.opponent

    def _hand(self, player: int) -> Iterator[Shape]:
        held = INSECTS_EACH - len(self.match.round.insects[player])
        if self.flight and self.flight.before.player == player and not self.flight.landing:
            held -= len(_routes(self.flight))
        for number in range(INSECTS_EACH):
            slot = hand_slot(player, number)
            if number < held:
                yield Group(art.INSECTS[player], *slot, scale=0.8)
            else:
                yield Circle(*slot, 17, fill="#ebe9d5")

    def _tile(self, cell: Cell) -> Group:
        players = [player for player in (0, 1) if cell in self.match.round.insects[player]]
        if self.flight and cell == self.flight.landing:
            turned = max(0, self._hops_done - self.flight.hops) * HOP / TURN
            face = art.tile(self.highlights.shown.get(cell) if turned > 0.5 else None)
            return Group(face, *middle(cell), stretch=max(abs(1 - 2 * turned), 0.05))
        return Group(art.tile(self.highlights.shown.get(cell), players), *middle(cell))

    def _marks(self) -> Iterator[Shape]:
        # The + signs went when the insect was picked up, and stay away until it lands.
        is_moving = self.flight and isinstance(self.flight.action, Move)
        if not is_moving:
            yield from (Group((_FREE,), *middle(cell)) for cell in sorted(self.free))
        if not self.flight and not self.picked:
            yield from arrows([middle(stop) for stop in self.highlights.trail], gap=24, dotted=True)
        if not self.flight:
            for cell in sorted(self.highlights.pattern):
                yield mark("pattern", frame(middle(cell)), scale=1.2)
        for cell in sorted(self.highlights.targets):
            ghost = Group(art.INSECTS[self.active], 0, -1, scale=0.9, opacity=0.3)
            yield Group((art.GLOW, ghost), *middle(cell))
            yield mark("target", frame(middle(cell)))
        yield from (chosen(middle(cell)) for cell in sorted(self.picked))
        if self.cursor:
            yield cursor(frame(middle(self.cursor)))

    def _celebration(self) -> Iterator[Shape]:
        if self.match.winner is None or self.flight:
            return
        yield _rosette(self.match.winner)
        scatter = Random(1).randrange
        for n in range(28 if self.progress < 1 else 0):
            x, y = scatter(WIDTH), round(self.progress * scatter(820, 1000)) - scatter(20, 300)
            yield Group(_CONFETTI[n % len(_CONFETTI)], x, y, scale=1.5, rotate=y)

    def _in_the_air(self) -> Iterator[Group]:
        if not self.flight:
            return
        for route in _routes(self.flight):
            hop = min(int(self._hops_done), len(route) - 2)
            part = min(self._hops_done - hop, 1)
            (x0, y0), (x1, y1) = route[hop], route[hop + 1]
            lift = sin(pi * part)
            x, y = round(x0 + (x1 - x0) * part, 1), round(y0 + (y1 - y0) * part - 34 * lift, 1)
            yield art.insect(self.flight.before.player, x, y, scale=round(1 + 0.35 * lift, 2))


def _banner(text: str, size: int) -> Group:
    box = BANNER
    pill = Rect(box.x, box.y, box.width, box.height, box.radius, fill=_FOREST, stroke=_GOLD, pen=2)
    return Group((pill, Text(323, box.y + 16, text, size=size, color=WHITE, bold=True, room=box.width - 24)))


def _rosette(player: int) -> Group:
    """The winners' prize, pinned over the round's number."""
    shapes = (
        Rect(-66, -24, 132, 48, 24, fill=_GOLD, stroke="#a87500", pen=2),
        Group((Path(STAR, fill=WHITE, stroke="#a87500"),), -42, 0, scale=1.7),
        Group((Path(STAR, fill=WHITE, stroke="#a87500"),), 42, 0, scale=1.7),
        Group(art.INSECTS[player], 0, 1, scale=0.8),
    )
    return Group(shapes, 320, 30)


_PLUS = Path("M-5 0H5M0-5V5", stroke=_FOREST, pen=2.5)
_FREE = Group((Circle(0, 0, 11, fill="#fffbe0", stroke=_FOREST, pen=1.5), _PLUS), 28, -28)
_CONFETTI = [(Path(STAR, fill=color, stroke=WHITE),) for color in (_GOLD, "#f25ca2", "#1e9bf0", "#6f5be0")]

_CLOUD = "M272 45c-17 0-17-26 0-26c3-11 21-14 30-5c8-11 30-11 38 0c9-8 25-5 28 5c17 0 17 26 0 26Z"
_GARDEN = Group(
    (
        Rect(0, 0, WIDTH, HEIGHT, 18, fill=art.MEADOW),
        Path("M0 18Q0 0 18 0H622Q640 0 640 18V76Q590 58 480 62T320 60T160 62T0 76Z", fill="#c8e9fb"),
        Path(_CLOUD, fill=WHITE),
        *(Rect(x, 84, 56, 378, 28, fill=PAPER, stroke="#b5cc9a", pen=2) for x in (8, 576)),
    )
)


@cache
def _coordinates(size: int) -> Group:
    rows = (Text(76, middle((row, 0))[1], str(row), size=size, bold=True) for row in range(ROWS))
    cols = (Text(middle((0, col))[0], 74, str(col), size=size, bold=True) for col in range(COLS))
    return Group((*rows, *cols))


@cache
def _scoring(large: bool) -> Group:
    """The reminder under the tiles of what each pattern scores."""
    words = _("a column: 1 point"), _("a row: 2 points"), _("four alike: 3 points")
    if large:
        words = _("1 point"), _("2 points"), _("3 points")
    column_and_row = "M30-11h.1M30-4h.1M30 3h.1M30 10h.1M208 0h.1M216 0h.1M224 0h.1M232 0h.1M240 0h.1"
    shapes: tuple[Shape, ...] = (
        Path(column_and_row, stroke=_FOREST, pen=6),
        *(Group(art.FLOWERS["poppy"], 404 + 19 * n, 0, scale=0.28) for n in range(4)),
        *(
            Text(x, 0, text, size=LARGE if large else 16, anchor="start", room=room)
            for x, room, text in zip((42, 252, 477), (152, 134, 154), words, strict=True)
        ),
    )
    return Group(shapes, 0, 483)

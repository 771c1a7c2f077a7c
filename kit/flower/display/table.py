"""The whole table as a scene: tiles, hands, scores and insects in the air."""

from collections.abc import Iterator
from math import pi, sin
from random import Random

from kit.flower import messages
from kit.flower.actions import Move, Place, Withdraw
from kit.flower.display import art, garden
from kit.flower.display.arrangement import WIDE, Arrangement
from kit.flower.display.picture import chosen, frame
from kit.flower.first_game import STEPS, FirstGame
from kit.flower.messages import SIDE_NAMES
from kit.flower.real_match import RealMatch
from kit.flower.rules import CELLS, INSECTS_EACH, Cell
from kit.flower.session import TURN, Flight, Session
from kit.language import _, pgettext
from kit.view.marks import arrows, cursor, mark
from kit.view.scene import (
    INK,
    LARGE,
    LEAST,
    PAPER,
    WHITE,
    Circle,
    Drag,
    Group,
    Point,
    Rect,
    Scene,
    Shape,
    Text,
)

SIZE = WIDE.width, WIDE.height
BANNER = WIDE.banner
middle = WIDE.middle

FAINT = 0.3  # the opacity of an insect that is not quite there


class Table:
    """One frame of a match. Flowers come from `highlights.shown` alone, so no hidden one reaches the browser.

    `cursor` is where the keyboard is, and `large` asks for text that suits a small screen.
    """

    def __init__(self, session: Session, at: Arrangement, cursor: Cell | None, *, large: bool) -> None:
        self.session = session
        self.at = at
        self.cursor = cursor
        self.large = large
        self.match = match = session.state
        self.highlights = highlights = session.highlights
        self.progress = session.progress  # of the flight, or else of the confetti
        self.flight = session.flight if self.progress < 1 else None
        self.picked = {highlights.picked} if highlights.picked else highlights.leaving or set()
        is_choosing = highlights.picked or highlights.leaving is not None
        self.free = highlights.free if session.may_act and not is_choosing else ()
        # The side whose score card is lit.
        self.active = next(p for p in (match.winner, match.round.winner, match.round.player) if p is not None)

    def scene(self) -> Scene:
        at, has_coordinates = self.at, not isinstance(self.session, RealMatch)
        shapes = (
            garden.backdrop(at),
            *([garden.coordinates(at, self._size(15))] if has_coordinates else []),
            Group(
                (Text(0, 0, self._heading(), size=LEAST if self.large else 18, bold=True, room=116),),
                *at.heading,
            ),
            *(self._score_card(player) for player in (0, 1)),
            *self._hand(0),
            *self._hand(1),
            *self._last_turn(),
            *(self._tile(cell) for cell in CELLS),
            *self._marks(),
            *self._in_the_air(),
            self._footer(),
            *self._celebration(),
        )
        return Scene(at.width, at.height, shapes, self._text(), drags=tuple(self._drags()))

    def _text(self) -> str:
        return messages.text_form(self.match, self.highlights, self.picked, self.free)

    def _size(self, usual: int) -> int:
        return LARGE if self.large else usual

    def _drags(self) -> Iterator[Drag]:
        """Every tile takes a drop: a learner's rule is asked only when an insect is picked up."""
        position, at = self.match.round, self.at
        if not self.session.may_act or self.highlights.leaving is not None:
            return
        sources = [at.square(cell) for cell in sorted(self.highlights.mine)]
        if position.in_hand(position.player):
            sources.append(at.trays[position.player])
        insect = (art.insect(position.player, 0, 0, scale=1.4),)
        tiles = tuple(map(at.square, CELLS))
        yield from (Drag(source, insect, tiles) for source in sources)

    # Round the tiles

    def _heading(self) -> str:
        number = self.match.round_number
        if number > 3 or self.match.rules.changed("match_winner"):
            return _("Round {number}", number=number)
        return _("Round {number} of {rounds}", number=number, rounds=3)

    def _footer(self) -> Shape:
        banner = messages.banner(self.match, short=self.large)
        if banner and not self.flight:
            return garden.banner(self.at, banner, self._size(18))
        if self.match.rules.changed("round_points"):
            y = self.at.banner.y + self.at.banner.height / 2
            return Text(self.at.width / 2, y, _("Your rules decide what scores."), room=self.at.width - 30)
        return garden.scoring(self.at, self.large)

    def _score_card(self, player: int) -> Group:
        color = art.PLAYER_COLORS[player]
        if player == self.active:
            fill, edge, name_ink, ink = color, garden.GOLD, WHITE, WHITE
        else:
            fill, edge, name_ink, ink = PAPER, garden.EDGE, color, INK
        name_size, size = (LEAST + 1, LEAST) if self.large else (18, 15)
        shapes = (
            Rect(0, 0, 238, 54, 27, fill=fill, stroke=edge, pen=3),
            Group(art.INSECTS[player], 34, 28, scale=0.74),
            Text(
                64,
                16,
                SIDE_NAMES[player],
                size=name_size,
                color=name_ink,
                bold=True,
                anchor="start",
                room=122,
            ),
            Text(64, 38, self._caption(player), size=size, color=ink, anchor="start", room=122),
            Circle(211, 27, 21, fill=WHITE, stroke=color, pen=2),
            Text(211, 27, str(self.match.scores[player]), size=24, color=color, bold=True),
        )
        return Group(shapes, *self.at.cards[player])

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
            held -= len(self._routes(self.flight))
        is_lifted = self.highlights.is_dragging and not self.picked and player == self.active
        for number in range(INSECTS_EACH):
            slot = self.at.hand_slot(player, number)
            if number < held:
                opacity = FAINT if is_lifted and number == held - 1 else 1
                yield Group(art.INSECTS[player], *slot, scale=self.at.scale_in_hand, opacity=opacity)
            else:
                yield Circle(*slot, round(21 * self.at.scale_in_hand), fill="#ebe9d5")

    def _celebration(self) -> Iterator[Shape]:
        if self.match.winner is None or self.flight:
            return
        yield garden.rosette(self.at, self.match.winner)
        scatter = Random(1).randrange
        for n in range(28 if self.progress < 1 else 0):
            x, y = scatter(self.at.width), round(self.progress * scatter(920, 1100)) - scatter(20, 300)
            yield Group(garden.CONFETTI[n % len(garden.CONFETTI)], x, y, scale=1.5, rotate=y)

    # On the tiles

    def _tile(self, cell: Cell) -> Group:
        flower, spot = self.highlights.shown.get(cell), self.at.middle(cell)
        players = [player for player in (0, 1) if cell in self.match.round.insects[player]]
        if self.flight and cell == self.flight.landing:
            turned = max(0, self.progress * self.flight.seconds - self.flight.seconds_in_air) / TURN
            face = art.tile(flower if turned > 0.5 else None)
            return Group(face, *spot, stretch=max(abs(1 - 2 * turned), 0.05))
        if self.highlights.is_dragging and cell in self.picked:
            left_behind = Group((art.insect(self.active, *art.PERCH),), opacity=FAINT)
            return Group((*art.tile(flower), left_behind), *spot)
        return Group(art.tile(flower, players), *spot)

    def _last_turn(self) -> Iterator[Shape]:
        """A glow round each tile on which the last turn put an insect, and a paler one where it came from."""
        if self.match.round.winner is not None:
            return
        glows = dict.fromkeys(self.highlights.trail[:1], f"{garden.AMBER}88")
        glows |= dict.fromkeys(sorted(self.highlights.landed), garden.AMBER)
        for cell, color in glows.items():
            x, y = self.at.middle(cell)
            yield Rect(x - 51, y - 51, 102, 102, 18, fill=color)

    def _marks(self) -> Iterator[Shape]:
        middle = self.at.middle
        if not self.flight:
            yield from self._pattern()
        yield from self._invitations()
        if not self.picked and not (self.flight and not self.flight.hop):
            yield from arrows([middle(stop) for stop in self.highlights.trail], gap=24, dotted=True)
        for cell in sorted(self.highlights.targets):
            ghost = Group(art.INSECTS[self.active], 0, -1, scale=0.9, opacity=FAINT)
            yield Group((art.GLOW, ghost), *middle(cell))
            yield mark("target", frame(middle(cell)))
        yield from (chosen(middle(cell)) for cell in sorted(self.picked))
        if self.cursor:
            yield cursor(frame(middle(self.cursor)))

    def _invitations(self) -> Iterator[Shape]:
        # The + signs went when the insect was picked up, and stay away until it lands.
        if not (self.flight and isinstance(self.flight.action, Move)):
            yield from (Group((garden.PLUS,), *self.at.middle(cell)) for cell in sorted(self.free))

    def _pattern(self) -> Iterator[Shape]:
        """The winning tiles stand out, and the rest fade."""
        pattern = self.highlights.pattern
        if pattern:
            yield from (Group((garden.VEIL,), *self.at.middle(cell)) for cell in CELLS if cell not in pattern)
            yield from (mark("pattern", frame(self.at.middle(cell)), scale=1.2) for cell in sorted(pattern))

    # In the air

    def _routes(self, flight: Flight) -> list[list[Point]]:
        """The way of each insect in the air. It lands on a tile, or else in the hand."""
        player, perch, hand_slot = flight.before.player, self.at.perch, self.at.hand_slot
        held = flight.before.in_hand(player)
        match flight.action:
            case Place(cell):
                return [[hand_slot(player, held - 1), perch(cell)]]
            case Move(start, end):
                return [[perch(stop) for stop in (start, *flight.stops, end)]]
            case Withdraw(cells):
                return [[perch(cell), hand_slot(player, held + n)] for n, cell in enumerate(sorted(cells))]
        return []

    def _in_the_air(self) -> Iterator[Group]:
        if not (flight := self.flight):
            return
        for route in self._routes(flight):
            hops_done = self.progress * flight.seconds / flight.hop if flight.hop else len(route)
            hop = min(int(hops_done), len(route) - 2)
            part = min(hops_done - hop, 1)
            (x0, y0), (x1, y1) = route[hop], route[hop + 1]
            lift = sin(pi * part)
            x, y = round(x0 + (x1 - x0) * part, 1), round(y0 + (y1 - y0) * part - 34 * lift, 1)
            yield art.insect(flight.before.player, x, y, scale=round(1 + 0.35 * lift, 2))


class TeachingTable(Table):
    """A step of the first game: it shows one thing to do, and says it under the tiles."""

    session: FirstGame

    def _heading(self) -> str:
        return _("Step {number} of {steps}", number=self.session.step_number + 1, steps=len(STEPS))

    def _caption(self, player: int) -> str:
        if self.session.may_act and player == 0:
            return super()._caption(player)
        return pgettext("who plays a side", "you") if player == 0 else messages.in_hand(self.match.round, 1)

    def _footer(self) -> Shape:
        session, size = self.session, self._size(20)
        if session.step and session.may_act:
            return garden.banner(self.at, session.step.task, size, is_button=False)
        if not session.shows_result or self.flight:
            return Group(())
        if self.match.round.winner is None:
            return garden.banner(self.at, f"{_('Next')}  >", size)
        return garden.banner(self.at, f"{messages.points_won(self.match.round)}  >", size)

    def _invitations(self) -> Iterator[Shape]:
        return iter(())

    def _marks(self) -> Iterator[Shape]:
        yield from super()._marks()
        stops = [self.at.middle(cell) for cell in self.session.marked]
        if not stops:
            return
        if len(stops) == 1 and not self.picked:
            yield Group((art.GLOW, Group(art.INSECTS[0], opacity=FAINT)), *stops[0])
        yield from arrows(stops, gap=24)
        next_tile = stops[-1] if self.session.marked[0] in self.picked else stops[0]
        yield from (chosen(next_tile), garden.pointer(next_tile))

    def _text(self) -> str:
        marked = ", ".join(map(str, self.session.marked))
        return "\n".join(filter(None, [super()._text(), marked and _("Marked: {cells}.", cells=marked)]))

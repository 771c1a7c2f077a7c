"""How a Round and a Match show: as text in a terminal, as a picture in a notebook."""

from kit.errors import RuleFault
from kit.flower.game import Round
from kit.flower.match import Match
from kit.flower.rules import COLS, ROWS, Cell, Flowers
from kit.language import _, ngettext
from kit.showing import as_html, as_svg, as_text
from kit.templating import render


@as_text.register
def round_text(position: Round) -> str:
    try:
        visible, fault = position.visible, ""
    except RuleFault as error:
        visible, fault = {}, f"\n{error}"
    return f"{_grid(position, visible)}\n{_status(position)}{fault}"


@as_html.register
def round_html(position: Round) -> str:
    from kit.flower.display.picture import round_picture  # The art loads only when somebody looks.

    return round_picture(position).html


@as_svg.register
def round_svg(position: Round) -> str:
    from kit.flower.display.picture import round_picture

    return round_picture(position).svg


@as_text.register
def match_text(match: Match) -> str:
    return f"{_headline(match)}\n{match.round}"


@as_html.register
def match_html(match: Match) -> str:
    picture = round_html(match.round)
    return render("flower/display/templates/match.html", headline=_headline(match), picture=picture)


@as_svg.register
def match_svg(match: Match) -> str:
    return round_svg(match.round)


def _grid(position: Round, visible: Flowers) -> str:
    def tile(cell: Cell) -> str:
        owners = "".join(letter for letter, side in zip("BF", position.insects, strict=True) if cell in side)
        return ":".join(filter(None, [owners, visible.get(cell)])) or "."

    lines = ["  " + "".join(f"{col:<12}" for col in range(COLS))]
    lines += [f"{row} " + "".join(f"{tile((row, col)):<12}" for col in range(COLS)) for row in range(ROWS)]
    return "\n".join(line.rstrip() for line in lines)


def _status(position: Round) -> str:
    if position.winner == 0:
        return ngettext("The butterflies win {n} point.", "The butterflies win {n} points.", position.points)
    if position.winner == 1:
        return ngettext("The firebugs win {n} point.", "The firebugs win {n} points.", position.points)
    if position.may_pass:
        turns = _("Butterflies to play or pass."), _("Firebugs to play or pass.")
    elif (left := position.actions_left) > 1:
        turns = (
            ngettext("Butterflies to play, {n} action.", "Butterflies to play, {n} actions.", left),
            ngettext("Firebugs to play, {n} action.", "Firebugs to play, {n} actions.", left),
        )
    else:
        turns = _("Butterflies to play."), _("Firebugs to play.")
    butterflies = ngettext("{n} butterfly", "{n} butterflies", position.in_hand(0))
    firebugs = ngettext("{n} firebug", "{n} firebugs", position.in_hand(1))
    hands = _("In hand: {butterflies}, {firebugs}.", butterflies=butterflies, firebugs=firebugs)
    return f"{turns[position.player]} {hands}"


def _headline(match: Match) -> str:
    score = _(
        "Round {number}. Score: butterflies {first}, firebugs {second}.",
        number=match.round_number,
        first=match.scores[0],
        second=match.scores[1],
    )
    endings = _("The butterflies win the match."), _("The firebugs win the match.")
    return score if match.winner is None else f"{score} {endings[match.winner]}"

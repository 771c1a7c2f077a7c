"""The choice of a game and its players, as HTML that needs no Python to be shown."""

from base64 import b64encode

from kit import flower, games, templating
from kit.banana.display import art
from kit.banana.rules import Card
from kit.view.scene import Circle, Group, Rect, Scene
from kit.view.svg import Picture


def html(lessons_link: str) -> str:
    faces = {
        name: Picture(Scene(40, 40, (art.face(20, 20, is_bot=name == "bot"),), "")).svg
        for name in ("person", "bot")
    }
    pictures = {name: _as_address(svg) for name, svg in (covers() | faces).items()}
    offered = [game for game in games.GAMES if game.name in pictures]
    values = {"art": pictures, "lessons_link": lessons_link, "games": offered}
    return templating.render("games_page/templates/choice.html", **values)


def covers() -> dict[str, str]:
    """A picture of each game, as SVG."""
    insects = ({(3, 0), (0, 1), (1, 3)}, {(2, 0), (1, 1), (3, 3)})
    flowers = flower.visible_flowers(insects[0] | insects[1], flower.sample_flowers())
    board = flower.draw(insects, flowers=flowers, path=[(3, 0), (1, 0), (1, 2)], coordinates=False)
    fan = [(Card("pink", "frog"), 56, 92, -10), (Card("green", "whale"), 244, 92, 10)]
    fan += [(Card("yellow", "strawberry"), 150, 74, 0)]
    cards = [Group(art.card_art(card), x, y, scale=0.82, rotate=turn) for card, x, y, turn in fan]
    prize = Circle(150, 183, 48, fill=art.SUN), art.blue_banana(150, 183, 0.85)
    table = Scene(300, 240, (Rect(0, 0, 300, 240, 14, fill=art.CLOTH), *cards, *prize), "")
    return {"flower": board.svg, "banana": Picture(table).svg}


def _as_address(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"

"""How a Game shows: as text in a terminal, as a picture in a notebook. The art loads when somebody looks."""

from kit.banana.game import Game
from kit.showing import as_html, as_text


@as_text.register
def text(game: Game) -> str:
    from kit.banana.messages import game_text

    return game_text(game)


@as_html.register
def html(game: Game) -> str:
    from kit.banana.display.table import game_picture

    return game_picture(game).html

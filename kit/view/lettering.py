"""How wide a line of text is. Only the browser has the font, so this goes by Arial's measures."""

from unicodedata import normalize

# Letters by their width in hundredths of the font's size, plain and bold. The rest are like "n".
_CLASSES = {
    "ijlł'|": (22, 28),
    " .,/I": (28, 28),
    "ft!:;[]": (28, 33),
    "r()-ľ": (33, 39),
    "cksvxyzJť": (50, 56),
    "ae0123456789_": (56, 56),
    "FTZEPSVXY": (67, 67),
    "ABCDGHKNOQRUwď": (74, 76),
    "mM%": (84, 88),
    "W…": (95, 95),
}
_WIDTHS = {letter: widths for letters, widths in _CLASSES.items() for letter in letters}


def width_of(text: str, size: float, *, bold: bool = False) -> float:
    """Good to a few percent. An accent takes no room."""
    widths = (_WIDTHS.get(letter) or _WIDTHS.get(normalize("NFD", letter)[0], (56, 61)) for letter in text)
    return sum(pair[bold] for pair in widths) * size / 100

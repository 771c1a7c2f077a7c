"""Hands and eyes for a table with no browser."""

from ipywidgets import Button, Checkbox, Dropdown

from kit.view.board import descendants
from kit.view.scene import Group, Text


def control(table, label):
    kinds = Button | Checkbox | Dropdown
    return next(part for part in descendants(table) if isinstance(part, kinds) and part.description == label)


def press(table, target, person=0, *, again=False):
    table.press(*table.places.pads[person].spot(target), again=again)


def start(table):
    press(table, "banana")
    table.clock.advance(2.2)
    return table


def drawn(table):
    """All the words on the canvas."""

    def texts(shapes):
        for shape in shapes:
            yield from texts(shape.shapes) if isinstance(shape, Group) else [shape] * isinstance(shape, Text)

    return " | ".join(text.text for text in texts(table.scene().shapes))

"""How a game's data shows itself. States and refusals hold no words or pictures: others register those."""

from functools import singledispatch


@singledispatch
def as_text(value: object) -> str:
    return object.__repr__(value)


@singledispatch
def as_html(value: object) -> str | None:
    return None


@singledispatch
def as_svg(value: object) -> str | None:
    return None


class Shown:
    """Text in a terminal, and a picture in a notebook."""

    __slots__ = ()

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str | None:
        return as_html(self)

    def _repr_svg_(self) -> str | None:
        return as_svg(self)

"""Pictures that come back from a student's process are let in only as plain shapes."""

import re
from xml.etree import ElementTree

NAMESPACE = "{http://www.w3.org/2000/svg}"
SHAPES = {
    "svg",
    "desc",
    "defs",
    "g",
    "use",
    "rect",
    "circle",
    "ellipse",
    "polygon",
    "polyline",
    "path",
    "text",
}
ATTRIBUTES = re.compile(
    r"viewBox|width|height|role|id|href|transform|opacity|[cr]?[xy]|r|d|points|text-anchor"
    r"|(fill|stroke|font)(-[a-z]+)?"
)
MAX_SHAPES_DRAWN = 50_000


def vetted(svg: str) -> str:
    """`svg` if it holds only what kit.view writes. Otherwise nothing."""
    if "<!" in svg or "<?" in svg:  # No entities, no style sheets.
        return ""
    try:
        root = ElementTree.fromstring(svg)
    except (ElementTree.ParseError, ValueError):
        return ""
    plain = root.tag == NAMESPACE + "svg" and all(map(_is_plain, root.iter()))
    return svg if plain and _is_small(root) else ""


def _is_plain(element: ElementTree.Element) -> bool:
    return (
        element.tag.startswith(NAMESPACE)
        and element.tag.removeprefix(NAMESPACE) in SHAPES
        and all(ATTRIBUTES.fullmatch(name) for name in element.attrib)
        and not any(re.search(r"url|\\", value, re.I) for value in element.attrib.values())
        and element.get("href", "#").startswith("#")
    )


def _is_small(root: ElementTree.Element) -> bool:
    """Shapes that reuse each other can multiply until the browser hangs."""
    named: dict[str, list[ElementTree.Element]] = {}
    for element in root.iterfind(".//*[@id]"):
        named.setdefault("#" + element.attrib["id"], []).append(element)
    waiting, drawn = [root], 0
    while waiting and drawn + len(waiting) <= MAX_SHAPES_DRAWN:
        element = waiting.pop()
        waiting += [*element, *named.get(element.get("href", ""), [])]
        drawn += 1
    return not waiting

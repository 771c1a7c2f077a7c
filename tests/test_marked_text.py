"""No English and no HTML hides in the Python source, not even on a path that no other test takes."""

import ast
import re
from pathlib import Path

import pytest

KIT = Path(__file__).parent.parent / "kit"
MARKERS = {"_": 1, "ngettext": 2, "pgettext": 2}
PROSE = re.compile(r"(?<![\w./-])[A-Za-z']{2,}[,.:]? (\{\} )?[a-z']{2,}(?![\w(=/-])|^[A-Z][a-z]+[.:!?]? \{\}")
HTML = re.compile(r"</?(a|b|details|div|img|li|p|pre|script|span|style|table|td|tr)[ >]")
EXCUSE = "# not text"  # On the first or last line of a string that is code or data, or of its statement.


def faults(source):
    tree, lines, found = ast.parse(source), source.splitlines(), []

    def excused(node):
        return EXCUSE in lines[node.lineno - 1] + lines[node.end_lineno - 1]

    def visit(node):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.Constant | ast.JoinedStr) and excused(node):
            return
        if isinstance(node, ast.keyword) and node.arg == "gaps":  # Pieces of a solution.
            return
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Call) and (count := MARKERS.get(getattr(node.func, "id", None))):
            if not all(isinstance(text, ast.Constant) for text in node.args[:count]):
                found.append(f"{node.lineno}: a marked text must be written out, so that it can be extracted")
            children = [*node.args[count:], *node.keywords]
        elif isinstance(node, ast.JoinedStr):
            judge(
                node, "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
            )
            children = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            judge(node, node.value)
        for child in children:
            visit(child)

    def judge(node, text):
        if HTML.search(text):
            found.append(f"{node.lineno}: HTML belongs in a template: {text[:50]!r}")
        elif PROSE.search(text):
            found.append(f"{node.lineno}: not marked for translation: {text[:50]!r}")

    visit(tree)
    return found


def test_all_text_is_marked():
    sources = {path.relative_to(KIT): path.read_text(encoding="utf-8") for path in KIT.rglob("*.py")}
    assert Path("cli.py") in sources
    found = [f"kit/{path}:{fault}" for path, source in sources.items() for fault in faults(source)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "source",
    [
        'x = "Your turn."',
        'x = f"The {side} win."',
        'x = f"Round {n}"',
        'x = _(f"Round {n}")',
        'x = _("Look {at}", at="right here")',
        'x = f"<div>{text}</div>"',
    ],
)
def test_the_search_finds(source):
    assert faults(source)


def test_the_search_lets_marked_text_and_docstrings_be():
    assert not faults(
        'def f():\n    "Says whose turn it is."\n    return _("It is your turn, {name}.", name=n)'
    )


def test_no_text_hides_from_the_catalog_in_a_template_string():
    scripts = KIT.glob("lab/*/*.js")
    hiding = re.compile(r"\$\{[^}]*\b(_|ngettext)\(")
    assert [path.name for path in scripts if hiding.search(path.read_text(encoding="utf-8"))] == []

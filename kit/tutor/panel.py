"""The frame round everything that the tutor shows in a notebook.

Styles are inline and the panel has colors of its own, so it reads the same on any theme and in saved files.
"""

from html import escape

GREEN, AMBER, BLUE, GRAY = "#0b6e3a", "#9a4a00", "#1259c3", "#555f5a"
_TINTS = {GREEN: "#eef9f0", AMBER: "#fff8ec", BLUE: "#f0f5ff", GRAY: "#f5f6f5"}


def panel(color: str, content: str) -> str:
    style = (
        f"border-left:6px solid {color};background:{_TINTS[color]};color:#1d2420;border-radius:6px;"
        "padding:10px 14px;max-width:760px;line-height:1.5;font-size:14px"
    )
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{content}</div>'


def headline(color: str, title: str, text: str = "") -> str:
    return f'<div><b style="color:{color}">{escape(title)}</b> {escape(text)}</div>'


def code_block(text: str) -> str:
    style = (
        "margin:2px 0 8px;padding:5px 8px;background:#ffffff;color:#1d2420;border:1px solid #d8d5c8;"
        "border-radius:4px;white-space:pre-wrap;word-break:normal;overflow-wrap:anywhere;font-size:13px"
    )
    return f'<pre style="{style}">{escape(text)}</pre>'


def note(text: str) -> str:
    return f'<div style="color:{GRAY};font-size:13px">{escape(text)}</div>'

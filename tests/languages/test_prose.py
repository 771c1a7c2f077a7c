import pytest

from kit import prose


def shout(text):
    return text.upper()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('x = "yellow"  # a color', 'x = "yellow"  # A COLOR'),
        ('print("It is # one:", f"{n} cards left")', 'print("IT IS # ONE:", f"{N} CARDS LEFT")'),
        (
            "    # it's one\n    # remark\n    ### BEGIN SOLUTION",
            "    # IT'S ONE\n    # REMARK\n    ### BEGIN SOLUTION",
        ),
        ('def f():\n    """One.\n\n    Two.\n    """', 'def f():\n    """ONE.\n\n    TWO.\n    """'),
        ('code = """\nx = "red"  # why\n"""', 'code = """\nx = "red"  # WHY\n"""'),
        ('f"{a}: {b}", "o-", "#8cc56f", x  # noqa: E1', 'f"{a}: {b}", "o-", "#8cc56f", x  # noqa: E1'),
        ("if ___  # does not compile", "if ___  # DOES NOT COMPILE"),
    ],
)
def test_in_code_only_what_is_for_a_reader_changes(source, expected):
    assert prose.in_code(source, shout) == expected


def test_a_translation_may_have_more_lines():
    source = 'def f():\n    """One."""\n    # two\n    pass'
    longer = prose.in_code(source, lambda text: f"{text}\nmore")
    assert longer == 'def f():\n    """One.\n    more"""\n    # two\n    # more\n    pass'


def test_markdown_goes_a_paragraph_at_a_time_and_spares_code():
    text = "# Title\n\n- a list\n- stays whole\n\n"
    text += "```python\nx = 1  # one\n\ny = 2\n```\n\n```sh\nkit start\n```\n\n</details>"
    said = []
    assert prose.in_markdown(text, lambda part: said.append(part) or part) == text
    assert said == ["# Title", "- a list\n- stays whole", "one"]

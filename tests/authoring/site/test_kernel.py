"""The pace at which the browser's Python sends what a cell prints."""

import pytest

from kit.authoring.site import kernel


@pytest.fixture
def output(monkeypatch):
    monkeypatch.setattr(kernel, "SECONDS_BETWEEN", 1000)
    running = kernel.Output()
    running.begin()
    return running


def test_a_flood_of_lines_comes_whole_in_few_messages(output):
    sent, lines = [], [f"{number}\n" for number in range(2000)]
    write = output.paced(sent.append)
    for line in lines:
        write(line)
    output.end()
    assert "".join(sent) == "".join(lines)
    assert len(sent) == kernel.FREE_MESSAGES


def test_too_much_text_is_cut_with_one_note_and_the_next_cell_starts_afresh(output):
    sent = []
    write = output.paced(sent.append)
    assert write("a" * (kernel.MOST_CHARACTERS + 5)) == kernel.MOST_CHARACTERS + 5
    write("more")
    output.end()
    output.begin()
    write("next")
    note = "\nThis cell prints too much, so the rest is not shown. It may still be running: ■ stops it.\n"
    assert sent == ["a" * kernel.MOST_CHARACTERS + note, "next"]

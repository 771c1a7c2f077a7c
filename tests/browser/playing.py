"""Whole games, by players who know only what the page shows."""

import re

from playwright.sync_api import expect

from kit import banana

# Whoever starts fills column 0, the last tile with a jump, and the other side takes a step on the way.
WIN_BY_MOVING = [(0, 0), (3, 1), (1, 0), (0, 4), (3, 2), (0, 4), (1, 4), (2, 0), (0, 3), (3, 2), (3, 0)]


def play_match(board, choose, next_round):
    """The starter wins each round with a column, and the loser starts the next."""
    for number in (1, 2, 3):
        expect(board.text).to_contain_text(f"round {number}")
        for cell in WIN_BY_MOVING:
            choose(cell)
        expect(board.text).to_contain_text("Winning pattern: (0, 0), (1, 0), (2, 0), (3, 0)")
        if number < 3:
            next_round()
    expect(board.message).to_contain_text("The butterflies win the match, 2 to 1!")


def best_target(text):
    tasks = re.search(r"Tasks: (\w+) (\w+), (\w+) (\w+)", text).groups()
    for pile, color, thing in re.findall(r"Pile (\d): (\w+) (\w+)", text):
        if banana.matches((color, thing), [tasks[:2], tasks[2:]]):
            return int(pile)
    return "banana"


def play_race(board, reach, go_on, rounds=8):
    for number in range(1, rounds + 1):
        expect(board.text).to_contain_text(re.compile(f"Round {number} of {rounds}"))
        while "is judged" not in (text := board.text.text_content()):
            reach(best_target(text))
            expect(board.text).not_to_have_text(text)
        go_on()
    expect(board.message).to_have_text(re.compile(r"^You win with \d+ cards!$"))

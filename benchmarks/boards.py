"""Both boards: click to changed pixel beside an empty handler, a drag, and memory over many games.

python benchmarks/boards.py [--clicks 48] [--games 50]    (needs the test extra and Chromium)
"""

import argparse
import gc
import random
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles

import psutil
from ipywidgets.widgets.widget import _instances as open_widgets

from kit import banana, flower
from kit.banana.display.layout import layout_for
from kit.flower.display.table import middle

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import pages, servers

# The least that a handler can do and still change a pixel, on a canvas as big as the boards'.
EMPTY = """
from itertools import cycle
from ipycanvas import Canvas, hold_canvas
canvas, colors = Canvas(width=1280, height=1008, layout={"width": "640px"}), cycle(["red", "blue"])
def paint(x, y):
    with hold_canvas():
        canvas.fill_style = next(colors)
        canvas.fill_rect(x, y, 8, 8)
canvas.on_mouse_down(paint)
canvas
"""
FLOWER = "from kit import flower\nboard = flower.play(seed=1)\nboard"
TILES = [(0, 0), (0, 1), (2, 3), (1, 2), (0, 0), (2, 2), (0, 1), (1, 1)]  # place, pick up, jump, step
PAD = layout_for(2, 0).pads[0]  # the first person's piles
BANANA = "from kit import banana\ntable = banana.play(2, (), seed=1)\ntable"

# Clicks the mouse, and reads the pixels round the pointer each time the canvas on the page is redrawn.
CLICK = """(canvas, [x, y]) => new Promise((done) => {
    canvas.scrollIntoView({block: "center"});
    canvas.focus({preventScroll: true});
    const context = canvas.getContext("2d");
    const look = () => context.getImageData(2 * x - 80, 2 * y - 80, 160, 160).data;
    setTimeout(() => {
        const box = canvas.getBoundingClientRect(), before = look(), start = performance.now();
        context.drawImage = function (...image) {
            CanvasRenderingContext2D.prototype.drawImage.apply(this, image);
            if (look().every((value, n) => value === before[n])) return;
            delete context.drawImage;
            const took = performance.now() - start;
            setTimeout(() => done(took), 450);  // until the animation is over
        };
        const scale = 2 * box.width / canvas.width;
        const where = {clientX: box.left + scale * x, clientY: box.top + scale * y, bubbles: true};
        const mouse = {...where, pointerType: "mouse", pointerId: 1};
        canvas.dispatchEvent(new PointerEvent("pointerdown", mouse));
        canvas.dispatchEvent(new MouseEvent("mousedown", where));
        canvas.dispatchEvent(new PointerEvent("pointerup", mouse));
    }, 100);
})"""

# For each move of the pointer, how far the carried insect is from it when the next frame is drawn.
WATCH_DRAG = """(board) => {
    window.gaps = [];
    board.addEventListener("pointermove", ({clientX, clientY}) => requestAnimationFrame(() => {
        const insect = board.querySelector(".kit-drag image");
        if (!insect) return;
        const at = new DOMPoint(0, 0).matrixTransform(insect.getScreenCTM());
        gaps.push(Math.hypot(at.x - clientX, at.y - clientY));
    }), true);
}"""


def drag(notebook):
    """Python sleeps through the whole drag."""
    notebook.run_cell(1)
    board = notebook.board(1)
    notebook.value("[board.apply(flower.Place(tile)) for tile in [(0, 0), (3, 4)]]")
    (left, top), (right, bottom) = (notebook.person.find(*board.spot(*middle(at))) for at in [(0, 0), (1, 4)])
    board.root.evaluate(WATCH_DRAG)
    notebook.value("[board.clock.call_later(0.2, __import__('time').sleep, 10)] and None")
    notebook.page.wait_for_timeout(500)
    mouse, start = notebook.page.mouse, time.perf_counter()
    mouse.move(left, top)
    mouse.down()
    for step in range(1, 41):
        mouse.move(left + (right - left) * step / 40, top + (bottom - top) * step / 40)
    gaps = notebook.page.evaluate("gaps")
    assert time.perf_counter() - start < 9, "Python woke up."
    print(f"A drag while Python sleeps: in {len(gaps)} frames, at most {max(gaps):.1f} px from the pointer")


def click_to_pixel(clicks):
    times = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as home,
        servers.Server(home) as server,
        servers.chromium() as browser,
        pages.opened(browser, server, [EMPTY, FLOWER, BANANA]) as notebook,
    ):
        for n in range(clicks):
            if n % len(TILES) == 0:
                notebook.run_cell(1)
                notebook.run_cell(2)
                notebook.value("table.apply(banana.Reveal())")
                notebook.page.wait_for_timeout(1000)
            spots = {
                "empty handler": (300, 200),
                "Tactic Flower": middle(TILES[n % 8]),
                "Blue Banana": PAD.spot(n % 8),
            }
            for cell, (name, spot) in enumerate(spots.items()):
                canvas = notebook.cell(cell).locator("canvas")
                if name == "Blue Banana":  # whose race stopped when the keys went to the other boards
                    canvas.focus()
                    notebook.value("table.session._race(), table.refresh()")
                times[name].append(canvas.evaluate(CLICK, list(spot)))
        drag(notebook)
    print(f"Click to changed pixel, {clicks} clicks each, in turns")
    print_times(times)


def print_times(times):
    for name, taken in times.items():
        ratio = median(taken) / median(times["empty handler"])
        slow = quantiles(taken, n=10)[-1]
        print(f"  {name:14} median {median(taken):5.1f} ms, 90% {slow:5.1f} ms, {ratio:.2f}x")


def flower_game(seed):
    board, player = flower.play(seed=seed), flower.bot("easy", seed=seed, nodes=500)
    yield board
    while board.state.winner is None:
        if board.state.round.winner is None:
            board.apply(player(board.state.round.view()))
        else:
            board.type_key("Enter")
        yield board


def banana_game(seed):
    table, dice = banana.play(2, (), seed=seed), random.Random(seed)
    yield table
    while table.state.phase != "over":
        table.apply(banana.Reveal())
        yield table
        for pile in dice.sample([pile for pile, top in enumerate(table.state.tops) if top], 3):
            table.press(*PAD.spot(pile))
            yield table
        table.apply(banana.TakeBanana(1))
        yield table


def many_games(name, game, games):
    """Each game is on a new board, which is then closed, as when its cell is run again."""
    sizes, most = [], 0
    print(f"{name}: {games} whole games")
    for number in range(1, games + 1):
        steps = game(number)
        board, sent = next(steps), []
        board._surface.manager.send = lambda _, buffers, sent=sent: sent.append(len(buffers[0]))
        for _ in steps:
            most = max(most, len(sent))
            sizes += sent
            sent.clear()
        board.close()
        if number in (1, 10, games // 2, games):
            gc.collect()
            memory = psutil.Process().memory_info().rss / 1e6
            print(f"  after game {number:3}: {memory:6.1f} MB, {len(open_widgets)} widgets open")
    print(f"  at most {most} canvas message a frame, median {median(sizes) / 1000:.0f} kB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=48)
    parser.add_argument("--games", type=int, default=50)
    options = parser.parse_args()
    if options.clicks:
        click_to_pixel(options.clicks)
    if options.games:
        many_games("Tactic Flower", flower_game, options.games)
        many_games("Blue Banana", banana_game, options.games)

"""The ladder of help and stepping through, as a stuck learner meets them."""

import json

import pytest
from playwright.sync_api import expect

CODE = """\
import kit
from kit import flower

def free(cell, occupied):
    return cell not in occupied

def step_targets(start, occupied):
    found = set()
    for near in sorted(flower.neighbors(start)):
        free(near, occupied)
        found.add(near)
    return found"""
CELLS = [CODE, "kit.check(step_targets)", "'the next cell'"]


def stuck(open_notebook, **options):
    notebook = open_notebook(CELLS, run=False, **options)
    notebook.run_cell(0)
    notebook.shift_enter()
    return notebook, notebook.cell_as_it_lies(1).locator(".kit-help")


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_the_keys_go_through_the_steps_and_never_reach_the_notebook(open_notebook, app):
    notebook, help_ = stuck(open_notebook, app=app)
    keyboard, now = notebook.page.keyboard, help_.locator(".kit-now")
    notebook.person.double_click(help_.get_by_role("button", name="Step through it"))
    expect(now).to_contain_text("found = set()")
    expect(help_.locator(".kit-variables")).to_be_in_viewport(ratio=0.95)
    for key, line in [
        ("ArrowRight", "for near"),
        ("ArrowRight", "free(near"),
        ("ArrowRight", "return cell not in"),
        ("ArrowLeft", "free(near"),
        ("ArrowDown", "found.add"),
        ("ArrowDown", "for near"),
    ]:
        keyboard.press(key)
        expect(now).to_contain_text(line)
    expect(help_.locator(".kit-changed")).to_contain_text("found = {(")
    expect(help_.locator(".kit-picture text", has_text="found")).to_have_count(1)
    expect(help_.locator(".kit-ending")).to_be_hidden()
    for key in ("d", "d", "x", "End"):
        keyboard.press(key)
    expect(help_.locator(".kit-ending")).to_be_visible()
    assert notebook.sources() == CELLS

    from axe_playwright_python.sync_playwright import Axe

    notebook.page.evaluate(Axe().axe_script)
    found = help_.evaluate("root => axe.run(root, {runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa', 'wcag22aa']})")
    assert (
        found["passes"] and [(fault["id"], fault["nodes"][0]["html"]) for fault in found["violations"]] == []
    )

    keyboard.press("Shift+Enter")  # Runs the check again, as it does anywhere else in the cell.
    expect(help_.locator(".kit-steps")).to_be_hidden()


def test_the_rungs_open_by_keyboard_and_the_gaps_can_be_pasted(open_notebook):
    notebook, help_ = stuck(open_notebook, permissions=["clipboard-read", "clipboard-write"])
    keyboard = notebook.page.keyboard
    expect(help_.locator(".kit-opened:visible")).to_have_count(0)
    notebook.person.click(help_.get_by_role("button", name="Hint 1"))
    for key in (*["Tab", "Enter"] * 3, "Tab", "Tab", "Tab", "Space"):
        keyboard.press(key)
    expect(help_.get_by_role("button", name="Copied")).to_be_visible()
    notebook.type_into(2, "")
    keyboard.press("ControlOrMeta+v")
    expect(notebook.cell(2)).to_contain_text("___")
    assert notebook.sources() == [*CELLS[:2], notebook.value("str(kit.gaps('step_targets'))")]


def test_a_notebook_that_is_not_trusted_still_offers_every_rung(open_notebook, tmp_path):
    notebook, _ = stuck(open_notebook)
    notebook.save()
    saved = json.loads(notebook.file.read_text(encoding="utf-8"))
    saved["metadata"]["from"] = "another computer"  # Its signature no longer fits.
    (copy := tmp_path / "handed_in.ipynb").write_text(json.dumps(saved), encoding="utf-8")
    reopened = open_notebook(copy, run=False)
    output = reopened.output(1)
    expect(output.get_by_text("def step_targets").last).to_be_hidden()
    for rung in ("Solution", "Step through it"):
        reopened.person.click(output.locator("summary", has_text=rung), at=(0.03, 0.5))
    expect(output.get_by_text("def step_targets").last).to_be_visible()
    expect(output.get_by_text("To go through the steps")).to_be_visible()
    assert "querySelector" not in output.inner_text() and ".kit-" not in output.inner_text()

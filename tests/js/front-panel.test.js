import assert from "node:assert/strict";
import { test } from "node:test";
import { frontPanel } from "#lab/lab.js";

const [hidden, shown, focused] = [{ isVisible: false }, { isVisible: true }, { isVisible: true }];
const app = (currentWidget) => ({
  shell: { currentWidget, widgets: () => [hidden, shown, focused].values() },
});

test("the panel with the focus is in front", () => {
  assert.equal(frontPanel(app(focused)), focused);
});

test("a window that never had the focus has its visible panel in front", () => {
  assert.equal(frontPanel(app(null)), shown);
});

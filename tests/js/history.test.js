import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { bound, digest, grow, historiesIn } from "#lab/history.js";
import { DATA } from "./browser.js";

test("the digest is the one that Python stamps a lesson with", () => {
  const { cells, metadata } = JSON.parse(readFileSync(new URL("lesson_v2.json", DATA), "utf8"));
  assert.equal(digest(`${cells[0].source.join("")}\n`), metadata.kit.given[cells[0].id]);
});

test("a text that comes again is a new version, and later even by a slow clock", () => {
  const versions = [];
  for (const source of ["a", "b", "a"]) grow(versions, source, 100 - versions.length);
  const seen = versions.map(({ source, again, replaced }) => [source, again ?? 0, replaced ?? false]);
  assert.deepEqual(seen, [
    ["a", 0, true],
    ["b", 0, true],
    ["a", 1, false],
  ]);
  assert.ok(versions[0].time < versions[1].time && versions[1].time < versions[2].time);
});

test("damaged records are passed over", () => {
  const cells = { a: 3, b: { versions: [null, { source: 7 }, { source: "x" }] } };
  assert.deepEqual(historiesIn({ cells }), { b: { versions: [{ source: "x" }] } });
});

test("a term of versions adds under 200 kB, and keeps every pass and each cell's last ones", () => {
  const histories = { a: { versions: [] }, b: { versions: [] }, seldom: { versions: [] } };
  grow(histories.seldom.versions, "first", 1);
  grow(histories.seldom.versions, "second", 2);
  for (let step = 0; step < 2000; step++) {
    const version = grow(
      histories[step % 2 ? "a" : "b"].versions,
      `${"    żółw = 1\n".repeat(20)}${step}`,
      step,
    );
    if (step % 3 === 0) version.verdict = step % 100 ? "failed" : "passed";
    if (step % 50 === 49) bound(histories);
  }
  const size = Buffer.byteLength(
    JSON.stringify({ metadata: { kit_history: { cells: histories } } }, null, 1),
  );
  assert.ok(size > 150_000 && size < 200_000, String(size));
  const all = Object.values(histories).flatMap(({ versions }) => versions);
  assert.equal(all.filter(({ verdict }) => verdict === "passed").length, 7);
  assert.deepEqual([histories.seldom.versions.length, histories.a.versions.at(-5).time], [2, 1991]);
});

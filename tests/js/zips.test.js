import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { DATA } from "./browser.js";
import { notebook, openSite } from "./site.js";

/** A zip of these texts, uncompressed, with a manifest that lists them. */
function zipOf(texts, { format = 2, folder = "" } = {}) {
  const saved = Object.fromEntries(Object.keys(texts).map((path) => [path, 0]));
  const all = Object.entries({ "kit-pack.json": JSON.stringify({ format, name: null, saved }), ...texts });
  return zipSync(Object.fromEntries(all.map(([path, text]) => [folder + path, strToU8(text)])), { level: 0 });
}

test("notebooks, text and bytes come back as they were packed, with their times", async (t) => {
  const { model, pack, unpack } = await openSite(t);
  const saved = new Date("2026-03-02T10:15:00Z");
  const files = [
    model("01_board.ipynb", notebook(["żółw = 1"], "e"), "json", saved),
    model("mine/helpers.py", "print('ř')\n", "text", saved),
    model("picture.png", btoa("\x89PNG\xff\x00"), "base64", saved),
    model("broken.ipynb", "{not json", "text", saved),
  ];
  const zip = pack(files, "Zofia Żak");
  assert.deepEqual(unpack(zip, "a.zip"), { name: "Zofia Żak", files });
  const manifest = JSON.parse(strFromU8(unzipSync(zip)["kit-pack.json"]));
  assert.deepEqual([manifest.format, manifest.saved["picture.png"]], [2, 1772446500]);
});

for (const sample of ["pack_v1.zip", "pack_v2.zip"]) {
  test(`${sample}, which Python wrote, opens`, async (t) => {
    const { unpack } = await openSite(t);
    const { name, files } = unpack(new Uint8Array(readFileSync(new URL(sample, DATA))), sample);
    assert.equal(name, "Zofia Żak");
    assert.ok(files.find((file) => file.path === "01_board.ipynb").content.cells.length > 0);
  });
}

test("a pack that was unzipped and zipped again opens", async (t) => {
  const { unpack } = await openSite(t);
  const { name, files } = unpack(zipOf({ "a.py": "1" }, { folder: "Ada/" }), "a.zip");
  assert.deepEqual([name, files[0].path, files[0].content], ["", "a.py", "1"]);
});

test("a damaged zip is refused", async (t) => {
  const { unpack } = await openSite(t);
  const whole = zipOf({ "a.py": "total = 1" });
  const flipped = whole.slice();
  flipped[Buffer.from(whole).indexOf("total")] ^= 1;
  for (const zip of [new Uint8Array(), whole.slice(0, -30), flipped, zipSync({ "a.py": strToU8("1") })]) {
    assert.throws(() => unpack(zip, "a.zip"), /a\.zip is damaged/);
  }
});

test("a path that leaves the folder or is hidden is refused", async (t) => {
  const { unpack } = await openSite(t);
  for (const path of ["../a.py", "/a.py", "b/../a.py", "b//a.py", "b\\a.py", ".hidden"]) {
    assert.throws(() => unpack(zipOf({ [path]: "1" }), "a.zip"), /is damaged/, path);
  }
});

test("a newer pack and a huge one each get their own words", async (t) => {
  const { unpack } = await openSite(t);
  assert.throws(() => unpack(zipOf({}, { format: 3 }), "a.zip"), /newer version/);
  const huge = Buffer.from(zipOf({}));
  const sizeInDirectory = huge.indexOf("PK\x01\x02") + 24;
  huge.writeUInt32LE(501e6, sizeInDirectory);
  assert.throws(() => unpack(huge, "a.zip"), /more than 500 MB/);
});

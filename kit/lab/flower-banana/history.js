// The history of a lesson's cells, as plain data. kit/tutor/saved_work/versions.py reads and merges it.

/**
 * @typedef {object} Version
 * @property {number} time In seconds.
 * @property {string | null} source Null for the cell as it was handed out, or for no cell at all.
 * @property {number} [again] How often the cell had this text before.
 * @property {boolean} [replaced] A later version grew from it.
 * @property {string} [type] Of the cell, unless it is code.
 * @property {string} [exercise]
 * @property {string} [verdict]
 * @property {number} [checked]
 * @property {string[]} [help]
 *
 * @typedef {Record<string, {versions: Version[]}>} Histories By the cell's id.
 */

export const HISTORY = "kit_history";
export const MAX_BYTES = 190_000;
const DEPTH = 5; // Of a version in a notebook's file, where each of its lines is indented by as much.

/** As `digest` in merge.py: the CRC-32, since a page that is not on https has no other hash. */
export function digest(source) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(source.trimEnd())) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return (~crc >>> 0).toString(16).padStart(8, "0");
}

/** @returns {Histories} A notebook's histories, without whatever an editor may have damaged. */
export function historiesIn(stored) {
  const isSound = (version) => version?.source === null || typeof version?.source === "string";
  const records = Object.entries(structuredClone(stored?.cells ?? {}));
  const sound = records.filter(([, record]) => Array.isArray(record?.versions));
  return Object.fromEntries(
    sound.map(([id, one]) => [id, { ...one, versions: one.versions.filter(isSound) }]),
  );
}

export const isSame = (one, other) => one.source === other.source && (one.again ?? 0) === (other.again ?? 0);

/** Add a version that has grown from all the others, and return it. */
export function grow(/** @type {Version[]} */ versions, source, time, type = "code") {
  const again = Math.max(
    0,
    ...versions.filter((one) => one.source === source).map((one) => (one.again ?? 0) + 1),
  );
  // This computer's clock may be behind that of the last one.
  const latest = Math.max(time, ...versions.map((one) => (one.time ?? 0) + 0.001));
  for (const one of versions) one.replaced = true;
  /** @type {Version} */
  const version = { time: latest, source, ...(again && { again }), ...(type !== "code" && { type }) };
  versions.push(version);
  return version;
}

function bytesOf(value) {
  const text = JSON.stringify(value, null, 1);
  return new TextEncoder().encode(text).length + text.split("\n").length * DEPTH + 2;
}

/** Past the limit, forget unchecked drafts, then failures, then passes: first those of the longest history. */
export function bound(/** @type {Histories} */ histories) {
  let excess = bytesOf(histories) - MAX_BYTES;
  if (excess <= 0) return;
  const worth = ({ verdict, help }) => (verdict === "passed" || help ? 2 : Number(Boolean(verdict)));
  const old = Object.values(histories).flatMap(({ versions }) =>
    versions.map((version, at) => ({ versions, version, age: versions.length - at })),
  );
  // Each cell's last few versions go last, whatever became of them.
  const rank = ({ version, age }) => (age <= 5 ? 3 : worth(version));
  old.sort((a, b) => rank(a) - rank(b) || b.age - a.age);
  for (const { versions, version } of old.filter(({ version }) => version.replaced)) {
    if (excess <= 0) return;
    versions.splice(versions.indexOf(version), 1);
    excess -= bytesOf(version) - DEPTH * JSON.stringify(version, null, 1).split("\n").length;
  }
}

// A long language or a wide font must not push a question onto a second page, so such a sheet is set smaller.

const SMALLEST = 76;
let sheets = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".sheet:not(.long)")]);

/** @param {HTMLElement} sheet */
function isTooLong(sheet) {
  return sheet.offsetHeight > Number.parseFloat(getComputedStyle(sheet).minHeight) + 2;
}

for (let percent = 97; percent >= SMALLEST; percent -= 3) {
  sheets = sheets.filter(isTooLong);
  for (const sheet of sheets) sheet.style.setProperty("--scale", String(percent / 100));
}

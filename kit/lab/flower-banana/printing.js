// File > Print asks the server for a page, and the site has no server. The browser prints what view.css lays out.
import { lab } from "./lab.js";

/** @param {import("./lesson.js").Lesson} lesson */
export async function attach({ panel }) {
  const { Printing } = await lab.packageNamed("@jupyterlab/apputils");
  panel[Printing.symbol] = () => async () => window.print();
}

// Taking a whole list out, as names on the clipboard or as a CSV file.

import { button, html, number } from "./elements.js";
import { data, level, levels } from "./graph.js";

// As in silencer/io/formulas.py: a spreadsheet must not run a name.
const FORMULA = /^'*\s*(?![+-][\d.]+([eE][+-]?\d+)?$|@[\p{L}\p{N}_.]+$)[=+\-@]/u;

function cell(value, needsQuotes) {
  const text = String(value ?? "").replace(FORMULA, "'$&");
  return needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const lines = (rows, separator, needsQuotes) =>
  rows.map((row) => `${row.map((value) => cell(value, needsQuotes)).join(separator)}\n`).join("");

function download(records, title) {
  const fields = records.map((record) => (Array.isArray(record) ? record : Object.entries(record)));
  const rows = [fields[0].map(([heading]) => heading), ...fields.map((row) => row.map(([, value]) => value))];
  const text = lines(rows, ",", /[",;|\t\r\n]|^[#%]/);
  // Excel needs the byte order mark to read accents.
  const href = URL.createObjectURL(new Blob([/\P{ASCII}/u.test(text) ? "\ufeff" : "", text], { type: "text/csv" }));
  const words = `${data.title} ${levels.length > 1 ? `level ${level.number}` : ""} ${title}`;
  html("a", { href, download: `${words.replace(/[^\p{L}\p{N}]+/gu, "-").slice(-120)}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function exportButtons(items, title, { record, plain }) {
  const status = html("span", { class: "note", role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(lines(items.map(plain), "\t", /[\t\r\n]|^"/));
      status.textContent = `Copied ${number(items.length)} ${items.length > 1 ? "lines" : "line"}.`;
    } catch {
      status.textContent = "This browser refuses to copy. The CSV file has the names too.";
    }
  }
  const save = () => download(items.map(record), title);
  return html("span", { class: "export" }, status, plain && button("Copy names", copy), button("Download CSV", save));
}

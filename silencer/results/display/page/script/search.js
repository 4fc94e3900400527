// Finding nodes by their names and attributes, whatever the case and the accents.

import { $, number } from "./elements.js";
import { attributes, names, once } from "./graph.js";
import { list } from "./list.js";
import { nodeTable } from "./tables.js";

// Unicode does not split these into a plain letter and a mark.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

const fold = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter);
const foldedNames = once(() => names.map(fold));
const foldedValues = once(() => attributes.map((column) => column.values.map(fold)));

// Exact names come first, then those that start with the query or hold it, and then the attributes.
// "dept: Sales" and "dept=Sales" look for that very value.
function matches(typed) {
  const query = fold(typed);
  const [, heading, value] = query.match(/^(.+?)\s*[:=]\s*(.+)$/) ?? [];
  const hits = attributes.map((column, i) =>
    foldedValues()[i].map((text) => text.includes(query) || (text === value && fold(column.name) === heading)),
  );
  const matching = (node) => attributes.filter((column, i) => hits[i][column.codes[node]]);
  const groups = [[], [], [], [], []];
  for (const [node, text] of foldedNames().entries()) {
    const at = text.indexOf(query);
    if (at >= 0) groups[names[node] === typed ? 0 : text === query ? 1 : at === 0 ? 2 : 3].push(node);
    else if (matching(node).length) groups[4].push(node);
  }
  return [groups.flat(), (node) => [...new Set([...matching(node), ...attributes])]];
}

// Shows the nodes that match the search box, and returns them.
export function search() {
  const typed = $("#query").value.trim();
  const [found, shown] = typed ? matches(typed) : [[]];
  $("#count").textContent = typed && `${number(found.length)} of ${number(names.length)} nodes match.`;
  $("#found").replaceChildren(found.length ? list("found", `search ${typed}`, found, nodeTable(shown)) : "");
  return found;
}

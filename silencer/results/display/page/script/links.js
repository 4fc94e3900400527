// Links to nodes, communities and pairs.

import { html, note } from "./elements.js";
import { attributeOf, attributes, data, edges, isPlaced, isSuspectNode, label, level, names } from "./graph.js";

export const to = (subject, at = level) => `#level=${at.number}&open=${subject.join("-")}`;
export const link = (subject, text, more, at) => html("a", { href: to(subject, at), ...more }, text);

export const name = (node) => html("bdi", { class: "name" }, names[node]);
export const nodeLink = (node) => link(["node", node], name(node));
export const flagged = (node) => [nodeLink(node), isSuspectNode(node) && html("span", { class: "flag" }, "suspect")];
export const placed = (node) => [flagged(node), " ", chip(level.rank[node])];
export const dash = (edge) => (edges.oneWay ? (edges.oneWay[edge] ? " → " : " ⇄ ") : " – ");

export const colour = (rank, at = level) =>
  isPlaced(rank, at) ? data.palette[rank % data.palette.length] : data.unplaced;

// "C14", so that it cannot be taken for a size, or for a node called 14.
export const caption = (rank, at = level) => (isPlaced(rank, at) ? `C${label(rank, at)}` : "none");

export function chip(rank, at = level) {
  const [href, title] = [to(["community", label(rank, at)], at), `community ${label(rank, at)}`];
  const style = `--colour:${colour(rank, at)}`;
  return html(
    "a",
    { href, class: "chip", style, title: `${title} of level ${at.number}`, "aria-label": title },
    caption(rank, at),
  );
}

export const attributeTexts = (node, columns = attributes) =>
  columns.filter((column) => attributeOf(column, node)).map((column) => `${column.name}: ${attributeOf(column, node)}`);

export const reasonNote = (reason, subject, title) =>
  note(reason, " ", link(subject, "Show", { class: "hint", "aria-label": title }));

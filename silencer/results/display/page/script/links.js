// Links to nodes, communities and pairs.

import { html, note } from "./elements.js";
import { data, edges, isPlaced, label, level, missing, names, nodeReason } from "./graph.js";

export const to = (subject, at = level) => `#level=${at.number}&open=${subject.join("-")}`;
export const link = (subject, text, more, at) => html("a", { href: to(subject, at), ...more }, text);

export const name = (node) => html("bdi", { class: "name" }, names[node]);
export const nodeLink = (node) => link(["node", node], name(node));
export const flagged = (node) => [nodeLink(node), nodeReason(node) && html("span", { class: "flag" }, "suspect")];
export const placed = (node) => [flagged(node), " ", chip(level.rank[node])];
export const dash = (row, pairs = edges) =>
  pairs === missing ? " ⋯ " : edges.oneWay ? (edges.oneWay[row] ? " → " : " ⇄ ") : " – ";

export const colour = (rank, at) => (isPlaced(rank, at) ? data.palette[rank % data.palette.length] : data.unplaced);

// "C14", so that it cannot be taken for a size, or for a node called 14.
export const caption = (rank, at) => (isPlaced(rank, at) ? `C${label(rank, at)}` : "none");

export function chip(rank, at = level) {
  const [title, style] = [`community ${label(rank, at)}`, `--colour:${colour(rank, at)}`];
  const more = { class: "chip", style, title: `${title} of level ${at.number}`, "aria-label": title };
  return link(["community", label(rank, at)], caption(rank, at), more, at);
}

export const reasonNote = (reason, subject, what) =>
  note(reason, " ", link(subject, "Show", { class: "hint", "aria-label": `Show ${what}` }));

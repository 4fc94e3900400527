// The data, which data.py describes, and questions about it.
// A node, an edge or a suggestion is its position there. A community is its rank within its level.

import { unpack } from "./packing.js";

export const range = (length) => [...Array(length).keys()];
export const ascending = (values) => [...new Set(values)].sort((a, b) => a - b);

export function once(compute) {
  let value;
  return () => {
    value ??= compute();
    return value;
  };
}

// How often each key occurs, as [key, count], the commonest first.
export const tally = (keys) =>
  [...Map.groupBy(keys, (key) => key)].map(([key, same]) => [key, same.length]).sort((a, b) => b[1] - a[1]);

export const data = await unpack(document.querySelector("#data").textContent);
export const { names, degrees, edges, missing, levels, attributes } = data;

for (const [number, at] of levels.entries()) {
  at.number = number;
  at.rank = data.finest.map((community) => at.holder[community]);
  // Memberships in communities other than a node's own.
  const { node, rank, strength } = at.further;
  at.further = once(() => node.map((node, i) => ({ node, rank: rank[i], strength: strength[i] })));
  at.furtherOf = once(() => Object.groupBy(at.further(), (row) => row.node));
  // By rank, the most central first.
  at.members = once(() => {
    const lists = at.size.map((size) => Array(size));
    for (const [node, rank] of at.rank.entries()) lists[rank][at.place[node]] = node;
    return lists;
  });
}

// The level that is shown.
export let level;
export function setLevel(chosen) {
  level = chosen;
}

export const isPlaced = (rank, at = level) => rank < at.label.length;
export const label = (rank, at = level) => String(at.label[rank] ?? "none");
export const furtherOf = (node) => level.furtherOf()[node] ?? [];
// Of a column that holds each distinct value once.
export const valueIn = (column, row) => column.values[column.codes[row]];

// `pairs` is `edges` or `missing`.
export const endsOf = (row, pairs = edges) => [pairs.source[row], pairs.target[row]];
export const reasonOf = (row, pairs = edges) =>
  pairs === missing ? level.missingReasons[row] : (valueIn(level.edgeReasons, row) ?? "");
export const isSuspect = (edge) => edge < data.suspects;
export const otherEnd = (edge, node) => edges.source[edge] + edges.target[edge] - node;

const incident = once(() => {
  const lists = names.map(() => []);
  for (const [edge, source] of edges.source.entries()) {
    lists[source].push(edge);
    lists[edges.target[edge]].push(edge);
  }
  return lists;
});

// Edges come the most suspect first.
export const edgesOf = (node) => incident()[node];
export const neighboursOf = (node) => edgesOf(node).map((edge) => otherEnd(edge, node));

export function edgesAmong(nodes) {
  const chosen = new Set(nodes);
  return ascending(nodes.flatMap((node) => edgesOf(node).filter((edge) => chosen.has(otherEnd(edge, node)))));
}

const doubted = new Map(data.suspectNodes.map((node, row) => [node, data.nodeReasons[row]]));
// Only a suspect node has one.
export const nodeReason = (node) => doubted.get(node) ?? "";

// What each kind of list shows, and what its CSV file holds. list.js describes the parts of a table.

import { chance, joined, note, number, outOf, percent, shortened } from "./elements.js";
import {
  attributes,
  data,
  degrees,
  edges,
  endsOf,
  furtherOf,
  isPlaced,
  isSuspect,
  label,
  level,
  levels,
  missing,
  names,
  neighboursOf,
  nodeReason,
  otherEnd,
  reasonOf,
  valueIn,
} from "./graph.js";
import { chip, dash, flagged, link, nodeLink, placed, reasonNote } from "./links.js";

const CENTRAL_NODES = 5;
const NAMED_ATTRIBUTES = 3;

const labelOf = (node, at = level) => at.label[at.rank[node]] ?? -1;
const certainty = (node) => (isPlaced(level.rank[node]) ? level.confidence[node] : null);
export const confidence = (node) => level.confidence && certainty(node) !== null && percent(certainty(node));

// Nodes

function nodeRecord(node, more) {
  const record = {
    node: names[node],
    community: labelOf(node),
    ...more,
    ...(level.confidence && { confidence: certainty(node) }),
    edges: degrees[node],
    edges_inside: level.edgesInside[node],
    ...Object.fromEntries(levels.length > 1 ? levels.map((at) => [`level_${at.number}`, labelOf(node, at)]) : []),
    ...(data.sides && { side: data.sides[node] }),
    ...(data.nodeNoise && { noise_probability: data.nodeNoise[node], reason: nodeReason(node) }),
  };
  // An object would move a heading such as 2020 to the front.
  const free = (heading) => (Object.hasOwn(record, heading) ? `input_${heading}` : heading);
  return [...Object.entries(record), ...attributes.map((column) => [free(column.name), valueIn(column, node)])];
}

const ofNodes = (...columns) => ({ columns, record: (node) => nodeRecord(node), plain: (node) => [names[node]] });

function described(node, columns = attributes) {
  const known = columns.filter((column) => valueIn(column, node));
  const texts = known
    .slice(0, NAMED_ATTRIBUTES)
    .map((column) => shortened(`${column.name}: ${valueIn(column, node)}`, 60));
  return known.length && note(joined(texts), known.length > texts.length && ` and ${known.length - texts.length} more`);
}

const withReason = (node, reason) => [placed(node), reasonNote(reason, ["node", node], names[node])];

// `shown` gives the attributes to show for a node, if not all.
export const nodeTable = (shown) =>
  ofNodes(
    ["Node and community", (node) => [placed(node), described(node, shown?.(node))], "wide"],
    ["Edges", (node) => number(degrees[node])],
    level.confidence && ["Confidence", confidence],
  );

export const memberTable = (finer) =>
  ofNodes(
    ["Node", (node) => [flagged(node), described(node)], "wide"],
    ["Edges inside", (node) => outOf(level.edgesInside[node], degrees[node])],
    finer && [`At level ${finer.number}`, (node) => chip(finer.rank[node], finer)],
    level.confidence && ["Confidence", confidence],
  );

export const suspectNodeTable = () =>
  ofNodes(
    ["Node and reason", (node) => withReason(node, nodeReason(node)), "wide"],
    ["Chance it is false", (node) => chance(data.nodeNoise[node])],
  );

function furtherReason({ node, rank }) {
  const belongs = (other) => level.rank[other] === rank || furtherOf(other).some((row) => row.rank === rank);
  const there = `, as are ${number(neighboursOf(node).filter(belongs).length)} of its ${number(degrees[node])} neighbours`;
  return ["Also in ", chip(rank), data.complete && there, "."];
}

export const furtherTable = () => ({
  columns: [
    ["Node and reason", (row) => withReason(row.node, furtherReason(row)), "wide"],
    ["Strength", (row) => row.strength.toFixed(2)],
  ],
  record: (row) => nodeRecord(row.node, { also_in: label(row.rank), strength: row.strength }),
  plain: (row) => [names[row.node]],
});

// Pairs

const edgeFields = (edge) => ({
  ...(edges.chance && { noise_probability: edges.chance[edge] }),
  weight: valueIn(edges.weight, edge),
  shared_neighbours: edges.shared[edge],
  ...(edges.oneWay && { both_ways: !edges.oneWay[edge] }),
  ...(edges.chance && { reason: reasonOf(edge) }),
});

export const pairHeading = (row, pairs) => [placed(pairs.source[row]), dash(row, pairs), placed(pairs.target[row])];
// Where edges are left out, only the suspect ones keep their ranks.
export const rankOf = (row, pairs) =>
  pairs.chance && (pairs === missing || data.complete || isSuspect(row)) && number(row + 1);

export function pairTable(pairs) {
  const [what, heading, score] =
    pairs === missing ? ["suggestion", "Pair", "Score"] : ["edge", "Edge", "Chance of noise"];
  const reason = (row) => reasonNote(reasonOf(row, pairs), ["pair", ...endsOf(row, pairs)], `${what} ${row + 1}`);
  return {
    columns: [
      pairs.chance && ["Rank", (row) => rankOf(row, pairs)],
      [`${heading} and reason`, (row) => [pairHeading(row, pairs), reason(row)], "wide edge"],
      pairs.chance && [score, (row) => chance(pairs.chance[row])],
    ],
    record(row) {
      const [a, b] = endsOf(row, pairs);
      const own = pairs === missing ? { score: missing.chance[row], reason: reasonOf(row, missing) } : edgeFields(row);
      return { source: names[a], target: names[b], ...own, source_community: labelOf(a), target_community: labelOf(b) };
    },
    plain: (row) => endsOf(row, pairs).map((node) => names[node]),
  };
}

export function neighbourTable(node) {
  const other = (edge) => otherEnd(edge, node);
  const way = (edge) => (edges.oneWay[edge] ? (edges.source[edge] === node ? "out" : "in") : "both ways");
  const shown = (edge) => (edges.chance ? chance(edges.chance[edge]) : "Show");
  return {
    columns: [
      ["Node and community", (edge) => [placed(other(edge)), described(other(edge))], "wide"],
      edges.oneWay && ["Direction", way],
      ["Weight", (edge) => String(valueIn(edges.weight, edge))],
      [edges.chance ? "Chance of noise" : "Edge", (edge) => link(["pair", ...endsOf(edge)], shown(edge))],
    ],
    record: (edge) => ({
      node: names[other(edge)],
      community: labelOf(other(edge)),
      ...(edges.oneWay && { direction: way(edge) }),
      ...edgeFields(edge),
    }),
    plain: (edge) => [names[other(edge)]],
  };
}

// Communities

function central(rank, at) {
  const rest = at.size[rank] - CENTRAL_NODES;
  const more = link(["community", label(rank, at)], `${number(rest)}\u00a0more`, {}, at);
  const first = at.members()[rank].slice(0, CENTRAL_NODES).map(nodeLink);
  const traits = at.traits?.[rank] && note(`Set apart by ${at.traits[rank]}`);
  return [at.tied[rank] && "All equally central: ", joined(first), rest > 0 && [" and ", more], traits];
}

export function communityTable(at = level) {
  const members = (rank) => at.members()[rank].map((node) => names[node]);
  return {
    columns: [
      ["Community", (rank) => chip(rank, at), ""],
      ["Nodes", (rank) => number(at.size[rank])],
      ["Inside", (rank) => isPlaced(rank, at) && percent(at.inside[rank])],
      at.stability && ["Stability", (rank) => at.stability[rank]?.toFixed(2)],
      [
        "Most central nodes",
        (rank) => (isPlaced(rank, at) ? central(rank, at) : note("Nodes without a community")),
        "wide",
      ],
    ],
    record: (rank) => ({
      community: at.label[rank] ?? -1,
      size: at.size[rank],
      inside: at.inside[rank],
      ...(at.stability && { stability: at.stability[rank] }),
      ...(at.traits && { description: at.traits[rank] }),
      members: members(rank).join("; "),
    }),
    plain: members,
  };
}

// A row is [the other community, the number of edges to it].
export const linkedTable = (rank) => ({
  columns: [
    ["Community", ([other]) => chip(other), ""],
    ["Nodes", ([other]) => number(level.size[other])],
    ["Edges to it", ([other, count]) => link(["between", label(rank), label(other)], number(count))],
  ],
  record: ([other, count]) => ({ community: label(other), size: level.size[other], edges: count }),
});

// A row is a value of a category, and how many nodes have it here and in the whole graph.
export const valueTable = (size) => ({
  columns: [
    ["Attribute", (row) => `${row.attribute}: ${row.value}`, "wide"],
    ["Members", (row) => outOf(row.members, size)],
    ["In the whole graph", (row) => outOf(row.all, names.length)],
  ],
  record: (row) => row,
});

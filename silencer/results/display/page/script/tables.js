// What each kind of list shows, and what its CSV file holds. list.js describes the parts of a table.

import { andMore, chance, joined, note, number, percent, shortened } from "./elements.js";
import {
  attributeOf,
  attributes,
  belongsTo,
  data,
  degrees,
  edgeReason,
  edges,
  endsOf,
  isPlaced,
  isSuspect,
  label,
  level,
  levels,
  membersOf,
  missing,
  names,
  neighboursOf,
  nodeReason,
  otherEnd,
} from "./graph.js";
import { attributeTexts, chip, dash, flagged, link, nodeLink, placed, reasonNote } from "./links.js";

const CENTRAL_NODES = 5;

// A field that is undefined does not apply to this graph. One that is null is empty.
const fields = (values) => Object.entries(values).filter(([, value]) => value !== undefined);
const labelOf = (node, at = level) => at.label[at.rank[node]] ?? -1;
const certainty = (node) => (isPlaced(level.rank[node]) ? level.confidence[node] / 100 : null);
export const confidence = (node) => level.confidence && certainty(node) !== null && percent(certainty(node));

// Nodes

function nodeRecord(node, more) {
  const ours = fields({
    node: names[node],
    community: labelOf(node),
    ...more,
    confidence: level.confidence ? certainty(node) : undefined,
    edges: degrees[node],
    edges_inside: level.edgesInside[node],
    ...Object.fromEntries(levels.length > 1 ? levels.map((at) => [`level_${at.number}`, labelOf(node, at)]) : []),
    side: data.sides?.[node],
    noise_probability: data.nodeNoise?.[node],
    reason: data.nodeNoise ? nodeReason(node) : undefined,
  });
  const free = (heading) => (ours.some(([taken]) => taken === heading) ? `input_${heading}` : heading);
  return [...ours, ...attributes.map((column) => [free(column.name), attributeOf(column, node)])];
}

const ofNodes = (...columns) => ({ columns, record: (node) => nodeRecord(node), plain: (node) => [names[node]] });

function described(node, columns) {
  const texts = attributeTexts(node, columns).map((text) => shortened(text, 60));
  return texts.length && note(andMore(texts, 3));
}

// `shown` gives the attributes to show for a node, if not all.
export const nodeTable = (shown) =>
  ofNodes(
    ["Node and community", (node) => [placed(node), described(node, shown?.(node))], "wide"],
    ["Edges", (node) => number(degrees[node]), "right"],
    level.confidence && ["Confidence", confidence, "right"],
  );

export const memberTable = (finer) =>
  ofNodes(
    ["Node", (node) => [flagged(node), described(node)], "wide"],
    ["Edges inside", (node) => `${number(level.edgesInside[node])} of ${number(degrees[node])}`, "right"],
    finer && [`At level ${finer.number}`, (node) => chip(finer.rank[node], finer), "right"],
    level.confidence && ["Confidence", confidence, "right"],
  );

export const suspectNodeTable = () =>
  ofNodes(
    [
      "Node and reason",
      (node) => [
        [nodeLink(node), " ", chip(level.rank[node])],
        reasonNote(nodeReason(node), ["node", node], `Show ${names[node]}`),
      ],
      "wide",
    ],
    ["Chance it is false", (node) => chance(data.nodeNoise[node]), "right"],
  );

function furtherReason({ node, rank }) {
  const there = number(neighboursOf(node).filter((other) => belongsTo(other, rank)).length);
  return ["Also in ", chip(rank), data.complete && `, as are ${there} of its ${number(degrees[node])} neighbours`, "."];
}

export const furtherTable = () => ({
  columns: [
    [
      "Node and reason",
      (row) => [placed(row.node), reasonNote(furtherReason(row), ["node", row.node], `Show ${names[row.node]}`)],
      "wide",
    ],
    ["Strength", (row) => row.strength.toFixed(2), "right"],
  ],
  record: (row) => nodeRecord(row.node, { also_in: label(row.rank), strength: row.strength }),
  plain: (row) => [names[row.node]],
});

// Pairs

const endNames = (row, pairs) => endsOf(row, pairs).map((node) => names[node]);

function pairRecord(row, pairs, more) {
  const [source, target] = endsOf(row, pairs);
  const communities = { source_community: labelOf(source), target_community: labelOf(target) };
  return fields({ source: names[source], target: names[target], ...more, ...communities });
}

const edgeFields = (edge) => ({
  noise_probability: edges.noise?.[edge],
  weight: edges.weight[edge],
  shared_neighbours: edges.shared[edge],
  both_ways: edges.oneWay ? !edges.oneWay[edge] : undefined,
  reason: edges.noise ? edgeReason(edge) : undefined,
});

function pairCell([a, b], between, reason, title) {
  return [placed(a), between, placed(b), reasonNote(reason, ["pair", a, b], title)];
}

export const edgeTable = () => ({
  columns: [
    edges.noise && ["Rank", (edge) => (data.complete || isSuspect(edge)) && number(edge + 1), "right"],
    [
      "Edge and reason",
      (edge) => pairCell(endsOf(edge), dash(edge), edgeReason(edge), `Show edge ${edge + 1}`),
      "wide edge",
    ],
    edges.noise && ["Chance of noise", (edge) => chance(edges.noise[edge]), "right"],
  ],
  record: (edge) => pairRecord(edge, edges, edgeFields(edge)),
  plain: (edge) => endNames(edge, edges),
});

export const missingTable = () => ({
  columns: [
    ["Rank", (row) => number(row + 1), "right"],
    [
      "Pair and reason",
      (row) => pairCell(endsOf(row, missing), " ⋯ ", level.missingReasons[row], `Show suggestion ${row + 1}`),
      "wide edge",
    ],
    ["Score", (row) => missing.score[row].toFixed(2), "right"],
  ],
  record: (row) => pairRecord(row, missing, { score: missing.score[row], reason: level.missingReasons[row] }),
  plain: (row) => endNames(row, missing),
});

export function neighbourTable(node) {
  const way = (edge) => (edges.oneWay[edge] ? (edges.source[edge] === node ? "out" : "in") : "both ways");
  const shown = (edge) => (edges.noise ? chance(edges.noise[edge]) : "Show");
  return {
    columns: [
      ["Node and community", (edge) => [placed(otherEnd(edge, node)), described(otherEnd(edge, node))], "wide"],
      edges.oneWay && ["Direction", way, "right"],
      ["Weight", (edge) => String(edges.weight[edge]), "right"],
      [edges.noise ? "Chance of noise" : "Edge", (edge) => link(["pair", ...endsOf(edge)], shown(edge)), "right"],
    ],
    record(edge) {
      const other = otherEnd(edge, node);
      const direction = edges.oneWay ? way(edge) : undefined;
      return fields({ node: names[other], community: labelOf(other), direction, ...edgeFields(edge) });
    },
    plain: (edge) => [names[otherEnd(edge, node)]],
  };
}

// Communities

function central(rank, at = level) {
  const rest = at.size[rank] - CENTRAL_NODES;
  const more = link(["community", label(rank, at)], `${number(rest)}\u00a0more`, {}, at);
  const first = membersOf(rank, at).slice(0, CENTRAL_NODES).map(nodeLink);
  return [at.tied[rank] && "All equally central: ", joined(first), rest > 0 && [" and ", more]];
}

export function communityTable(at = level) {
  const members = (rank) => membersOf(rank, at).map((node) => names[node]);
  const about = (rank) => [central(rank, at), at.traits?.[rank] && note(`Set apart by ${at.traits[rank]}`)];
  return {
    columns: [
      ["Community", (rank) => chip(rank, at)],
      ["Nodes", (rank) => number(at.size[rank]), "right"],
      ["Inside", (rank) => isPlaced(rank, at) && percent(at.inside[rank]), "right"],
      [at.stability && "Stability", (rank) => at.stability?.[rank]?.toFixed(2), "right"],
      ["Most central nodes", (rank) => (isPlaced(rank, at) ? about(rank) : note("Nodes without a community")), "wide"],
    ],
    record: (rank) =>
      fields({
        community: at.label[rank] ?? -1,
        size: at.size[rank],
        inside: at.inside[rank] ?? null,
        stability: at.stability ? (at.stability[rank] ?? null) : undefined,
        description: at.traits ? (at.traits[rank] ?? null) : undefined,
        members: members(rank).join("; "),
      }),
    plain: members,
  };
}

// A row is [the other community, the number of edges to it].
export const linkedTable = (rank) => ({
  columns: [
    ["Community", ([other]) => chip(other)],
    ["Nodes", ([other]) => number(level.size[other]), "right"],
    ["Edges to it", ([other, count]) => link(["between", label(rank), label(other)], number(count)), "right"],
  ],
  record: ([other, count]) => fields({ community: label(other), size: level.size[other], edges: count }),
});

// A row is a value of a category, and how many nodes have it here and in the whole graph.
export const valueTable = (size) => ({
  columns: [
    ["Attribute", (row) => `${row.attribute}: ${row.value}`, "wide"],
    ["Members", (row) => `${number(row.members)} of ${number(size)}`, "right"],
    ["In the whole graph", (row) => `${number(row.all)} of ${number(names.length)}`, "right"],
  ],
  record: fields,
});

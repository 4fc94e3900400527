// The panel on one subject. A view is its heading and then its content, or nothing if there is no such subject.

import { chance, html, joined, note, number, percent, terms, warning } from "./elements.js";
import {
  ascending,
  attributes,
  data,
  degrees,
  edges,
  edgesOf,
  endsOf,
  furtherOf,
  isPlaced,
  isSuspect,
  level,
  levels,
  missing,
  names,
  neighboursOf,
  nodeReason,
  otherEnd,
  range,
  reasonOf,
  tally,
  valueIn,
} from "./graph.js";
import { chip, link, name } from "./links.js";
import { list } from "./list.js";
import { networkPicture, nodePicture, pairPicture } from "./picture.js";
import {
  communityTable,
  confidence,
  furtherTable,
  linkedTable,
  memberTable,
  neighbourTable,
  nodeTable,
  pairHeading,
  pairTable,
  rankOf,
  suspectNodeTable,
  valueTable,
} from "./tables.js";

// Gives a function that makes a list under its heading, or nothing for an empty one.
const partsOf = (subject) => (heading, items, table, remark) => {
  const key = `open.${heading.toLowerCase().replaceAll(" ", "_")}`;
  const title = html("h3", {}, heading, ` (${number(items.length)})`);
  return items.length && [title, remark && note(remark), list(key, `${subject} ${heading}`, items, table)];
};
const figures = (values) => terms("figures", Object.entries(values));
const elsewhere = (node, others) =>
  others.length &&
  html("p", {}, "It lies in ", joined(others.map((at) => [chip(at.rank[node], at), ` at level ${at.number}`])));
const community = (text) => (text === "none" ? level.label.length : level.label.indexOf(Number(text)));
const edgesAt = (nodes) => ascending(nodes.flatMap(edgesOf));
const suggestionsAt = (has) => range(missing.source.length).filter((row) => endsOf(row, missing).some(has));

// The suspect ones among these edges, and the missing edges at the nodes that pass the test.
const doubtful = (part, own, has) => [
  part("Suspect edges", own.filter(isSuspect), pairTable(edges)),
  part(
    "Missing edges",
    suggestionsAt(has),
    pairTable(missing),
    `Those among the graph's ${missing.source.length} likeliest.`,
  ),
];

function nodeView(text) {
  const node = Number(text);
  if (!(node in names)) return;
  const [own, further, part] = [edgesOf(node), furtherOf(node), partsOf(names[node])];
  const values = attributes.map((column) => [column.name, valueIn(column, node)]);
  const others = levels.filter((at) => at !== level);
  return [
    ["Node ", name(node)],
    nodeReason(node) && warning("Suspect. ", nodeReason(node)),
    figures({
      community: chip(level.rank[node]),
      "also in": further.length && further.map((row) => [chip(row.rank), " "]),
      confidence: confidence(node),
      edges: number(degrees[node]),
      "chance it is false": data.nodeNoise && chance(data.nodeNoise[node]),
    }),
    terms("attributes", values),
    elsewhere(node, others),
    own.length && nodePicture(node),
    part("Further communities", further, furtherTable()),
    doubtful(part, own, (end) => end === node),
    part("Neighbours", own.toReversed(), neighbourTable(node)),
  ];
}

function median(column, codes) {
  const given = codes.map((code) => Number(column.values[code] || Number.NaN)).filter(Number.isFinite);
  given.sort((a, b) => a - b);
  return Number(((given[given.length >> 1] + given[(given.length - 1) >> 1]) / 2).toPrecision(6));
}

// The members' categories with their counts, and the medians of their numbers.
function composition(members, part) {
  const ofKind = (kind) => attributes.filter((column) => column.kind === kind);
  const codes = (column) => members.map((node) => column.codes[node]);
  const values = ofKind("category").flatMap((column) => {
    const all = new Map(tally(column.codes));
    return tally(codes(column))
      .map(([code, members]) => ({ attribute: column.name, value: column.values[code], members, all: all.get(code) }))
      .filter((row) => row.value);
  });
  const medians = ofKind("number").map((column) => {
    const [here, all] = [median(column, codes(column)), median(column, column.codes)];
    return !Number.isNaN(here) && html("p", {}, `Median ${column.name}: ${here}, against ${all} in the whole graph.`);
  });
  values.sort((a, b) => b.members - a.members);
  return [part("Attributes", values, valueTable(members.length)), medians];
}

function communityView(text) {
  const rank = community(text);
  if (rank < 0) return;
  const [members, part] = [level.members()[rank], partsOf(`community ${text}`)];
  if (!isPlaced(rank))
    return ["Nodes without a community", note("Nothing connects them to one."), part("Members", members, nodeTable())];

  const [finer, own, traits] = [levels[level.number + 1], edgesAt(members), level.traits?.[rank]];
  const has = (node) => level.rank[node] === rank;
  const linked = tally(members.flatMap(neighboursOf).map((node) => level.rank[node])).filter(
    ([other]) => other !== rank,
  );
  const parts = finer ? ascending(members.map((node) => finer.rank[node])) : [];
  const further = level.further().filter((row) => row.rank === rank || has(row.node));
  const style = { at: parts.length > 1 ? finer : level };
  const order = level.tied[rank]
    ? "All are equally central."
    : "The most central first: those with the most edge weight inside.";
  return [
    `Community ${text}${levels.length > 1 ? ` of level ${level.number}` : ""}`,
    level.doubt && warning(level.doubt, levels.length > 1 && ` This is the verdict on level ${level.number}.`),
    figures({
      nodes: number(members.length),
      "of their edge weight inside": percent(level.inside[rank]),
      stability: level.stability?.[rank]?.toFixed(2),
    }),
    level.traits && html("p", {}, traits ? `Set apart by ${traits}.` : "No attribute sets it apart."),
    elsewhere(members[0], levels.slice(0, level.number)),
    networkPicture(members.length, (count) => members.slice(0, count), "the first of the list of members", style),
    part("Members", members, memberTable(finer), order),
    composition(members, part),
    finer && part("Parts", parts, communityTable(finer), [`Its communities at level ${finer.number}. `, finer.doubt]),
    part("Shared members", further, furtherTable()),
    data.complete && part("Linked communities", linked, linkedTable(rank)),
    part("Suspect nodes", data.suspectNodes.filter(has), suspectNodeTable()),
    doubtful(part, own, has),
  ];
}

function betweenView(...texts) {
  const [one, other] = texts.map(community);
  if (!(one >= 0 && other >= 0 && one !== other)) return;
  const crossing = edgesAt(level.members()[one]).filter((edge) =>
    endsOf(edge).some((end) => level.rank[end] === other),
  );
  const [ends, chosen] = [tally(crossing.flatMap((edge) => endsOf(edge))), new Set(crossing)];
  const choose = (count) => ends.slice(0, count).map(([node]) => node);
  const style = { shows: (edge) => chosen.has(edge) };
  return [
    ["Edges between ", chip(one), " and ", chip(other)],
    crossing.length ? networkPicture(ends.length, choose, "those with the most of these edges", style) : note("None."),
    partsOf(`communities ${texts.join(" and ")}`)("Edges", crossing, pairTable(edges)),
  ];
}

// An edge, or else a missing one, with links to those before and after it.
function pairView(...texts) {
  const [one, other] = texts.map(Number);
  if (!(one in names)) return;
  const edge = edgesOf(one).find((edge) => otherEnd(edge, one) === other);
  const [pairs, isEdge] = edge === undefined ? [missing, false] : [edges, true];
  const row = edge ?? missing.source.findIndex((source, row) => source === one && missing.target[row] === other);
  if (row < 0) return;
  const ends = endsOf(row, pairs);
  const verdict = isEdge ? (isSuspect(edge) ? "Suspect. " : "Not suspect.") : "An edge may be missing. ";
  const step = (to, text) =>
    to in pairs.source && link(["pair", ...endsOf(to, pairs)], text, { class: "button", id: text });
  return [
    pairHeading(row, pairs),
    pairs.chance && html("p", {}, verdict, reasonOf(row, pairs)),
    pairs.chance && html("nav", {}, step(row - 1, "Previous"), step(row + 1, "Next")),
    figures({
      [isEdge ? "chance of noise" : "score"]: pairs.chance && chance(pairs.chance[row]),
      rank: rankOf(row, pairs),
      "edges at its ends": ends.map((end) => number(degrees[end])).join(" and "),
      ...(isEdge && {
        weight: String(valueIn(edges.weight, edge)),
        "shared neighbours": !data.sides && number(edges.shared[edge]),
        "only path between its ends": edges.bridge[edge] ? "yes" : "no",
        "likeness of attributes": edges.likeness?.[edge]?.toFixed(2),
      }),
    }),
    pairPicture(ends, edge),
  ];
}

const VIEWS = { __proto__: null, node: nodeView, community: communityView, between: betweenView, pair: pairView };

// A subject is such as "node-5" or "between-3-7".
export function view(subject) {
  const [kind, ...parts] = subject.split("-");
  return VIEWS[kind]?.(...parts);
}

// The panel on one subject. A view is its heading and then its content, or nothing if there is no such subject.

import { chance, figures, html, joined, note, number, percent, warning } from "./elements.js";
import {
  attributeOf,
  attributes,
  data,
  degrees,
  edgeReason,
  edges,
  edgesAmong,
  edgesOf,
  endsOf,
  isPlaced,
  isSuspect,
  isSuspectNode,
  label,
  level,
  levels,
  membersOf,
  missing,
  names,
  nodeReason,
  otherEnd,
  pairsWhere,
  tally,
} from "./graph.js";
import { chip, dash, link, name, placed } from "./links.js";
import { list } from "./list.js";
import { networkPicture, nodePicture, pairPicture } from "./picture.js";
import {
  communityTable,
  confidence,
  edgeTable,
  furtherTable,
  linkedTable,
  memberTable,
  missingTable,
  neighbourTable,
  nodeTable,
  suspectNodeTable,
  valueTable,
} from "./tables.js";

// Gives a function that makes a list under its heading, or nothing for an empty one.
const partsOf = (subject) => (heading, items, table, remark) => {
  const key = `open.${heading.toLowerCase().replaceAll(" ", "_")}`;
  const title = html("h3", {}, heading, ` (${number(items.length)})`);
  return items.length && [title, remark && note(remark), list(key, `${subject} ${heading}`, items, table)];
};
const gap = (held, all, what) => held < all && note(`This page holds ${number(held)} of its ${number(all)} ${what}.`);
const elsewhere = (node, others) => joined(others.map((at) => [chip(at.rank[node], at), ` at level ${at.number}`]));

function nodeView(text) {
  const node = Number(text);
  if (!(node in names)) return;
  const [own, part, others] = [edgesOf(node), partsOf(names[node]), levels.filter((at) => at !== level)];
  const known = attributes.filter((column) => attributeOf(column, node));
  const terms = known.map((column) => [html("dt", {}, column.name), html("dd", {}, attributeOf(column, node))]);
  const further = level.further().filter((row) => row.node === node);
  const suggested = pairsWhere((a, b) => a === node || b === node, missing);
  return [
    ["Node ", name(node)],
    isSuspectNode(node) && warning("Suspect. ", nodeReason(node)),
    figures({
      community: chip(level.rank[node]),
      "also in": further.length && further.map((row) => [chip(row.rank), " "]),
      confidence: confidence(node),
      edges: number(degrees[node]),
      "chance it is false": data.nodeNoise && chance(data.nodeNoise[node]),
    }),
    known.length && html("dl", { class: "attributes" }, terms),
    others.length && html("p", {}, "It lies in ", elsewhere(node, others)),
    gap(own.length, degrees[node], "edges"),
    own.length && nodePicture(node),
    part("Further communities", further, furtherTable()),
    part("Suspect edges", own.filter(isSuspect), edgeTable()),
    part("Missing edges", suggested, missingTable(), `Those among the graph's ${missing.source.length} likeliest.`),
    part("Neighbours", own.toReversed(), neighbourTable(node)),
  ];
}

// The members' categories with their counts, and the medians of their numbers.
function composition(members, part) {
  const ofKind = (kind) => attributes.filter((column) => column.kind === kind);
  const values = ofKind("category").flatMap((column) => {
    const all = new Map(tally(column.codes));
    return tally(members.map((node) => column.codes[node]))
      .map(([code, members]) => ({ attribute: column.name, value: column.values[code], members, all: all.get(code) }))
      .filter((row) => row.value);
  });
  const medians = ofKind("number").map((column) => {
    const [here, all] = [members.map((node) => column.codes[node]), column.codes].map((codes) => {
      const given = codes.map((code) => Number(column.values[code] || Number.NaN)).filter(Number.isFinite);
      given.sort((a, b) => a - b);
      return Number(((given[given.length >> 1] + given[(given.length - 1) >> 1]) / 2).toPrecision(6));
    });
    return !Number.isNaN(here) && html("p", {}, `Median ${column.name}: ${here}, against ${all} in the whole graph.`);
  });
  values.sort((a, b) => b.members - a.members);
  return [part("Attributes", values, valueTable(members.length)), medians];
}

function communityView(text) {
  const rank = level.rankOf().get(text);
  if (rank === undefined) return;
  const [members, part] = [membersOf(rank), partsOf(`community ${text}`)];
  const lacking = gap(members.length, level.size[rank], "nodes");
  if (!isPlaced(rank))
    return [
      "Nodes without a community",
      note("Nothing connects them to one."),
      lacking,
      part("Members", members, nodeTable()),
    ];

  const finer = levels[level.number + 1];
  const has = (node) => level.rank[node] === rank;
  const touching = pairsWhere((a, b) => has(a) || has(b));
  const linked = tally(touching.flatMap((edge) => endsOf(edge).map((node) => level.rank[node])));
  const parts = finer ? [...new Set(members.map((node) => finer.rank[node]))].sort((a, b) => a - b) : [];
  const further = level.further().filter((row) => row.rank === rank || has(row.node));
  const suggested = pairsWhere((a, b) => has(a) || has(b), missing);
  const style = { at: parts.length > 1 ? finer : level };
  return [
    `Community ${text}${levels.length > 1 ? ` of level ${level.number}` : ""}`,
    level.doubt && warning(level.doubt, levels.length > 1 && ` This is the verdict on level ${level.number}.`),
    figures({
      nodes: number(level.size[rank]),
      "of their edge weight inside": percent(level.inside[rank]),
      stability: level.stability?.[rank].toFixed(2),
    }),
    level.traits &&
      html("p", {}, level.traits[rank] ? `Set apart by ${level.traits[rank]}.` : "No attribute sets it apart."),
    level.number && html("p", {}, "It lies in ", elsewhere(members[0], levels.slice(0, level.number))),
    lacking,
    lacking
      ? note("So the drawing has gaps.")
      : gap(
          edgesAmong(members).length,
          members.reduce((sum, node) => sum + level.edgesInside[node], 0) / 2,
          "edges inside",
        ),
    networkPicture(level.size[rank], (count) => members.slice(0, count), "the most central", style),
    part(
      "Members",
      members,
      memberTable(finer),
      level.tied[rank] ? "All are equally central." : "The most central first.",
    ),
    composition(members, part),
    finer && part("Parts", parts, communityTable(finer), [`Its communities at level ${finer.number}. `, finer.doubt]),
    part("Shared members", further, furtherTable()),
    data.complete &&
      part(
        "Linked communities",
        linked.filter(([other]) => other !== rank),
        linkedTable(rank),
      ),
    part("Suspect nodes", data.suspectNodes.filter(has), suspectNodeTable()),
    part("Suspect edges", touching.filter(isSuspect), edgeTable()),
    part("Missing edges", suggested, missingTable(), `Those among the graph's ${missing.source.length} likeliest.`),
  ];
}

function betweenView(...texts) {
  const [one, other] = texts.map((text) => level.rankOf().get(text));
  if (one === undefined || other === undefined) return;
  const joins = (a, b) => level.rank[a] === one && level.rank[b] === other;
  const crossing = pairsWhere((a, b) => joins(a, b) || joins(b, a));
  const [ends, chosen] = [tally(crossing.flatMap((edge) => endsOf(edge))), new Set(crossing)];
  const choose = (count) => ends.slice(0, count).map(([node]) => node);
  const style = { at: level, shows: (edge) => chosen.has(edge) };
  return [
    ["Edges between ", chip(one), " and ", chip(other)],
    !data.complete && note("This page holds only some of the graph's edges."),
    crossing.length ? networkPicture(ends.length, choose, "those with the most of these edges", style) : note("None."),
    partsOf(`communities ${label(one)} and ${label(other)}`)("Edges", crossing, edgeTable()),
  ];
}

// Links to the pairs before and after this one, in the edges or in the suggestions.
function steps(row, pairs) {
  const step = (to, text) =>
    to in pairs.source && link(["pair", ...endsOf(to, pairs)], text, { class: "button", id: text });
  return html("nav", {}, step(row - 1, "Previous"), step(row + 1, "Next"));
}

function edgeView(edge) {
  const ends = endsOf(edge);
  return [
    [placed(ends[0]), dash(edge), placed(ends[1])],
    edges.noise && [
      html("p", {}, isSuspect(edge) ? "Suspect. " : "Not suspect.", edgeReason(edge)),
      steps(edge, edges),
    ],
    figures({
      "chance of noise": edges.noise && chance(edges.noise[edge]),
      rank: edges.noise && (data.complete || isSuspect(edge)) && number(edge + 1),
      weight: String(edges.weight[edge]),
      "edges at its ends": ends.map((end) => number(degrees[end])).join(" and "),
      "shared neighbours": !data.sides && number(edges.shared[edge]),
      "only path between its ends": edges.bridge[edge] ? "yes" : "no",
      "likeness of attributes": edges.likeness?.[edge]?.toFixed(2),
    }),
    !data.complete && note("The drawing has only the edges that this page holds."),
    pairPicture(ends, edge),
  ];
}

function suggestionView(row) {
  const ends = endsOf(row, missing);
  return [
    [placed(ends[0]), " ⋯ ", placed(ends[1])],
    html("p", {}, "An edge may be missing. ", level.missingReasons[row]),
    steps(row, missing),
    figures({
      score: missing.score[row].toFixed(2),
      rank: number(row + 1),
      "edges at its ends": ends.map((end) => number(degrees[end])).join(" and "),
    }),
    pairPicture(ends),
  ];
}

function pairView(...texts) {
  const [one, other] = texts.map(Number);
  if (!(one in names)) return;
  const edge = edgesOf(one).find((edge) => otherEnd(edge, one) === other);
  if (edge !== undefined) return edgeView(edge);
  const [row] = pairsWhere((a, b) => a === one && b === other, missing);
  return row === undefined ? undefined : suggestionView(row);
}

const VIEWS = new Map(
  Object.entries({ node: nodeView, community: communityView, between: betweenView, pair: pairView }),
);

// A subject is such as "node-5" or "between-3-7".
export function view(subject) {
  const [kind, ...parts] = subject.split("-");
  return VIEWS.get(kind)?.(...parts);
}

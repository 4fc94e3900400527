// Drawings of a few nodes with their names and edges. Each shape is a link to what it stands for.

import { address, remember } from "./address.js";
import { $, button, html, note, number, shortened, svg } from "./elements.js";
import {
  data,
  degrees,
  edges,
  edgesAmong,
  endsOf,
  isSuspect,
  isSuspectNode,
  level,
  names,
  neighboursOf,
} from "./graph.js";
import { facing, spread } from "./layout.js";
import { caption, colour, dash, to } from "./links.js";

const RADIUS = 7;
const LETTERS = 20;
// How many nodes a drawing starts with, which is halved on a phone, and how many it can grow to.
const [FEWEST, MOST] = [50, 400];

function stroke(ends, spots, kind, { width, arrow, title }) {
  const [a, b] = ends.map((node) => spots.get(node));
  const line = { x1: a.x, y1: a.y, x2: b.x, y2: b.y };
  const turn = `translate(${b.x} ${b.y}) rotate(${(Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI})`;
  return svg(
    "a",
    { href: to(["pair", ...ends]), class: kind, tabindex: -1 },
    svg("title", {}, title),
    svg("line", { ...line, class: "reach" }),
    svg("line", { ...line, "stroke-width": width }),
    arrow && svg("path", { d: `M${-RADIUS - 1} 0l${-7 - 2 * width} ${-2 - width}v${4 + 2 * width}z`, transform: turn }),
  );
}

function edgeStroke(edge, spots, width) {
  const title = endsOf(edge).map((node) => names[node]);
  const style = { width, arrow: edges.oneWay?.[edge], title: title.join(dash(edge)) };
  return stroke(endsOf(edge), spots, isSuspect(edge) ? "suspect" : "inside", style);
}

// `at` is the level whose communities give the colours. With `mixed`, a dot has its community beside it.
function dot(node, { x, y, side }, { at, mixed, bold }) {
  const style = { fill: colour(at.rank[node], at), class: isSuspectNode(node) ? "dot doubted" : "dot" };
  const shape = data.sides?.[node]
    ? svg("rect", { x: x - 6, y: y - 6, width: 12, height: 12, ...style })
    : svg("circle", { cx: x, cy: y, r: RADIUS, ...style });
  const place = side ? { x: x + side * (RADIUS + 4), y } : { x, y: y + RADIUS + 8 };
  const anchor = side ? (side < 0 ? "end" : "start") : "middle";
  const text = svg(
    "text",
    { ...place, "text-anchor": anchor, "font-weight": bold.includes(node) ? 700 : 400 },
    shortened(names[node], LETTERS),
    mixed && side && svg("tspan", { class: "caption", dx: 4 }, caption(at.rank[node], at)),
  );
  const beside = { x: x + RADIUS + 2, y: y - 4, class: "caption" };
  const community = mixed && !side && svg("text", beside, caption(at.rank[node], at));
  return svg("a", { href: to(["node", node]) }, svg("title", {}, names[node]), community, shape, text);
}

function figure(spots, lines, style, ...words) {
  const nodes = [...spots.keys()];
  const mixed = nodes.some((node) => style.at.rank[node] !== style.at.rank[nodes[0]]);
  const dots = [...spots].map(([node, spot]) => dot(node, spot, { bold: [], mixed, ...style }));
  const drawing = svg("svg", { class: "around", role: "group", "aria-label": "Drawing" }, lines, dots);
  // Text can be measured only in the document.
  $("#details").append(drawing);
  const box = drawing.getBBox();
  drawing.setAttribute("viewBox", [box.x - 4, box.y - 4, box.width + 8, box.height + 8].join(" "));
  drawing.style.maxWidth = `${1.15 * (box.width + 8)}px`;
  const key = [
    mixed &&
      `Colours and grey labels give the communities${style.at === level ? "" : ` of level ${style.at.number}`}. `,
    drawing.querySelector(".suspect") && "Dashed red edges are suspect. ",
    drawing.querySelector(".doubted") && "A red ring marks a suspect node. ",
    edges.oneWay && "An edge without an arrow goes both ways. ",
    data.sides && "Discs and squares are the two sides. ",
  ];
  return html("figure", {}, drawing, note(words, " ", key));
}

// `choose(count)` gives that many of the `total` nodes, and `which` says how it chooses.
export function networkPicture(total, choose, which, style) {
  const room = $("#details").clientWidth;
  const count = Math.min(Math.max(Number(address().get("open.drawn")) || 0, room < 500 ? FEWEST / 2 : FEWEST), MOST);
  const nodes = choose(count);
  const spots = spread(nodes, room, (node) => Math.max(56, 10 + 7 * Math.min(names[node].length, LETTERS)));
  const drawn = edgesAmong(nodes).filter(style.shows ?? (() => true));
  const width = Math.max(0.35, Math.min(12 / Math.sqrt(drawn.length), 1.4));
  const lines = drawn.sort((a, b) => b - a).map((edge) => edgeStroke(edge, spots, isSuspect(edge) ? 1.4 : width));
  function grow() {
    remember("open.drawn", 2 * count);
    shown.replaceWith(networkPicture(total, choose, which, style));
  }
  const cut = nodes.length < total && `Of ${number(total)} nodes, ${number(nodes.length)} are drawn: ${which}.`;
  const shown = figure(spots, lines, style, cut);
  if (cut && nodes.length === count && count < MOST) shown.append(html("nav", {}, button("Draw more", grow)));
  return shown;
}

// A node among its neighbours. Of many, each community gets its share.
export function nodePicture(node) {
  const near = neighboursOf(node).sort((a, b) => level.rank[a] - level.rank[b]);
  const turn = (i, count) => Math.floor((i * (count - 1)) / near.length);
  const choose = (count) => [node, ...near.filter((_, i) => turn(i, count) !== turn(i - 1, count))];
  const style = { at: level, bold: [node] };
  return networkPicture(degrees[node] + 1, choose, "it, and neighbours from each community in proportion", style);
}

// An edge, or with none a pair, in its surroundings. Of the edges among neighbours, only those that cross are drawn.
export function pairPicture(ends, edge) {
  const spots = facing(ends, Math.min($("#details").clientWidth / 8, 80));
  const lines = edgesAmong([...spots.keys()]).map((other) => {
    if (other === edge) return edgeStroke(edge, spots, 4);
    if (endsOf(other).some((node) => ends.includes(node))) return edgeStroke(other, spots, 1.2);
    const [a, b] = endsOf(other).map((node) => spots.get(node));
    return a.own && b.own && a.side !== b.side && edgeStroke(other, spots, 0.6);
  });
  if (edge === undefined) lines.push(stroke(ends, spots, "absent", { width: 4, title: "no edge" }));
  const all = new Set([...ends, ...ends.flatMap(neighboursOf)]).size - 2;
  return figure(
    spots,
    lines,
    { at: level, bold: ends },
    edge === undefined ? "The dotted blue line is the missing edge. " : "The thick line is the edge. ",
    "Shared neighbours stand above it, and each end's own below.",
    spots.size - 2 < all && ` ${spots.size - 2} of ${number(all)} neighbours are drawn.`,
  );
}

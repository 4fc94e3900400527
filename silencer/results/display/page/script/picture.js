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
  label,
  level,
  names,
  neighboursOf,
  nodeReason,
} from "./graph.js";
import { facing, spread } from "./layout.js";
import { caption, colour, dash, to } from "./links.js";

const RADIUS = 7;
const LETTERS = 20;
// How many nodes a drawing starts with, which is halved on a phone, and how many it can grow to.
const [FEWEST, MOST] = [50, 400];

// The keyboard stops only at the dots.
const opening = (subject, at, kind, ...content) =>
  svg("a", { href: to(subject, at), class: kind, tabindex: -1 }, content);

// Without an `edge`, the line is a missing one.
function stroke(spots, width, edge, ends = endsOf(edge)) {
  const [a, b] = ends.map((node) => spots.get(node));
  const line = { x1: a.x, y1: a.y, x2: b.x, y2: b.y };
  const transform = `translate(${b.x} ${b.y}) rotate(${(Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI})`;
  const head = `M${-RADIUS - 1} 0l${-7 - 2 * width} ${-2 - width}v${4 + 2 * width}z`;
  return opening(
    ["pair", ...ends],
    level,
    edge === undefined ? "absent" : isSuspect(edge) ? "suspect" : "inside",
    svg("title", {}, edge === undefined ? "no edge" : ends.map((node) => names[node]).join(dash(edge))),
    svg("line", { ...line, class: "reach" }),
    svg("line", { ...line, "stroke-width": width }),
    edges.oneWay?.[edge] && svg("path", { d: head, transform }),
  );
}

// `at` is the level whose communities give the colours. With `mixed`, a dot has its community beside it.
function dot(node, { x, y, side }, { at = level, bold = [] }, mixed) {
  const rank = at.rank[node];
  const style = { fill: colour(rank, at), class: nodeReason(node) ? "dot doubted" : "dot" };
  const shape = data.sides?.[node]
    ? svg("rect", { x: x - 6, y: y - 6, width: 12, height: 12, ...style })
    : svg("circle", { cx: x, cy: y, r: RADIUS, ...style });
  const text = (x, y, anchor, words) => svg("text", { x, y, "text-anchor": anchor }, words);
  const [code, name] = [mixed ? caption(rank, at) : "", shortened(names[node], LETTERS)];
  // With a `side`, the community and then the name run outwards.
  const outwards = (gap, words) => text(x + side * (RADIUS + 4 + gap), y, side < 0 ? "end" : "start", words);
  const community = side ? outwards(0, code) : text(x + RADIUS + 2, y - 4, "start", code);
  const named = side ? outwards(code ? 7 + 6 * code.length : 0, name) : text(x, y + RADIUS + 8, "middle", name);
  const own = svg("a", { href: to(["node", node]) }, svg("title", {}, names[node]), shape, named);
  own.classList.toggle("bold", bold.includes(node));
  return [mixed && opening(["community", label(rank, at)], at, "caption", community), own];
}

function figure(spots, lines, style, ...words) {
  const at = style.at ?? level;
  const mixed = new Set([...spots.keys()].map((node) => at.rank[node])).size > 1;
  const dots = [...spots].map(([node, spot]) => dot(node, spot, style, mixed));
  const drawing = svg("svg", { class: "around", role: "group", "aria-label": "Drawing" }, lines, dots);
  // Text can be measured only in the document.
  $("#details").append(drawing);
  const box = drawing.getBBox();
  drawing.setAttribute("viewBox", [box.x - 4, box.y - 4, box.width + 8, box.height + 8].join(" "));
  drawing.style.maxWidth = `${1.15 * (box.width + 8)}px`;
  const colours = `Colours and grey labels give the communities${at === level ? "" : ` of level ${at.number}`}.`;
  return html("figure", {}, drawing, note(words, " ", mixed && colours, $("#key").content.cloneNode(true)));
}

// `choose(count)` gives that many of the `total` nodes, and `which` says how it chooses.
export function networkPicture(total, choose, which, style) {
  const room = $("#details").clientWidth;
  const count = Math.min(Math.max(Number(address().get("open.drawn")) || 0, room < 500 ? FEWEST / 2 : FEWEST), MOST);
  const nodes = choose(count);
  const spots = spread(nodes, room, (node) => Math.max(56, 10 + 7 * Math.min(names[node].length, LETTERS)));
  const drawn = edgesAmong(nodes).filter(style.shows ?? (() => true));
  const width = Math.max(0.35, Math.min(12 / Math.sqrt(drawn.length), 1.4));
  const lines = drawn.reverse().map((edge) => stroke(spots, isSuspect(edge) ? 1.4 : width, edge));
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
  const style = { bold: [node] };
  return networkPicture(degrees[node] + 1, choose, "it, and neighbours from each community in proportion", style);
}

// An edge, or with none a pair, in its surroundings. Of the edges among neighbours, only those that cross are drawn.
export function pairPicture(ends, edge) {
  const spots = facing(ends, Math.min($("#details").clientWidth / 8, 80));
  const lines = edgesAmong([...spots.keys()]).map((other) => {
    if (other === edge) return stroke(spots, 4, edge);
    if (endsOf(other).some((node) => ends.includes(node))) return stroke(spots, 1.2, other);
    const [a, b] = endsOf(other).map((node) => spots.get(node));
    return a.own && b.own && a.side !== b.side && stroke(spots, 0.6, other);
  });
  if (edge === undefined) lines.push(stroke(spots, 4, edge, ends));
  const all = new Set([...ends, ...ends.flatMap(neighboursOf)]).size - 2;
  return figure(
    spots,
    lines,
    { bold: ends },
    edge === undefined ? "The dotted blue line is the missing edge. " : "The thick line is the edge. ",
    [...spots.values()].some((spot) => !spot.x) && "Shared neighbours stand above it. ",
    "Each end's own neighbours stand below it.",
    spots.size - 2 < all && ` ${spots.size - 2} of ${number(all)} neighbours are drawn.`,
  );
}

// Search, lists, and a panel on one node, community or edge. data.py describes the data.
// A node or an edge is its position there, and a community is its rank within its level.
// Users' text reaches the page only as text nodes, never as markup.

const PAGE_ROWS = 20;
const PRINTED_ROWS = 200;
const DRAWN = { shared: 4, own: 8, letters: 28 };

const $ = (selector) => document.querySelector(selector);
const data = await unpack($("#data").textContent);
const { names, degrees, edges, levels } = data;
let level = levels[data.level];
let pressed = "";
for (const each of levels) each.rank = data.finest.map((community) => each.holder[community]);

async function unpack(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// The graph

const range = (length) => Array.from({ length }, (_, i) => i);
const isSuspect = (edge) => edge < data.suspects;
const isPlaced = (rank) => rank < level.label.length;
const otherEnd = (edge, node) => edges.source[edge] + edges.target[edge] - node;
const byDegree = (a, b) => degrees[b] - degrees[a];
const edgesOf = once(() => {
  const lists = names.map(() => []);
  edges.source.forEach((source, edge) => {
    lists[source].push(edge);
    lists[edges.target[edge]].push(edge);
  });
  return lists;
});

function centralNodes(rank) {
  if (!level.central) {
    level.central = level.size.map(() => []);
    level.place.forEach((place, node) => {
      if (place) level.central[level.rank[node]][place - 1] = node;
    });
  }
  return level.central[rank];
}

function once(compute) {
  let value;
  return () => {
    value ??= compute();
    return value;
  };
}

// Words and links

const number = (value) => value.toLocaleString("en");
const percent = (share) => `${Math.round(100 * share)}%`;
const label = (rank, at = level) => String(at.label[rank] ?? "none");
const colour = (rank, at = level) =>
  rank < at.label.length ? data.palette[rank % data.palette.length] : data.unplaced;
const confidence = (node) => (level.confidence && isPlaced(level.rank[node]) ? `${level.confidence[node]}%` : "");
const reason = (edge) => data.reasons[edges.reason[edge]];

// Near 100% more decimals are shown, because the most suspect edges differ only there.
function chance(edge) {
  const value = Math.min(100 * edges.noise[edge], 99.999999999);
  return `${value.toFixed(Math.min(Math.max(1, 1 - Math.floor(Math.log10(100 - value))), 9))}%`;
}

function fill(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children.flat(3).filter(Boolean));
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS($("svg").namespaceURI, tag), attributes, children);
const note = (...text) => html("div", { class: "note" }, text);
const joined = (items) => items.flatMap((item, i) => (i ? [" · ", item] : [item]));
const name = (node) => html("bdi", { class: "name" }, names[node]);
const nodeLink = (node) => html("a", { href: `#node-${node}` }, name(node));
const placed = (node) => [nodeLink(node), " ", chip(level.rank[node])];
const edgeLink = (edge, text, attributes) => html("a", { href: `#edge-${edge}`, ...attributes }, text);
const traits = (rank) => level.traits?.[rank]?.length && `Set apart by ${level.traits[rank].join(", ")}`;

function chip(rank, at = level) {
  const href = `#community-${levels.indexOf(at)}-${label(rank, at)}`;
  const dot = html("i", { style: `background:${colour(rank, at)}` });
  return html("a", { href, class: "chip", "aria-label": `community ${label(rank, at)}` }, dot, label(rank, at));
}

function figures(values) {
  const known = Object.entries(values).filter(([, value]) => value);
  return html(
    "dl",
    { class: "figures" },
    known.map(([term, value]) => html("div", {}, html("dt", {}, term), html("dd", {}, value))),
  );
}

// Lists

// A table of any length, a page at a time. A column is [heading, cell of an item, class].
function list(items, columns) {
  const kept = columns.filter(Boolean);
  const row = (tag, content) =>
    html(
      "tr",
      {},
      kept.map((column) => html(tag, { class: column[2] ?? "" }, content(column))),
    );
  const body = html("tbody", {});
  const pages = Math.ceil(items.length / PAGE_ROWS);
  const input = html("input", { type: "number", min: 1, max: pages, "aria-label": "Page" });
  const [previous, next] = ["Previous", "Next"].map((text) => html("button", { type: "button" }, text));
  const status = html("span", { class: "note", role: "status" });
  let page = 1;

  function show(wanted, rows = PAGE_ROWS) {
    page = Math.max(1, Math.min(Math.floor(wanted) || 1, pages));
    const start = (page - 1) * PAGE_ROWS;
    const shown = items.slice(start, start + rows);
    body.replaceChildren(...shown.map((item) => row("td", (column) => column[1](item))));
    status.textContent = `${number(start + 1)}–${number(start + shown.length)} of ${number(items.length)}`;
    input.value = page;
    previous.ariaDisabled = page === 1;
    next.ariaDisabled = page === pages;
  }

  previous.onclick = () => show(page - 1);
  next.onclick = () => show(page + 1);
  input.onchange = () => show(input.valueAsNumber);
  show(1);
  const table = html(
    "table",
    {},
    html(
      "thead",
      {},
      row("th", (column) => column[0]),
    ),
    body,
  );
  const box = html("div", { class: "list" }, table, pages > 1 && html("nav", {}, previous, input, next, status));
  box.addEventListener("rows", (event) => show(page, event.detail));
  return box;
}

function nodeList(nodes) {
  return list(nodes, [
    ["Node and community", placed],
    ["Edges", (node) => number(degrees[node]), "right"],
    level.confidence && ["Confidence", confidence, "right"],
  ]);
}

function edgeList(chosen) {
  const drawn = (edge) => edgeLink(edge, "Show", { class: "hint", "aria-label": `Show edge ${edge + 1}` });
  return list(chosen, [
    ["Rank", (edge) => number(edge + 1), "right"],
    [
      "Edge and reason",
      (edge) => [placed(edges.source[edge]), " – ", placed(edges.target[edge]), note(reason(edge), " ", drawn(edge))],
      "edge",
    ],
    ["Chance of noise", chance, "right"],
  ]);
}

function communityList() {
  const ranks = range(level.label.length);
  if (level.size[ranks.length]) ranks.unshift(ranks.length);
  const central = (rank) => [joined(centralNodes(rank).map(nodeLink)), traits(rank) && note(traits(rank))];
  return list(ranks, [
    ["No.", (rank) => chip(rank)],
    ["Nodes", (rank) => number(level.size[rank]), "right"],
    ["Inside", (rank) => isPlaced(rank) && percent(level.inside[rank]), "right"],
    [level.stability && "Stability", (rank) => level.stability?.[rank]?.toFixed(2), "right"],
    ["Most central nodes", (rank) => (isPlaced(rank) ? central(rank) : note("Nodes without a community"))],
  ]);
}

// The panel. Each view is its heading and then its content.

const part = (heading, items, view) =>
  items.length && [html("h3", {}, `${heading} (${number(items.length)})`), view(items)];
const gap = (held, all, what) => held < all && note(`This page holds ${number(held)} of its ${number(all)} ${what}.`);

function nodeView(node) {
  const own = edgesOf()[node];
  const neighbours = (items) =>
    list(items.toReversed(), [
      ["Node and community", (edge) => placed(otherEnd(edge, node))],
      ["Weight", (edge) => String(edges.weight[edge]), "right"],
      edges.noise && ["Chance of noise", (edge) => edgeLink(edge, chance(edge)), "right"],
    ]);
  const others = levels.flatMap((at, i) => (at === level ? [] : [[`level ${i}: `, chip(at.rank[node], at)]]));
  return [
    ["Node ", name(node)],
    figures({ community: chip(level.rank[node]), confidence: confidence(node), edges: number(degrees[node]) }),
    others.length && note("Its community at ", joined(others)),
    gap(own.length, degrees[node], "edges"),
    part("Suspect edges", own.filter(isSuspect), edgeList),
    part("Neighbours", own, neighbours),
  ];
}

function communityView(rank) {
  const members = range(names.length)
    .filter((node) => level.rank[node] === rank)
    .sort(byDegree);
  const roll = [gap(members.length, level.size[rank], "nodes"), part("Members", members, nodeList)];
  if (!isPlaced(rank)) return ["Nodes without a community", note("Nothing connects them to one."), ...roll];
  const touching = range(edges.source.length).filter(
    (edge) => level.rank[edges.source[edge]] === rank || level.rank[edges.target[edge]] === rank,
  );
  const shared = new Map();
  for (const edge of data.complete ? touching : []) {
    const other = level.rank[edges.source[edge]] + level.rank[edges.target[edge]] - rank;
    if (other !== rank) shared.set(other, (shared.get(other) ?? 0) + 1);
  }
  const closest = [...shared].sort((a, b) => b[1] - a[1]).slice(0, 5);
  const line = (text, items) => items.length && html("p", {}, text, joined(items));
  const kin = (text, step) => {
    const at = levels[levels.indexOf(level) + step];
    const ranks = at ? [...new Set(members.map((node) => at.rank[node]))].sort((a, b) => a - b) : [];
    const chips = ranks.slice(0, PAGE_ROWS).map((other) => chip(other, at));
    return line(
      `At level ${levels.indexOf(at)} it ${text} `,
      ranks.length > PAGE_ROWS ? [...chips, `${number(ranks.length - PAGE_ROWS)} more`] : chips,
    );
  };
  return [
    `Community ${label(rank)}${levels.length > 1 ? ` of level ${levels.indexOf(level)}` : ""}`,
    figures({
      nodes: number(level.size[rank]),
      "of their edge weight inside": percent(level.inside[rank]),
      stability: level.stability?.[rank].toFixed(2),
    }),
    level.traits && html("p", {}, traits(rank) || "No attribute sets it apart", "."),
    line("Most central: ", centralNodes(rank).map(nodeLink)),
    line(
      "Most edges to: ",
      closest.map(([other, count]) => [chip(other), ` (${number(count)})`]),
    ),
    kin("lies in", -1),
    kin("holds", 1),
    ...roll,
    part("Suspect edges", touching.filter(isSuspect), edgeList),
  ];
}

function edgeView(edge) {
  const ends = [edges.source[edge], edges.target[edge]];
  const step = (to, text) => to >= 0 && to < edges.source.length && edgeLink(to, text, { class: "button", id: text });
  return [
    [placed(ends[0]), " – ", placed(ends[1])],
    edges.noise && html("p", {}, isSuspect(edge) ? "Suspect. " : "Not suspect. ", reason(edge)),
    edges.noise && html("nav", {}, step(edge - 1, "Previous"), step(edge + 1, "Next")),
    figures({
      "chance of noise": edges.noise && chance(edge),
      rank: edges.noise && number(edge + 1),
      weight: String(edges.weight[edge]),
      "edges at its ends": ends.map((end) => number(degrees[end])).join(" and "),
      "shared neighbours": number(edges.shared[edge]),
      "only path between its ends": edges.bridge[edge] ? "yes" : "no",
      "likeness of attributes": edges.likeness?.[edge]?.toFixed(2),
    }),
    ...surroundings(edge, ends),
  ];
}

// The ends stand side by side, with their shared neighbours above and their own ones below, the
// least suspect first. Of the edges among neighbours, only those from side to side are drawn.
function surroundings(edge, ends) {
  const around = ends.map((end) => new Set(edgesOf()[end].map((other) => otherEnd(other, end))));
  const near = around.map((nodes) => [...nodes].filter((node) => !ends.includes(node)).reverse());
  const shared = near[0].filter((node) => around[1].has(node)).slice(0, DRAWN.shared);
  const own = near.map((nodes, side) => nodes.filter((node) => !around[1 - side].has(node)).slice(0, DRAWN.own));
  const middle = 16 + (shared.length && 20 + 30 * shared.length);
  const spots = new Map(shared.map((node, i) => [node, { x: 220, y: 16 + 30 * i, side: 0 }]));
  for (const [i, side] of [-1, 1].entries()) {
    spots.set(ends[i], { x: 220 + 60 * side, y: middle, side, end: true });
    for (const [j, node] of own[i].entries())
      spots.set(node, { x: 220 + side * (100 - j * j * 0.9), y: middle + 44 + 27 * j, side });
  }

  const among = new Set(
    [...spots.keys()].flatMap((node) => edgesOf()[node].filter((other) => spots.has(otherEnd(other, node)))),
  );
  const telling = (a, b) => a.end || b.end || a.side * b.side < 0;
  const lines = [...among].map((other) => {
    const [a, b] = [spots.get(edges.source[other]), spots.get(edges.target[other])];
    if (!telling(a, b)) return null;
    const width = other === edge ? 4 : a.end || b.end ? 1.2 : 0.5;
    return svg("line", {
      x1: a.x,
      y1: a.y,
      x2: b.x,
      y2: b.y,
      class: isSuspect(other) ? "suspect" : "inside",
      "stroke-width": width,
    });
  });
  const dots = [...spots].map(([node, { x, y, side, end }]) => {
    const letters = [...names[node]];
    const text = letters.length > DRAWN.letters ? `${letters.slice(0, DRAWN.letters - 1).join("")}…` : names[node];
    return svg(
      "a",
      { href: `#node-${node}` },
      svg("title", {}, names[node]),
      svg("circle", { cx: x, cy: y, r: end ? 13 : 10, fill: colour(level.rank[node]) }),
      svg("text", { x, y, class: "number", "text-anchor": "middle" }, label(level.rank[node])),
      svg(
        "text",
        {
          x: x + (side || 1) * (end ? 17 : 13),
          y,
          "text-anchor": side < 0 ? "end" : "start",
          "font-weight": end ? 700 : 400,
        },
        text,
      ),
    );
  });
  const all = degrees[ends[0]] + degrees[ends[1]] - 2 - edges.shared[edge];
  return [
    svg("svg", { class: "around", role: "group", "aria-label": "The edge's surroundings" }, lines, dots),
    note(
      "The thick line is the edge. Shared neighbours stand above it, and each end's own below. A dot shows its community's number, and dashed lines are suspect. ",
      spots.size - 2 < all && `${spots.size - 2} of the ${number(all)} neighbours are drawn.`,
    ),
  ];
}

// The address names what the panel shows, so that the browser's Back button and bookmarks work.
function route() {
  const [kind, first, second] = location.hash.slice(1).split("-");
  let view;
  if (kind === "node" && Number(first) in names) view = nodeView(Number(first));
  if (kind === "edge" && Number(first) in edges.source) view = edgeView(Number(first));
  if (kind === "community" && Number(first) in levels) {
    if (levels[first] !== level) showLevel(Number(first));
    const rank = second === "none" ? level.label.length : level.label.indexOf(Number(second));
    if (rank >= 0) view = communityView(rank);
  }
  if (!view) return $("#panel").close();
  const [heading, ...content] = view;
  $("#details").replaceChildren(html("div", {}, html("h2", { id: "subject", tabindex: -1 }, heading), content));
  if (!$("#panel").open) $("#panel").showModal();
  $("#panel").scrollTop = 0;
  const box = $(".around")?.getBBox();
  if (box) $(".around").setAttribute("viewBox", [box.x - 20, box.y - 4, box.width + 40, box.height + 8].join(" "));
  // Next or Previous gets the focus back, so that one key walks through the edges.
  ($(`#details [id="${pressed}"]`) ?? $("#subject")).focus({ preventScroll: true });
  pressed = "";
}

// Search and levels

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const folded = once(() => names.map(fold));

// The nodes whose name holds the query: exact names first, then those that start with it.
function search() {
  const typed = $("#query").value.trim();
  const query = fold(typed);
  const groups = [[], [], [], []];
  for (const [node, text] of (query ? folded() : []).entries()) {
    const at = text.indexOf(query);
    if (at >= 0) groups[names[node] === typed ? 0 : text === query ? 1 : at === 0 ? 2 : 3].push(node);
  }
  const found = groups.flat();
  $("#count").textContent = query && `${number(found.length)} of ${number(names.length)} names match.`;
  $("#found").replaceChildren(found.length ? nodeList(found) : "");
  return found;
}

function showLevel(chosen) {
  level = levels[chosen];
  for (const element of document.querySelectorAll("[data-level]"))
    element.hidden = Number(element.dataset.level) !== chosen;
  for (const radio of document.querySelectorAll("#levels input")) radio.checked = Number(radio.value) === chosen;
  const certainty = (a, b) => level.confidence[a] - level.confidence[b];
  const uncertain = () =>
    range(names.length)
      .filter((node) => isPlaced(level.rank[node]))
      .sort(certainty);
  $("#communities .list").replaceWith(communityList());
  $("#suspects .list")?.replaceWith(edgeList(range(data.suspects || Math.min(PAGE_ROWS, edges.source.length))));
  $("#uncertain .list")?.replaceWith(nodeList(uncertain()));
  search();
}

function setRows(rows) {
  for (const box of document.querySelectorAll(":not(#uncertain) > .list"))
    box.dispatchEvent(new CustomEvent("rows", { detail: rows }));
}

function open(target) {
  if (target) location.hash = target;
}

$("#query").oninput = search;
$("#find form").onsubmit = (event) => {
  event.preventDefault();
  const [first] = search();
  open(first >= 0 && `node-${first}`);
};
$("#levels")?.addEventListener("change", (event) => showLevel(Number(event.target.value)));
$("#levels")?.removeAttribute("disabled");
$("#drawing").onclick = (event) => open(event.target.dataset.opens);
$("#back").onclick = () => history.back();
$("#panel").onclick = (event) => {
  pressed = event.target.id;
  if (event.target === $("#panel") && event.offsetX < 0) $("#panel").close();
};
// An address that names no element leaves the page scrolled where it is.
$("#panel").onclose = () => open(!$("#panel").open && location.hash && "overview");
addEventListener("hashchange", route);
addEventListener("beforeprint", () => setRows(PRINTED_ROWS));
addEventListener("afterprint", () => setRows(PAGE_ROWS));
showLevel(data.level);
$("#find").hidden = false;
document.body.classList.add("ready");
route();

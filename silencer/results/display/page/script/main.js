// Shows what the address says, and turns clicks into addresses.

import { address, go, remember } from "./address.js";
import { $, contents, html } from "./elements.js";
import { data, edges, isPlaced, level, levels, missing, names, range, setLevel } from "./graph.js";
import { fillSection, PAGE_ROWS } from "./list.js";
import { search } from "./search.js";
import { communityTable, edgeTable, furtherTable, missingTable, nodeTable, suspectNodeTable } from "./tables.js";
import { view } from "./views.js";

const panel = $("#panel");
let pressed = "";
let overview = "";

// The part of the address that the page behind the panel depends on.
const overviewState = () => String([level.number, [...address()].filter(([key]) => !/^open|^level/.test(key))]);

function showOverview() {
  for (const element of document.querySelectorAll("[data-level]"))
    element.hidden = Number(element.dataset.level) !== level.number;
  for (const radio of document.querySelectorAll("#levels input")) radio.checked = Number(radio.value) === level.number;
  const count = level.label.length;
  const brief = (table) => ({ ...table, printed: PAGE_ROWS });
  const uncertain = () =>
    range(names.length)
      .filter((node) => isPlaced(level.rank[node]))
      .sort((a, b) => level.confidence[a] - level.confidence[b]);
  fillSection("communities", () => [...(level.size[count] ? [count] : []), ...range(count)], communityTable());
  fillSection("suspects", () => range(data.suspects || Math.min(PAGE_ROWS, edges.source.length)), edgeTable());
  fillSection("nodes", () => data.suspectNodes, suspectNodeTable());
  fillSection("missing", () => range(missing.source.length), brief(missingTable()));
  fillSection("further", level.further, brief(furtherTable()));
  fillSection("uncertain", uncertain, brief(nodeTable()));
  $("#further .list").hidden = !level.further().length;
  $("#query").value = address().get("q") ?? "";
  search();
}

function showPanel(subject) {
  // A drawing takes its width from the open panel.
  if (subject && !panel.open) panel.showModal();
  const [heading, ...content] = view(subject) ?? [];
  if (!heading) return panel.close();
  $("#details").replaceChildren(html("div", {}, html("h2", { id: "subject", tabindex: -1 }, heading), content));
  const parts = panel.querySelectorAll("h3");
  if (parts.length > 1) $("#subject").after(contents(parts));
  panel.scrollTop = history.state?.scrolled ?? 0;
  // Next or Previous gets the focus back, so that one key walks through the pairs.
  ((pressed && document.getElementById(pressed)) || $("#subject")).focus({ preventScroll: true });
  pressed = "";
}

function route() {
  setLevel(levels[Number(address().get("level") ?? data.level)] ?? levels[data.level]);
  if (overview !== overviewState()) showOverview();
  overview = overviewState();
  showPanel(address().get("open") ?? "");
}

function navigate(changes) {
  history.replaceState({ scrolled: panel.scrollTop }, "");
  go(changes);
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("a[href^='#'], [data-opens]");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  pressed = target.id;
  navigate(target.getAttribute("href")?.slice(1) ?? { level: level.number, open: target.dataset.opens });
});
$("#query").oninput = () => {
  remember("q", $("#query").value);
  remember("found");
  search();
};
$("#find form").onsubmit = (event) => {
  event.preventDefault();
  const [first] = search();
  if (first >= 0) navigate({ level: level.number, open: `node-${first}` });
};
$("#levels")?.addEventListener("change", (event) => navigate({ level: event.target.value }));
$("#levels")?.removeAttribute("disabled");
$("#back").onclick = () => history.back();
panel.onclick = (event) => {
  if (event.target === panel && event.offsetX < 0) panel.close();
};
panel.onclose = () => {
  if (!panel.open && address().has("open")) navigate({ level: level.number });
};
addEventListener("hashchange", route);
addEventListener("remembered", () => {
  overview = overviewState();
});

for (const section of document.querySelectorAll("section[hidden]")) section.hidden = false;
$("#read").after(contents(document.querySelectorAll("#find ~ section > h2, .pair h2")));
route();
document.body.classList.add("ready");

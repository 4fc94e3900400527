// Shows what the address says, and turns clicks into addresses.

import { address, overviewOf, remember } from "./address.js";
import { $, $$, contents, html } from "./elements.js";
import { data, edges, isPlaced, level, levels, missing, names, range, setLevel } from "./graph.js";
import { list, PAGE_ROWS } from "./list.js";
import { search } from "./search.js";
import { communityTable, furtherTable, nodeTable, pairTable, suspectNodeTable } from "./tables.js";
import { view } from "./views.js";

const panel = $("#panel");
let pressed = "";

function showOverview() {
  setLevel(levels[Number(address().get("level") ?? data.level)] ?? levels[data.level]);
  for (const element of $$("[data-level]")) element.hidden = Number(element.dataset.level) !== level.number;
  for (const radio of $$("#levels input")) radio.checked = Number(radio.value) === level.number;
  const fill = (key, items, table, printed) => $(`#${key} .list`)?.replaceWith(list(key, key, items, table, printed));
  const count = level.label.length;
  const judged = level.confidence ? range(names.length).filter((node) => isPlaced(level.rank[node])) : [];
  judged.sort((a, b) => level.confidence[a] - level.confidence[b]);
  fill("communities", [...(level.size[count] ? [count] : []), ...range(count)], communityTable());
  fill("suspects", range(data.suspects || Math.min(PAGE_ROWS, edges.source.length)), pairTable(edges));
  fill("nodes", data.suspectNodes, suspectNodeTable());
  fill("missing", range(missing.source.length), pairTable(missing), PAGE_ROWS);
  fill("further", level.further(), furtherTable(), PAGE_ROWS);
  fill("uncertain", judged, nodeTable(), PAGE_ROWS);
  $("#query").value = address().get("q") ?? "";
  search();
}

function showPanel() {
  const subject = address().get("open") ?? "";
  // A drawing takes its width from the open panel.
  if (subject && !panel.open) panel.showModal();
  const [heading, ...content] = view(subject) ?? [];
  if (!heading) return panel.close();
  $("#details").replaceChildren(html("div", {}, html("h2", { id: "subject", tabindex: -1 }, heading), content));
  if ($$("#details h3").length > 1) $("#subject").after(contents($$("#details h3")));
  panel.scrollTop = history.state?.scrolled ?? 0;
  // Next or Previous gets the focus back, so that one key walks through the pairs.
  ((pressed && $(`#${pressed}`)) || $("#subject")).focus({ preventScroll: true });
  pressed = "";
}

// Goes to another level or subject. The lists behind the panel keep their places.
function go(changes) {
  history.replaceState({ scrolled: panel.scrollTop }, "");
  location.hash = new URLSearchParams({ ...overviewOf(), level: level.number, ...changes });
}

addEventListener("hashchange", ({ oldURL, newURL }) => {
  const [before, after] = [oldURL, newURL].map((url) => JSON.stringify({ level: `${data.level}`, ...overviewOf(url) }));
  if (before !== after) showOverview();
  showPanel();
});
addEventListener("click", (event) => {
  const target = event.target.closest("a[href^='#'], [data-opens]");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  pressed = target.id;
  const href = target.getAttribute("href");
  go(href ? Object.fromEntries(new URLSearchParams(href.slice(1))) : { open: target.dataset.opens });
});
$("#query").oninput = () => {
  remember("q", $("#query").value);
  remember("found");
  search();
};
$("#find form").onsubmit = (event) => {
  event.preventDefault();
  const [first] = search();
  if (first >= 0) go({ open: `node-${first}` });
};
$("#levels")?.addEventListener("change", (event) => go({ level: event.target.value }));
$("#levels")?.removeAttribute("disabled");
$("#back").onclick = () => history.back();
panel.addEventListener("click", (event) => event.target === panel && event.offsetX < 0 && panel.close());
panel.onclose = () => !panel.open && address().has("open") && go({});

$("#read").after(contents($$("#find ~ section > h2, .pair h2")));
showOverview();
document.body.classList.add("ready");
showPanel();

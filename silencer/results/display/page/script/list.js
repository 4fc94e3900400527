// A table of any length, a page at a time.

import { address, remember } from "./address.js";
import { $$, button, html, number } from "./elements.js";
import { exportButtons } from "./export.js";

export const PAGE_ROWS = 20;

// `key` names the list in the address, and `title` in a file's name. So many rows are `printed`. Of the table:
//   columns  [heading, an item's cell, class if not "right"] for each, or something false for one that is absent
//   record   an item's fields in a CSV file, as an object or as its entries
//   plain    an item's names, to copy
export function list(key, title, items, table, printed = 200) {
  const columns = table.columns.filter(Boolean);
  const cells = (tag, content) => columns.map((column) => html(tag, { class: column[2] ?? "right" }, content(column)));
  const row = (tag, content) => html("tr", {}, cells(tag, content));
  const pages = Math.ceil(items.length / PAGE_ROWS);
  const [body, status] = [html("tbody", {}), html("span", { class: "note count", role: "status" })];
  const onchange = () => turn(input.valueAsNumber);
  const input = html("input", { type: "number", min: 1, max: pages, "aria-label": "Page", onchange });
  const [previous, next] = [button("Previous", () => turn(page - 1)), button("Next", () => turn(page + 1))];
  let page;

  function rows(start, count) {
    const shown = items.slice(start, start + count);
    body.replaceChildren(...shown.map((item) => row("td", (column) => column[1](item))));
    status.textContent = `${number(start + 1)}–${number(start + shown.length)} of ${number(items.length)}`;
  }

  function show(wanted) {
    page = Math.max(1, Math.min(Math.floor(wanted) || 1, pages));
    rows((page - 1) * PAGE_ROWS, PAGE_ROWS);
    input.value = page;
    previous.ariaDisabled = page === 1;
    next.ariaDisabled = page === pages;
  }

  function turn(wanted) {
    show(wanted);
    remember(key, page > 1 && page);
  }

  show(Number(address().get(key)));
  const heading = row("th", (column) => column[0]);
  const controls = [pages > 1 && [previous, input, next, status], items.length && exportButtons(items, title, table)];
  const shown = html("table", {}, html("thead", {}, heading), body);
  const box = html("div", { class: "list", "data-key": key }, shown, html("nav", {}, controls));
  box.forPrint = (printing) => (printing ? rows(0, printed) : show(page));
  return box;
}

for (const type of ["beforeprint", "afterprint"])
  addEventListener(type, () => {
    for (const box of $$(".list")) box.forPrint?.(type === "beforeprint");
  });

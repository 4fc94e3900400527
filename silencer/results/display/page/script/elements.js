// Elements and words. Users' text reaches the page only as text nodes, never as markup.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

function fill(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[key] = value;
    else element.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS($("svg").namespaceURI, tag), attributes, children);

export const note = (...text) => html("div", { class: "note" }, text);
export const warning = (...text) => html("p", { class: "weak" }, text);
export const button = (text, onclick) => html("button", { type: "button", onclick }, text);
export const joined = (items) => items.flatMap((item, i) => (i ? [" · ", item] : [item]));

export const number = (value) => value.toLocaleString("en");
export const outOf = (part, whole) => `${number(part)} of ${number(whole)}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
// An estimate is never certain, and has no more digits than this.
export const chance = (value) => (value > 0.99 ? ">99%" : value < 0.01 ? "<1%" : percent(value));

export function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

// A list of [term, value], without the terms that have none.
export function terms(kind, entries) {
  const term = ([name, value]) => value && html("div", {}, html("dt", {}, name), html("dd", {}, value));
  return html("dl", { class: kind }, entries.map(term));
}

// Buttons that scroll to these headings.
export function contents(headings) {
  const jump = (heading) => button(heading.firstChild.textContent, () => heading.scrollIntoView());
  return html("nav", { class: "contents", "aria-label": "Contents" }, headings.map(jump));
}

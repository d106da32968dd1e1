// Building blocks. Text only ever enters the page as text nodes, never as markup.
import { say } from "./words.js";

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = ["svg", "rect", "title"];

// An element from "tag.class.class". A plain object among the children holds its attributes.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.includes(tag)
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag || "div");
  element.classList.add(...classes.filter((name) => /^\w+$/.test(name)));
  for (const child of present(children)) {
    if (child.constructor === Object) setAttributes(element, child);
    else element.append(child);
  }
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

// Redraws part of the page, and keeps the scroll position and the focus. If the control that had
// the focus is gone, the one that took its place gets it.
export function keepingPlace(area, redraw) {
  const keyed = () => [...area.querySelectorAll("[data-key]")];
  const focused = document.activeElement;
  const hadFocus = area !== focused && area.contains(focused);
  const position = keyed().indexOf(focused);
  const top = scrollY;
  redraw();
  if (hadFocus && !focused.isConnected) {
    const controls = keyed();
    const same = controls.find((control) => control.dataset.key === focused.dataset.key);
    const next = same ?? controls[Math.min(position, controls.length - 1)];
    (next ?? area.closest("[tabindex]"))?.focus({ preventScroll: true });
  }
  scrollTo(scrollX, top);
}

export const chip = (name, look = name) => h(`span.chip.${look}`, say(name));
export const runFailure = (error) => h("p.notice", say("runFailed"), " ", h("code", error));

// Each column is [the name of its heading, its classes].
export function table(columns, rows) {
  const heading = ([name, look = ""]) => h(`th.${look}`, { scope: "col" }, say(name));
  const cell = (value, index) => h(`td.${columns[index][1] ?? ""}`, value);
  const body = rows.map((row) => h("tr", row.map(cell)));
  return h("table", h("thead", h("tr", columns.map(heading))), h("tbody", body));
}

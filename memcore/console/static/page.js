// Building blocks. Text only ever enters the page as text nodes, never as markup.
import { say, settings } from "./words.js";

export const state = { project: "", refresh: () => {} };

export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const isSvg = ["svg", "rect", "title"].includes(tag);
  const element = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag || "div");
  element.classList.add(...classes.filter((name) => /^\w+$/.test(name)));
  for (const child of children.flat(3)) {
    if (child?.constructor !== Object) {
      if (child || child === 0) element.append(child);
      continue;
    }
    for (const [name, value] of Object.entries(child)) {
      if (name.startsWith("on")) element[name] = value;
      else if (value !== false && value != null) element.setAttribute(name, value);
    }
  }
  return element;
}

export async function ask(name, request = {}) {
  const body = JSON.stringify({ project: state.project, ...request });
  const headers = { "Accept-Language": settings.language };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body }).catch(() => null);
  if (!response || response.status === 403) throw new Error(say("unreachable"));
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const dialog = document.querySelector("dialog");
let toastTimer;

export function toast(message) {
  const notice = dialog.open ? dialog.querySelector(".notice") : document.querySelector("#toast");
  notice.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (document.querySelector("#toast").textContent = ""), 6000);
}

export function openDialog(title, ...content) {
  const close = button(say("close"), () => dialog.close());
  dialog.setAttribute("aria-label", title);
  dialog.replaceChildren(h(".stack", h(".row.spread", h("h2", title), close), content, h("p.notice", { role: "alert" })));
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector("textarea, input") ?? close).focus();
}

export const closeDialog = () => dialog.close();
export const isDialogOpen = () => dialog.open;

// Runs an action once at a time, and shows its refusal if there is one.
export function guarded(action) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await action(event);
    } catch (error) {
      toast(error.message);
    } finally {
      busy = false;
    }
  };
}

export function button(label, action, look = "", key = "") {
  const attributes = { type: "button", onclick: guarded(action), "aria-keyshortcuts": key || null };
  return h(`button.${look}`, attributes, label, key && h("kbd", { "aria-hidden": true }, key));
}

export const field = (name, control) => h("label", say(name), control);
export const choice = (name, values, chosen) =>
  h("select", { name }, values.map((value) => h("option", { value, selected: value === chosen }, say(value || "any"))));
export const filled = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
export const chip = (name, look = name) => h(`span.chip.${look}`, say(name));
export const number = (value) => value.toLocaleString("en");
// Date would read a plain day as midnight in UTC, which is the day before in the west.
export const localEnd = (stamp) => new Date(stamp?.length === 10 ? `${stamp}T23:59:59` : stamp);
export const localDate = (stamp) => localEnd(stamp).toLocaleDateString("sv");
export const localTime = (stamp) => new Date(stamp).toLocaleString("sv");

export function table(headings, rows) {
  const cell = (tag, value, index) => h(`${tag}.${headings[index][1] ?? ""}`, value);
  const head = h("tr", headings.map(([name], index) => cell("th", name && say(name), index)));
  return h(".scroll", h("table", h("thead", head), h("tbody", rows.map((row) => h("tr", row.map((value, index) => cell("td", value, index)))))));
}

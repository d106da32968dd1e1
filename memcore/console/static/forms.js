// Fields, and the forms in dialogs. What was typed into one is kept until it is saved or cancelled.
import { address, closeDialog } from "./address.js";
import { button, handler } from "./controls.js";
import { h } from "./dom.js";
import { here } from "./project.js";
import { say } from "./words.js";

// They may be private, so they are never put in the browser's storage.
export const drafts = new Map();

export const field = (label, control) => h("label", h("span", say(label)), control);
export const valuesOf = (form) => Object.fromEntries(new FormData(form));

export function input(name, value, type = "text") {
  const range = type === "date" && { min: "1970-01-01", max: "9998-12-31" };
  return h("input", { name, type, value, autocomplete: "off", "data-key": name }, range);
}

export function textarea(name, text = "", look = "") {
  return h(`textarea.${look}`, { name, "data-key": name }, text);
}

export function choice(name, values, chosen) {
  const option = (value) => h("option", { value, selected: value === chosen }, say(value || "any"));
  return h("select", { name, "data-key": name }, values.map(option));
}

export function checkbox(label, name, checked = false) {
  return h("label.check", h("input", { type: "checkbox", name, checked }), say(label));
}

export function split(text, separator) {
  return text.split(separator).map((part) => part.trim()).filter(Boolean);
}

const valueKey = (control) => (control.type === "checkbox" ? "checked" : "value");

function noteInDraft(key, control) {
  drafts.set(key, { ...drafts.get(key), [control.name]: control[valueKey(control)] });
}

function restoreDraft(key, element) {
  for (const [name, value] of Object.entries(drafts.get(key) ?? {})) {
    const control = element.elements[name];
    if (control) control[valueKey(control)] = value;
  }
}

// A date that is half typed reads as empty, which would mean that there is none.
function requireWholeDates(element) {
  const dates = [...element.querySelectorAll("[type=date]")];
  if (dates.some((date) => !date.validity.valid)) throw new Error(say("badDate"));
}

// `submit` gets the values, and a function to call once they are saved.
export function form({ about = "", fields, submit, label = say("save"), look = "primary" }) {
  const key = [address().project, address().dialog, about].join(" ");
  const forget = () => drafts.delete(key);
  const cancel = () => {
    forget();
    return closeDialog();
  };
  const send = () => {
    requireWholeDates(element);
    return submit(valuesOf(element), forget);
  };
  const element = h(
    "form.stack",
    { novalidate: true, onsubmit: handler(send) },
    { oninput: (event) => noteInDraft(key, event.target) },
    h("p.soft", say("inProject", { project: here.project })),
    drafts.has(key) && h("p.soft", say("draftKept")),
    fields,
    h(".row", h(`button.${look}`, label), button(say("cancel"), cancel)),
  );
  restoreDraft(key, element);
  return element;
}

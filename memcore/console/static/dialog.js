// The one dialog, which shows what the address names.
import { closeDialog } from "./address.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { say } from "./words.js";

const dialog = document.querySelector("dialog");

export function showDialog({ title, content }) {
  const close = button(say("close"), closeDialog);
  const heading = h(".row.spread", h("h2", { id: "title" }, title), close);
  dialog.setAttribute("aria-labelledby", "title");
  fill(dialog, h(".top", heading, h("p.notice", { role: "alert" })), h(".stack", content));
  if (!dialog.open) dialog.showModal();
  const first = dialog.querySelector("[data-first]") ?? dialog.querySelector("textarea, input");
  (first ?? close).focus();
}

export function hideDialog() {
  dialog.close();
  fill(dialog);
}

// The browser closes it on Escape, and the address has to follow.
dialog.addEventListener("close", () => {
  if (!dialog.open && dialog.hasChildNodes()) closeDialog();
});

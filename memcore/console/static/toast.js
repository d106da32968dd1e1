// What the last action did. It stays until the next one, so that there is time to undo it.
import { fill, h, keepingPlace } from "./dom.js";
import { say } from "./words.js";

const area = document.querySelector("#toast");

export function clearToast() {
  if (area.contains(document.activeElement)) {
    document.querySelector("main").focus({ preventScroll: true });
  }
  fill(area);
}

export function toast(sentences, buttons = []) {
  const dismiss = h("button", { onclick: clearToast, "data-key": "dismiss" }, say("dismiss"));
  const lines = sentences.flat().filter(Boolean).map((sentence) => h("p", sentence));
  keepingPlace(area, () => fill(area, h("div", lines), h(".row", buttons, dismiss)));
}

// An open dialog hides the rest of the page, so it has a place of its own for errors.
export function showError(message) {
  const inDialog = document.querySelector("dialog[open] [role=alert]");
  if (inDialog) inDialog.textContent = message;
  else toast([message]);
}

// Buttons and keys, which act once however they are pressed.
import { h } from "./dom.js";
import { showError } from "./toast.js";

const DOUBLE_MS = 400;
const DOUBLE_PIXELS = 8;
let lastClick = null;
let lastKey = null;
let isBusy = false;

// The second half of a double-click, whatever has come to lie under the pointer since the first.
function isSecondClick(event) {
  if (!lastClick || !event.isTrusted) return false;
  const distance = Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY);
  const isSoon = event.timeStamp - lastClick.timeStamp < DOUBLE_MS;
  return distance <= DOUBLE_PIXELS && (isSoon || event.detail > 1);
}

function dropSecondClick(event) {
  if (isSecondClick(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click" && event.detail) {
    lastClick = event.target.closest("button, a") && event;
  }
}

function isSecondPress(event) {
  const isSame = lastKey?.key === event.key;
  if (event.repeat || (isSame && event.timeStamp - lastKey.timeStamp < DOUBLE_MS)) return true;
  lastKey = event;
  return false;
}

// A button that shows a key answers to it, unless the user is typing.
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (["Enter", " "].includes(event.key) && event.target.matches("button")) {
    if (isSecondPress(event)) event.preventDefault();
    return;
  }
  const isTyping = event.target.matches("input, textarea, select");
  if (isTyping || document.querySelector("dialog").open || !/^\w$/.test(event.key)) return;
  const target = document.querySelector(`[aria-keyshortcuts="${event.key}"]`);
  if (!target) return;
  event.preventDefault();
  if (!isSecondPress(event)) target.click();
}

addEventListener("mousedown", dropSecondClick, true);
addEventListener("click", dropSecondClick, true);
addEventListener("keydown", onKey);

// Runs a change unless another is under way.
export async function alone(change) {
  if (isBusy) return;
  isBusy = true;
  document.body.classList.add("busy");
  try {
    await change();
  } finally {
    isBusy = false;
    document.body.classList.remove("busy");
  }
}

// An event handler that shows its refusal, if there is one.
export function handler(action) {
  return async (event) => {
    event.preventDefault();
    try {
      await action(event);
    } catch (error) {
      showError(error.message);
    }
  };
}

// `key` is its shortcut. `name` finds it again after a redraw, if its label does not.
export function button(label, action, { look = "", key, name = key ?? label } = {}) {
  const attributes = { type: "button", "data-key": name, "aria-keyshortcuts": key };
  const hint = key && h("kbd", { "aria-hidden": true }, key);
  return h(`button.${look}`, attributes, { onclick: handler(action) }, label, hint);
}

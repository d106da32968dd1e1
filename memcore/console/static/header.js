// The bar above the views: navigation, project, language and theme.
import { address, linkTo, openDialog, refresh } from "./address.js";
import { button } from "./controls.js";
import { fill, h, keepingPlace } from "./dom.js";
import { here } from "./project.js";
import { clearToast } from "./toast.js";
import { say, settings } from "./words.js";

const root = document.documentElement;
const area = document.querySelector("header");
const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
let drawn = "";

root.dataset.theme = localStorage.theme ?? (prefersDark ? "dark" : "light");

function switchLanguage() {
  settings.language = settings.language === "zh" ? "en" : "zh";
  localStorage.language = settings.language;
  clearToast();
  return refresh();
}

function switchTheme() {
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
  localStorage.theme = root.dataset.theme;
}

function labelled(control, label) {
  control.title = label;
  control.setAttribute("aria-label", label);
  return control;
}

function tools() {
  const choose = () => openDialog({ dialog: "projects" });
  const switcher = button(`${here.project} ▾`, choose, { look: "switcher", name: "project" });
  return h(
    ".row",
    labelled(switcher, say("inProject", { project: here.project })),
    button(say("otherLanguage"), switchLanguage, { name: "language" }),
    labelled(button("◐", switchTheme), say("theme")),
  );
}

export function drawHeader(views, current) {
  const state = JSON.stringify([current, address().project, here.project, settings.language]);
  if (state === drawn) return;
  drawn = state;
  const link = (view) => {
    const marks = { "aria-current": view === current && "page", "data-key": view };
    return h("a", { href: linkTo(view) }, marks, say(view));
  };
  const icon = h("img", { src: "icon.svg", width: 24, height: 24, alt: "" });
  const brand = h(".brand", icon, "memcore");
  root.lang = settings.language === "zh" ? "zh-CN" : "en";
  document.title = `${say(current)} · memcore`;
  keepingPlace(area, () => fill(area, h("div", brand, h("nav", views.map(link)), tools())));
}

// The frame round the views: navigation, project, language and theme.
import { audit } from "./audit.js";
import { ask, button, h, isDialogOpen, state } from "./page.js";
import { injections, memories, overview, preview } from "./views.js";
import { say, settings } from "./words.js";

const VIEWS = { overview, memories, audit, injections, preview };
const root = document.documentElement;
const main = document.querySelector("main");
const [{ agent, projects }, here] = await Promise.all([ask("projects"), ask("where")]);
let latest;

const currentView = () => (Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : "overview");

function switchLanguage() {
  localStorage.language = settings.language = settings.language === "zh" ? "en" : "zh";
  return show();
}

function switchTheme() {
  localStorage.theme = root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
}

function switchProject(event) {
  state.project = event.target.value;
  show();
}

function header() {
  const link = (name) => h("a", { href: `#${name}`, "aria-current": name === currentView() && "page" }, say(name));
  const option = ({ id, label }) => h("option", { value: id, selected: id === state.project }, label);
  const theme = button("◐", switchTheme);
  theme.title = theme.ariaLabel = say("theme");
  return h(
    "div",
    h(".brand", h("img", { src: "icon.svg", width: 24, height: 24, alt: "" }), "memcore"),
    h("nav", Object.keys(VIEWS).map(link)),
    h(
      ".row",
      h("select", { "aria-label": say("project"), onchange: switchProject }, [{ id: "", label: here.project }, ...projects].map(option)),
      button(say("otherLanguage"), switchLanguage),
      theme,
    ),
  );
}

async function show() {
  root.lang = settings.language === "zh" ? "zh-CN" : "en";
  document.title = `${say(currentView())} · memcore`;
  document.querySelector("header").replaceChildren(header());
  main.ariaBusy = true;
  const slow = setTimeout(() => main.replaceChildren(h("p.empty", say("loading"))), 300);
  const request = (latest = VIEWS[currentView()]().catch((error) => [h("p.notice", { role: "alert" }, error.message)]));
  const content = await request;
  clearTimeout(slow);
  if (request !== latest) return;
  main.replaceChildren(...[agent && h("p.notice", say("asAgent")), ...content].filter(Boolean));
  main.ariaBusy = false;
  main.focus({ preventScroll: true });
}

// A button that shows a key answers to it, unless the user is typing.
addEventListener("keydown", (event) => {
  const isTyping = isDialogOpen() || event.target.matches("input, textarea, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat || !/^\w$/.test(event.key)) return;
  const target = main.querySelector(`[aria-keyshortcuts="${event.key}"]`);
  if (target) event.preventDefault();
  target?.click();
});

root.dataset.theme = localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
state.refresh = onhashchange = show;
show();

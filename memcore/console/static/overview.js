// The overview: the project's figures, each leading to its list.
import { linkTo } from "./address.js";
import { auditDates } from "./audit.js";
import { chip, h, table } from "./dom.js";
import { KINDS, STATES, idButton } from "./entry.js";
import { here } from "./project.js";
import { ask } from "./server.js";
import { number, say } from "./words.js";

const MOST_RECALLED = 5;

function bars(days, most) {
  const bar = (look, count, day, index) => {
    const shape = { x: index + 0.12, width: 0.76, y: most - count, height: count };
    return h(`rect.${look}`, shape, h("title", say("day", day)));
  };
  return h(
    "svg",
    { viewBox: `0 0 ${days.length} ${most}`, preserveAspectRatio: "none" },
    { role: "img", "aria-label": say("chart") },
    days.map((day, index) => bar("all", day.prompts, day, index)),
    days.map((day, index) => bar("some", day.recalled, day, index)),
  );
}

function chart(days) {
  const most = Math.max(1, ...days.map((day) => day.prompts));
  const key = (look, name) => [h(`span.swatch.${look}`), say(name)];
  const legend = h("span.row.soft", key("all", "prompts"), key("some", "withRecall"));
  const marked = [days[0], days[days.length >> 1], days.at(-1)];
  const dates = h(".row.spread", marked.map((day) => h("span", day.date.slice(5))));
  const axis = h(".axis", h("span", most), h("span", 0));
  return h(
    "section.card.stack",
    h(".row.spread", h("h2", say("chart")), legend),
    h(".chart.soft", axis, bars(days, most), h("span"), dates),
  );
}

function tile(name, value, href) {
  return h("a.card", { href, "data-key": name }, h("span.soft", say(name)), h("b", value));
}

function tiles({ states: entries, bytes, ms }) {
  const total = (state) => number(KINDS.reduce((sum, kind) => sum + entries[kind][state], 0));
  const log = linkTo("injections");
  return h(
    ".tiles",
    tile("redlineCount", entries.redline.active, linkTo("memories", { kind: "redline" })),
    tile("memoryCount", total("active"), linkTo("memories")),
    tile("waiting", total("proposed"), linkTo("memories", { status: "proposed" })),
    tile("expiredCount", total("expired"), linkTo("memories", { status: "expired" })),
    tile("bytesEach", bytes ? number(bytes.median) : "–", log),
    tile("latency", ms ? `${ms.median} ${say("ms")}` : "–", log),
  );
}

function byKind({ states: entries }) {
  const count = (kind, status) => {
    const href = linkTo("memories", { kind, status });
    return entries[kind][status] && h("a", { href }, number(entries[kind][status]));
  };
  const rows = KINDS.map((kind) => [chip(kind), ...STATES.map((state) => count(kind, state))]);
  const columns = [["kind"], ...STATES.map((state) => [state, "number"])];
  return h("section.card", h("h2", say("byKind")), table(columns, rows));
}

function mostRecalled({ most_recalled: entries }) {
  const row = ({ id, text, count }) => [idButton(id), h("span.text", text.slice(0, 140)), count];
  const rows = entries.slice(0, MOST_RECALLED).map(row);
  const columns = [["id", "tight"], ["text"], ["times", "number"]];
  const content = rows.length ? table(columns, rows) : h("p.empty", say("noRecall"));
  return h("section.card", h("h2", say("mostRecalled")), content);
}

export const overview = {
  load: () => ask("stats"),
  content: (figures) => [
    h(
      ".row.spread",
      h("div", h("h1", here.project), h("p.soft", here.folder)),
      h("a.soft", { href: linkTo("audit") }, auditDates(figures)),
    ),
    tiles(figures),
    chart(figures.days),
    h(".columns", byKind(figures), mostRecalled(figures)),
  ],
};

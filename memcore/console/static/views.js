// The overview, the memories, the injections, and the box for trying a prompt.
import { KINDS, entryList, idButton, newEntry } from "./entries.js";
import { ask, button, chip, choice, field, filled, guarded, h, localTime, number, table, toast } from "./page.js";
import { say } from "./words.js";

const STATUSES = ["active", "proposed", "retired"];
const PAGE = 50;

function chart(days) {
  const most = Math.max(1, ...days.map((day) => day.prompts));
  const bar = (look, count, day, index) =>
    h(
      `rect.${look}`,
      { x: index + 0.12, width: 0.76, y: most - count, height: count },
      h("title", say("day", day)),
    );
  const bars = days.map((day, index) => [bar("all", day.prompts, day, index), bar("some", day.recalled, day, index)]);
  const legend = h("span.row.soft", h("span.all", "■"), say("prompts"), h("span.some", "■"), say("withRecall"));
  return h(
    "section.card.stack",
    h(".row.spread", h("h2", say("chart")), legend),
    h(
      ".chart.soft",
      h(".axis", h("span", most), h("span", 0)),
      h("svg", { viewBox: `0 0 ${days.length} ${most}`, preserveAspectRatio: "none", role: "img", "aria-label": say("chart") }, bars),
      h("span"),
      h(".row.spread", [0, days.length >> 1, days.length - 1].map((index) => h("span", days[index].date.slice(5)))),
    ),
  );
}

export async function overview() {
  const [figures, where] = await Promise.all([ask("stats"), ask("where")]);
  const total = (status) => KINDS.reduce((sum, kind) => sum + figures.entries[kind][status], 0);
  const tile = (name, value, view) => h("a.card", { href: `#${view}` }, h("span.soft", say(name)), h("b", value));
  const redlines = figures.entries.redline.active;
  const kinds = KINDS.map((kind) => [chip(kind), ...STATUSES.map((status) => number(figures.entries[kind][status]))]);
  const most = figures.most_recalled.slice(0, 5).map((item) => [idButton(item.id), h("span.text", item.text.slice(0, 140)), `${item.count}×`]);
  return [
    h("div", h("h1", where.project), h("p.soft", where.folder)),
    where.paused && h("p.notice", say("paused")),
    h(
      ".tiles",
      tile("redlineCount", redlines, "memories"),
      tile("memoryCount", number(total("active") - redlines), "memories"),
      tile("waiting", number(total("proposed")), "audit"),
      tile("bytesEach", figures.bytes ? number(figures.bytes.median) : "–", "injections"),
      tile("latency", figures.ms ? `${figures.ms.median} ms` : "–", "injections"),
    ),
    chart(figures.days),
    h(
      ".columns",
      h("section.card", h("h2", say("byKind")), table([["kind"], ...STATUSES.map((status) => [status, "number"])], kinds)),
      h("section.card", h("h2", say("mostRecalled")), most.length ? table([["", "tight"], [""], ["", "number"]], most) : h("p.empty", say("noRecall"))),
    ),
  ];
}

let chosen = { status: "active" };

export async function memories() {
  const results = h(".stack");
  let latest, timer;

  async function load(limit = PAGE) {
    const request = (latest = ask("memories", { ...chosen, all: true, limit }));
    const { entries, more } = await request;
    if (request !== latest) return;
    const showMore = async () => {
      await load(limit + PAGE);
      results.querySelectorAll(".entry")[limit]?.focus();
    };
    results.replaceChildren(entryList(entries), more ? h(".row", button(say("more"), showMore)) : "");
  }

  function onInput(event) {
    chosen = filled(event.currentTarget);
    clearTimeout(timer);
    timer = setTimeout(() => load().catch((error) => toast(error.message)), 150);
  }

  const input = (name, type) => h("input", { name, type, value: chosen[name], autocomplete: "off" });
  const filters = h(
    "form.filters",
    { oninput: onInput, onsubmit: (event) => event.preventDefault(), role: "search" },
    h("label.wide", say("search"), input("query", "search")),
    field("kind", choice("kind", ["", ...KINDS], chosen.kind)),
    field("status", choice("status", ["", ...STATUSES], chosen.status)),
    field("source", choice("source", ["", "user", "ai", "doc"], chosen.source)),
    field("tag", input("tag", "text")),
    field("since", input("since", "date")),
    field("until", input("until", "date")),
  );
  await load();
  return [h(".row.spread", h("h1", say("memories")), button(say("add"), newEntry, "primary")), filters, results];
}

export async function injections() {
  const rows = (await ask("injections")).map((run) => {
    const { recalled } = run;
    const outcome = h(".row", recalled.map(idButton), run.leads && h("span.soft", say("leads")), run.leads?.map(idButton), run.error && h("span.soft", chip("!", "error"), ` ${run.error}`));
    return [localTime(run.time).slice(5, 16), run.host, outcome, run.ids.length - recalled.length, number(run.bytes), run.ms.toFixed(1)];
  });
  const headings = [["when", "tight"], ["host", "tight"], ["recalled"], ...["redlineCount", "bytes", "ms"].map((name) => [name, "number.extra"])];
  return [h("h1", say("injections")), h(".card", rows.length ? table(headings, rows) : h("p.empty", say("noInjections")))];
}

export async function preview() {
  const results = h(".stack", { "aria-live": "polite" });

  function candidate(found) {
    const figures = `${say("score")} ${found.score.toFixed(2)} · ${say("probability")} ${Math.round(found.probability * 100)}%`;
    const verdict = chip(found.verdict, ["selected", "preference"].includes(found.verdict) ? "" : "quiet");
    return h(".quote", h(".row", idButton(found.id), verdict, h("span.soft", figures)), h("p.text", found.text.slice(0, 300)), h("p.soft", say("matchedWords", { words: found.matched.join(say("listComma")) })));
  }

  async function run(event) {
    const { text, paused, candidates } = await ask("preview", filled(event.target));
    results.replaceChildren(
      h("section.card", h("h2", say("block")), h("pre", text || say(paused ? "paused" : "nothing"))),
      h("section.card.stack", h("h2", say("why")), candidates.length ? candidates.map(candidate) : h("p.soft", say("noCandidates"))),
    );
  }

  const box = field("prompt", h("textarea", { name: "prompt", required: true }));
  return [h("h1", say("preview")), h("form.stack", { onsubmit: guarded(run) }, box, h(".row", h("button.primary", say("run")))), results];
}

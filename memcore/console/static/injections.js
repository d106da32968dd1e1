// The log: what went out with each prompt and after each tool, and what was refused.
import { chip, h, runFailure } from "./dom.js";
import { idButton } from "./entry.js";
import { ask } from "./server.js";
import { hasWord, localTime, number, say } from "./words.js";

function groupsOf(run, entries) {
  const isPreference = (id) => entries[id]?.kind === "preference";
  const redlines = run.ids.filter((id) => !run.recalled.includes(id));
  return {
    [run.event === "refusal" ? "refusedBy" : "redlinesSent"]: redlines,
    preferencesSent: run.recalled.filter(isPreference),
    recalled: run.recalled.filter((id) => !isPreference(id)),
    leads: run.leads ?? [],
    proposals: run.proposed ?? [],
  };
}

function heading({ time, host, event = "prompt", bytes, ms, late }) {
  const name = hasWord(`event.${event}`) ? `event.${event}` : "event.other";
  return h(
    ".row.soft",
    h("time", localTime(time)),
    chip(name, event === "refusal" ? "error" : ""),
    host === "library" ? say("libraryHost") : host,
    h("span", say("cost", { bytes: number(bytes), ms: ms.toFixed(1) })),
    late && chip("late", "error"),
  );
}

function runRow(run, entries) {
  const line = (id) =>
    entries[id]
      ? h("dd", idButton(id, run.time), h("span.text", entries[id].text))
      : h("dd.soft", h("span.id", id), say("noLongerHere"));
  const groups = Object.entries(groupsOf(run, entries)).filter(([, ids]) => ids.length);
  const sent = groups.map(([name, ids]) => [h("dt.soft", say(name)), ids.map(line)]);
  return h(
    "li.run",
    heading(run),
    groups.length ? h("dl", sent) : h("p.soft", say("nothingSent")),
    run.error && runFailure(run.error),
  );
}

export const injections = {
  frame: () => h("h1", say("injections")),
  load: () => ask("injections"),
  content({ runs, entries }) {
    const rows = runs.map((run) => runRow(run, entries));
    return h("ul.list.card", rows.length ? rows : h("li.empty", say("noInjections")));
  },
};

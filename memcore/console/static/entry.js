// How an entry is shown.
import { openDialog } from "./address.js";
import { button } from "./controls.js";
import { chip, h } from "./dom.js";
import { localDate, localTime, say } from "./words.js";

export const KINDS = ["redline", "decision", "lesson", "fact", "preference"];
export const STATES = ["active", "proposed", "expired", "retired"];

export function idButton(id, place = "") {
  return button(id, () => openDialog({ entry: id }), { look: "id", name: `${place} ${id}` });
}

function scopeChip({ kind, scope }) {
  if (kind === "redline") return chip(`reach.${scope}`, "quiet");
  return scope !== "project" && chip(scope, "quiet");
}

function details(entry) {
  const expiry = entry.state === "expired" ? "expiredOn" : "expiresOn";
  const parts = [
    localDate(entry.created_at),
    say(entry.source),
    entry.expires_at && say(expiry, { date: localDate(entry.expires_at) }),
    ...(entry.tags ?? []).map((tag) => `#${tag.replace(/^#/, "")}`),
  ];
  return parts.filter(Boolean).join(" · ");
}

function proposedChange(entry) {
  if (entry.status !== "proposed") return null;
  if (entry.outdated) return h("strong", say("outdated", { id: entry.outdated }));
  if (entry.retires) return h("strong", say("retires", { id: entry.retires }));
  const id = entry.replaces?.join(" ") || entry.supersedes;
  return id && h("strong", say("supersedes", { id }));
}

export function facts(entry) {
  return h(
    "span.row.soft",
    h("span.id", entry.id),
    chip(entry.kind),
    entry.state !== "active" && chip(entry.state),
    scopeChip(entry),
    details(entry),
    proposedChange(entry),
    entry.gone_from && h("span.chip.expired", say("goneFrom", { file: entry.gone_from })),
    entry.blocking && h("strong.blocking", entry.blocking),
    entry.elsewhere && h("strong", entry.elsewhere),
  );
}

function placeInFile(file, lines) {
  if (!lines.length) return file;
  return say(lines.length > 1 ? "atLines" : "atLine", { file, lines: lines.join("–") });
}

// The file or the conversation that it came from, and the words that were said there.
export function origin({ evidence = {}, cited }) {
  const { file, lines = [], host, said_at: saidAt, source } = evidence;
  let place = source && say("fromSource", { source });
  if (host) place = say("learnedIn", { host, time: saidAt ? localTime(saidAt) : "" });
  if (file) place = placeInFile(file, [...new Set(lines)]);
  return [place && h("span.line.soft", place), cited && h("q.line.text.soft", cited.text)];
}

export const reasonOf = ({ reason }) => reason && h("p.soft", `“${reason}”`);

export function quote(entry, ...more) {
  return h(`.quote.${entry.kind}`, h("p.text", entry.text), facts(entry), more);
}

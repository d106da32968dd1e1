// One entry: how it is shown, and what can be done to it.
import { ask, button, chip, choice, closeDialog, field, filled, guarded, h, localDate, localEnd, openDialog, state, toast } from "./page.js";
import { say } from "./words.js";

export const KINDS = ["redline", "decision", "lesson", "fact", "preference"];
const SCOPES = { w: "workspace", u: "personal" };

const standing = (entry) => (entry.status === "active" && localEnd(entry.expires_at) <= new Date() ? "expired" : entry.status);

export function facts(entry) {
  const link = entry.status === "proposed" && ["retires", "supersedes"].find((name) => entry[name]);
  return h(
    "span.row.soft",
    h("span.id", entry.id),
    chip(entry.kind),
    standing(entry) !== "active" && chip(standing(entry)),
    SCOPES[entry.id[0]] && chip(SCOPES[entry.id[0]], "quiet"),
    [localDate(entry.created_at), say(entry.source), ...(entry.tags ?? []).map((tag) => `#${tag}`)].join(" · "),
    link && h("b", say(link, { id: entry[link] })),
    entry.blocking && h("b.blocking", entry.blocking),
    entry.elsewhere && h("b", entry.elsewhere),
  );
}

export function entryList(entries) {
  const row = (entry) =>
    h("li", h(`button.entry.${entry.status}`, { onclick: guarded(() => showEntry(entry.id)) }, h("span.text", entry.text), facts(entry)));
  return h("ul.list.card", entries.length ? entries.map(row) : h("li.empty", say("nothing")));
}

export const idButton = (id) => button(id, () => showEntry(id), "id");

export function report(receipt) {
  const { id, status } = receipt.entry;
  const ids = receipt.similar.map((entry) => entry.id).join(", ");
  closeDialog();
  toast([say("done", { id, status: say(status) }), receipt.blocking, ...receipt.replaced.map((old) => say("done", { id: old.id, status: say("retired") })), ids && say("similar", { ids }), ...receipt.warnings].join(" "));
}

export async function change(call, request) {
  report(await ask(call, request));
  await state.refresh();
}

export function form(title, fields, submit) {
  const buttons = h(".row", h("button.primary", say("save")), button(say("cancel"), closeDialog));
  openDialog(title, h("form.stack", { onsubmit: guarded((event) => submit(filled(event.target))) }, fields, buttons));
}

export const textField = (text = "") => field("text", h("textarea", { name: "text", required: true }, text));
export const noteField = (name) => field(name, h("input", { name, autocomplete: "off" }));

export function newEntry() {
  const details = h(
    ".filters",
    field("kind", choice("kind", KINDS, "fact")),
    field("tags", h("input", { name: "tags" })),
    field("expires", h("input", { name: "expires_at", type: "date" })),
  );
  form(say("add"), [textField(), details], (values) =>
    change("capture", { ...values, tags: values.tags?.split(/[,，]/).filter((tag) => tag.trim()) }),
  );
}

function editTriggers({ id, on = [], block }) {
  const fields = [
    field("triggers", h("textarea", { name: "on", placeholder: "run:git push * main\npath:db/migrations/**", spellcheck: "false" }, on.join("\n"))),
    h("p.soft", say("triggersHint")),
    h("label.check", h("input", { type: "checkbox", name: "block", checked: Boolean(block) }), say("blockThem")),
  ];
  form(`${say("triggers")} · ${id}`, fields, (values) =>
    change("triggers", { id, on: (values.on ?? "").split("\n").filter((line) => line.trim()), block: Boolean(values.block) }),
  );
}

export function actions(entry) {
  const { id } = entry;
  const act = (call, look, more) => button(say(more?.verdict ?? call), () => change(call, { id, ...more }), look);
  const asking = (label, fields, call, look, more) =>
    button(say(label), () => form(`${say(label)} · ${id}`, fields(), (values) => change(call, { id, ...values, ...more })), look);
  if (entry.status === "proposed") return [act("approve", "primary"), act("reject", "danger")];
  if (entry.status !== "active") return [!entry.retires && act("restore")];
  return [
    asking("correct", () => [textField(entry.text), noteField("reason")], "supersede", "primary"),
    entry.kind === "redline" && button(say("triggers"), () => editTriggers(entry)),
    standing(entry) === "expired" && act("restore"),
    act("feedback", "", { verdict: "helpful" }),
    asking("overruled", () => noteField("note"), "feedback", "", { verdict: "overruled" }),
    asking("retire", () => noteField("reason"), "supersede", "danger"),
  ];
}

export const quote = (entry, ...more) => h(`.quote.${entry.kind}`, h("p.text", entry.text), facts(entry), more);

async function showEntry(id) {
  const entry = await ask("show", { id });
  const section = (name, content) => content.length > 0 && [h("h2", say(name)), content];
  const { file, lines = [] } = entry.evidence ?? {};
  const evidence = [file && h("p.soft", `${file} ${[...new Set(lines)].join("–")}`), entry.cited && h("pre.soft", entry.cited.text)];
  const feedback = (entry.feedback ?? []).filter((item) => item.verdict !== "distinct");
  openDialog(
    id,
    h("p.text.large", entry.text),
    facts(entry),
    h(".row", actions(entry)),
    section("cues", entry.when ? [h("p.soft", entry.when.join(" · "))] : []),
    section("triggers", entry.on ? [h("pre.soft", entry.on.join("\n"))] : []),
    section("evidence", evidence.filter(Boolean)),
    section("feedback", feedback.map((item) => h("p.soft", [localDate(item.at), say(item.verdict), item.note].filter(Boolean).join(" · ")))),
    entry.history.length > 1 && section("history", entry.history.map((version) => quote(version, version.reason && h("p.soft", `“${version.reason}”`)))),
  );
}

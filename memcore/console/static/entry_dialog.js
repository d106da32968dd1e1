// The dialog of one entry, and the dialogs that its buttons lead to.
import { openDialog } from "./address.js";
import { approve, change, markHelpful, reject, restore, told } from "./changes.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { facts, origin, quote, reasonOf } from "./entry.js";
import { correctionForm } from "./entry_form.js";
import { drafts, field, form, input } from "./forms.js";
import { ask } from "./server.js";
import { listed, localDate, say } from "./words.js";

// A form acts on the entry as its dialog showed it, and not on a later version.
let shown = null;

export function forgetEntry() {
  shown = null;
}

async function seenEntry(id) {
  return shown?.id === id ? shown : ask("show", { id });
}

function actions(entry) {
  const leadingTo = (dialog, look) =>
    button(say(dialog), () => openDialog({ entry: entry.id, dialog }), { look });
  const doing = (label, action, look) => button(say(label), () => action(entry), { look });
  const purge = leadingTo("purge", "danger");
  if (entry.status === "proposed") {
    const approval = !entry.outdated && doing("approve", approve, "primary");
    return [approval, doing("reject", reject, "danger"), purge];
  }
  if (entry.status === "retired") return [!entry.retires && doing("restore", restore), purge];
  return [
    leadingTo("correct", "primary"),
    doing("helpful", markHelpful),
    leadingTo("overruled"),
    leadingTo("retire", "danger"),
    purge,
  ];
}

function section(name, content) {
  return content.some(Boolean) && h("section", h("h3", say(name)), content);
}

function feedbackLine({ at, verdict, note }) {
  const parts = [localDate(at), say(verdict), note];
  return verdict !== "distinct" && h("p.soft", parts.filter(Boolean).join(" · "));
}

async function entryDialog({ entry: id }) {
  const entry = await ask("show", { id });
  const versions = entry.history.map((version) => quote(version, reasonOf(version)));
  shown = entry;
  const content = [
    h("p.text.large", entry.text),
    facts(entry),
    versions.length < 2 && reasonOf(entry),
    h(".row", actions(entry)),
    section("cues", [entry.when && h("p.soft", entry.when.join(" · "))]),
    section("triggers", [entry.on && h("pre.soft", entry.on.join("\n"))]),
    section("evidence", origin(entry)),
    section("feedback", (entry.feedback ?? []).map(feedbackLine)),
    versions.length > 1 && section("history", [h(".stack", versions)]),
  ];
  return { title: entry.id, content };
}

async function correctDialog({ entry: id, dialog }) {
  const content = correctionForm(await seenEntry(id));
  if (dialog === "cue") content.elements.when.dataset.first = true;
  return { title: `${say("correct")} · ${id}`, content };
}

async function retireDialog({ entry: id }) {
  const entry = await seenEntry(id);
  const outcome = (receipt) => told("didRetire", receipt);
  const content = form({
    about: id,
    fields: [quote(entry), field("reason", input("reason"))],
    label: say("retire"),
    submit: ({ reason }, saved) =>
      change("supersede", { id, reason }, { seen: [entry], outcome, saved }),
  });
  return { title: `${say("retire")} · ${id}`, content };
}

// `sentence` names what is said afterwards.
export function overruling(entry, sentence) {
  const outcome = (receipt) => told(sentence, receipt);
  const submit = ({ note }, saved) => {
    const request = { id: entry.id, verdict: "overruled", note };
    return change("feedback", request, { seen: [entry], outcome, saved });
  };
  const fields = [quote(entry), field("note", input("note"))];
  const content = form({ about: entry.id, fields, submit });
  return { title: `${say("overruled")} · ${entry.id}`, content };
}

function toldOfPurge({ purged, blocking, out_of_reach: places }) {
  const remaining = places.map((place) => say("mayRemain", { place }));
  return [say("didPurge", { ids: listed(purged) }), blocking, remaining];
}

async function purgeDialog({ entry: id }) {
  const versions = await ask("wordings", { id });
  const opened = versions.find((version) => version.id === id);
  const others = versions.filter((version) => version !== opened);
  const inForce = others.filter((other) => other.state === "active").map((other) => other.id);
  const saved = () => drafts.clear();
  const purge = (seen, alone) =>
    change("purge", { id, alone }, { seen, outcome: toldOfPurge, saved });
  const canGoAlone = opened?.status === "retired" && others.length > 0;
  const content = form({
    fields: [
      h("p", say(others.length ? "purgeWarning" : "purgeOneWarning")),
      versions.map((version) => quote(version)),
      inForce.length > 0 && h("p.notice", say("purgeInForce", { ids: listed(inForce) })),
      canGoAlone && h(".row", button(say("purgeAlone", { id }), () => purge([opened], true))),
    ],
    label: say(canGoAlone ? "confirmPurgeAll" : "confirmPurge"),
    look: "danger",
    submit: () => purge(versions, false),
  });
  return { title: `${say("purge")} · ${id}`, content };
}

export const ENTRY_DIALOGS = {
  entry: entryDialog,
  correct: correctDialog,
  cue: correctDialog,
  retire: retireDialog,
  overruled: async ({ entry }) => overruling(await seenEntry(entry), "didOverrule"),
  purge: purgeDialog,
};

// The form for a new entry, and for a correction.
import { change, told } from "./changes.js";
import { h } from "./dom.js";
import { KINDS } from "./entry.js";
import { checkbox, choice, field, form, input, split, textarea } from "./forms.js";
import { here } from "./project.js";
import { localDate, say } from "./words.js";

const expiryOf = (entry) => (entry.expires_at ? localDate(entry.expires_at) : "");

function fieldsOf(entry, kinds, ...more) {
  const { text, kind, tags = [], when = [], on = [] } = entry;
  return [
    field("text", textarea("text", text)),
    h(
      ".filters",
      field("kind", choice("kind", kinds, kind)),
      field("tags", input("tags", tags.join(", "))),
      field("expires", input("expires", expiryOf(entry), "date")),
    ),
    more,
    field("cuesField", textarea("when", when.join("\n"), "short")),
    field("triggers", textarea("on", on.join("\n"), "short")),
    h("p.soft", say("triggersHint")),
    h(".ofRedline", checkbox("blockThem", "block", Boolean(entry.block))),
  ];
}

function requestOf(values) {
  return {
    text: values.text,
    kind: values.kind,
    tags: split(values.tags, /[,，、]/).map((tag) => tag.replace(/^#/, "")),
    when: split(values.when, "\n"),
    on: split(values.on, "\n"),
    block: values.kind === "redline" && Boolean(values.block),
  };
}

function withRedlineFields(element) {
  const adjust = () => {
    const isRedline = element.elements.kind.value === "redline";
    for (const part of element.querySelectorAll(".ofRedline")) part.hidden = !isRedline;
  };
  element.addEventListener("input", adjust);
  adjust();
  return element;
}

function toldOfSaving(receipt, wantedKind) {
  const { entry, decision, replaced } = receipt;
  const values = { kind: say(entry.kind), project: here.project };
  if (entry.kind !== wantedKind) return told("knownAsOtherKind", receipt, values);
  if (decision === "unchanged") return told("known", receipt);
  if (decision === "updated" && !replaced.length) return told("didAddTo", receipt);
  return told(entry.scope === "global" ? "didSaveEverywhere" : "didSave", receipt, values);
}

function save(values, saved) {
  const request = { ...requestOf(values), expires_at: values.expires || undefined };
  if (values.kind === "redline") request.scope = values.scope.replace("reach.", "");
  // If the text is known already, an empty field must not take away what that entry has.
  if (!request.on.length) delete request.on;
  if (!request.block) delete request.block;
  const outcome = (receipt) => toldOfSaving(receipt, values.kind);
  return change("capture", request, { outcome, saved });
}

export function newEntryDialog({ kind }) {
  const reach = h(".ofRedline", field("reach", choice("scope", ["reach.global", "reach.project"])));
  const fields = fieldsOf({ kind: kind || "fact" }, KINDS, reach);
  return { title: say("add"), content: withRedlineFields(form({ fields, submit: save })) };
}

function toldOfCorrection(receipt) {
  return told(receipt.decision === "unchanged" ? "didNothing" : "didCorrect", receipt);
}

export function correctionForm(entry) {
  const kinds = KINDS.filter((kind) => (kind === "redline") === (entry.kind === "redline"));
  const submit = (values, saved) => {
    const request = { ...requestOf(values), id: entry.id, reason: values.reason };
    if (values.expires !== expiryOf(entry)) request.expires_at = values.expires || "never";
    return change("correct", request, { seen: [entry], outcome: toldOfCorrection, saved });
  };
  const fields = [fieldsOf(entry, kinds), field("reason", input("reason"))];
  return withRedlineFields(form({ about: entry.id, fields, submit }));
}

// The audit, one item at a time. The engine leaves out what has been answered. The address holds
// the number of answers, the items that were skipped, and the item to stay on.
import { address, linkTo, openDialog, remember, update } from "./address.js";
import { change, told, toldOfApproval } from "./changes.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { origin, quote, reasonOf } from "./entry.js";
import { overruling } from "./entry_dialog.js";
import { checkbox, field, form, input, textarea } from "./forms.js";
import { ask } from "./server.js";
import { hasWord, localDate, say } from "./words.js";

let current = null; // the item on the card
let decided = null; // the ids that the audit which was finished last has kept, retired and so on

const skippedKeys = () => address().skipped?.split(",") ?? [];
const answered = () => Number.parseInt(address().answered, 10) || 0;

export function auditDates({ audited_at: last, next_due: next }) {
  if (!next) return say("neverAudited");
  return say("auditDates", { last: localDate(last), next });
}

function toldOfAnswer({ section, entries }, action, receipt) {
  const isProposal = section === "proposals";
  const isPair = entries.length > 1;
  if (action === "retire") return told(isProposal ? "didReject" : "didRetire", receipt);
  if (action === "reword") {
    const [first, second] = entries.map((entry) => entry.id);
    return told(isPair ? "didMerge" : "didCorrect", receipt, { first, second });
  }
  if (isProposal) return toldOfApproval(receipt);
  return told(isPair ? "didKeepBoth" : "didKeep", receipt);
}

// The answer is about the first of `entries`.
function decide(item, action, entries, values = {}, saved = undefined) {
  const ids = entries.map((entry) => entry.id);
  const { section, version } = item;
  return change("decide", { section, version, action, ids, ...values }, {
    seen: entries,
    outcome: (receipt) => toldOfAnswer(item, action, receipt),
    saved,
    after: { answered: answered() + 1, item: "" },
    undone: { answered: answered(), item: item.key },
  });
}

function askAbout(item, dialog) {
  remember({ item: item.key });
  return openDialog({ dialog });
}

function keepButton(item) {
  const { section, entries } = item;
  const keep = () => (item.asks_until ? askAbout(item, "extend") : decide(item, "keep", entries));
  const label = { proposals: "approve", pairs: "keepBoth" }[section] ?? "keep";
  return button(say(label), keep, { look: "primary", key: "k" });
}

function retireButtons(item) {
  const { section, entries } = item;
  const retire = (label, order, key) =>
    button(label, () => decide(item, "retire", order), { look: "danger", key });
  if (entries.length === 1) {
    return retire(say(section === "proposals" ? "reject" : "retire"), entries, "r");
  }
  const [first, second] = entries;
  return [
    retire(`${say("retire")} ${first.id}`, [first, second], "1"),
    retire(`${say("retire")} ${second.id}`, [second, first], "2"),
  ];
}

function answers(item) {
  const isPair = item.entries.length > 1;
  const canOverrule = !isPair && item.section !== "proposals";
  const canStay = !item.entries[0].outdated;
  const reword = () => askAbout(item, "reword");
  const skip = () => update({ skipped: [...skippedKeys(), item.key].join(","), item: "" });
  return [
    canStay && keepButton(item),
    canStay && button(say(isPair ? "merge" : "reword"), reword, { key: "e" }),
    retireButtons(item),
    canOverrule && button(say("overruled"), () => askAbout(item, "overrule"), { key: "o" }),
    button(say("skip"), skip, { key: "s" }),
  ];
}

function evidence(entry) {
  const refused = entry.refused > 0 && ` · ${say("refused", { count: entry.refused })}`;
  return [
    h("p.soft", say("facts", entry), refused),
    entry.notes.map((note) => h("p.soft", `“${note}”`)),
    reasonOf(entry),
    origin(entry),
  ];
}

function question(item, at, total) {
  const title = hasWord(`section.${item.section}`) ? `section.${item.section}` : "otherSection";
  return [
    h(".row.spread", h("h2", say(title)), h("span.soft", say("step", { at, total }))),
    h(".stack.large", item.entries.map((entry) => quote(entry, evidence(entry)))),
    h("p", item.question),
    h(".row", answers(item)),
  ];
}

function finish() {
  return change("finish", {}, {
    saved: (answer) => (decided = answer.changed),
    outcome: () => [say("finished")],
    after: { finished: "yes", answered: "", skipped: "", item: "" },
  });
}

function ending(skipped) {
  const again = () => update({ skipped: "" });
  return [
    h("h2", say(skipped ? "someRemain" : "allSeen")),
    skipped > 0 && h("p", say("skippedCount", { count: skipped })),
    h(
      ".row",
      skipped > 0 && button(say("seeSkipped"), again, { key: "g" }),
      button(say("finish"), finish, { look: "primary", key: "f" }),
    ),
  ];
}

function whatWasDecided() {
  const counts = Object.entries(decided).map(([fate, ids]) => [fate, ids.length]);
  if (!counts.some(([, count]) => count)) return say("undecided");
  return say("decided", Object.fromEntries(counts));
}

function finished({ items, postponed, next_due: date }) {
  const count = items.length + postponed;
  const goOn = button(say("goOn"), () => update({ finished: "" }));
  return h(
    "section.card.stack",
    { id: "question" },
    h("h2", say("auditDone")),
    decided && h("p", whatWasDecided()),
    date && h("p", say("next_due", { date })),
    count > 0 && h(".row", h("p", say("remaining", { count })), goOn),
  );
}

function underWay({ items, postponed, skipped }) {
  const behind = answered() + skipped;
  const total = behind + items.length + postponed;
  const hasProposals = items.some((item) => item.section === "proposals");
  const toProposals = { href: linkTo("memories", { status: "proposed" }) };
  current = items.find((item) => item.key === address().item) ?? items[0];
  const card = current ? question(current, behind + 1, total) : ending(skipped);
  return [
    h("progress", { value: total ? behind : 1, max: total || 1, "aria-label": say("audit") }),
    h("section.card.stack", { id: "question" }, card),
    h("p.soft", say("savedAtOnce")),
    hasProposals && h("p", h("a", toProposals, say("proposalsAsList"))),
  ];
}

export const audit = {
  load: () => ask("audit", { skipped: skippedKeys() }),
  content: (agenda) => [
    h(".row.spread", h("h1", say("audit")), h("span.soft", auditDates(agenda))),
    address().finished ? finished(agenda) : underWay(agenda),
  ],
};

function itemAskedAbout() {
  const isOnCard = address().view === "audit" && current && current.key === address().item;
  if (!isOnCard) throw new Error(say("alreadyAnswered"));
  return current;
}

const endFields = () => [field("newEnd", input("until", "", "date")), checkbox("noEnd", "never")];

function chosenEnd({ until, never }) {
  if (Boolean(until) === Boolean(never)) throw new Error(say("chooseEnd"));
  return until || "never";
}

function rewordDialog() {
  const item = itemAskedAbout();
  const isPair = item.entries.length > 1;
  const laterFirst = [...item.entries].reverse();
  const texts = item.entries.map((entry) => entry.text);
  const submit = (values, saved) => {
    const until = item.asks_until ? chosenEnd(values) : undefined;
    return decide(item, "reword", laterFirst, { text: values.text, until }, saved);
  };
  const fields = [
    item.entries.map((entry) => quote(entry)),
    field(isPair ? "mergedText" : "text", textarea("text", texts.join("\n"))),
    item.asks_until && endFields(),
  ];
  const content = form({ about: item.key, fields, submit });
  return { title: say(isPair ? "merge" : "reword"), content };
}

function extendDialog() {
  const item = itemAskedAbout();
  const submit = (values, saved) =>
    decide(item, "keep", item.entries, { until: chosenEnd(values) }, saved);
  const fields = [quote(item.entries[0]), endFields()];
  return { title: say("untilWhen"), content: form({ about: item.key, fields, submit }) };
}

export const AUDIT_DIALOGS = {
  reword: rewordDialog,
  extend: extendDialog,
  overrule: () => overruling(itemAskedAbout().entries[0], "didOverruleInAudit"),
};

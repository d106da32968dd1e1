// The list of entries, with its search and filters. Proposals can be answered many at once.
import { address, openDialog, refresh, remember, update } from "./address.js";
import { change } from "./changes.js";
import { button, handler } from "./controls.js";
import { chip, h } from "./dom.js";
import { KINDS, STATES, facts, origin } from "./entry.js";
import { choice, field, input } from "./forms.js";
import { ask } from "./server.js";
import { hasWord, say } from "./words.js";

const FILTERS = ["query", "kind", "status", "source", "tag", "since", "until"];
const PAGE = 50;
const TYPING_MS = 150;
const selected = new Set(); // versions, so that a proposal which changes is no longer selected
let typingTimer;

const limit = () => Number.parseInt(address().limit, 10) || PAGE;

function onFilter({ target }) {
  // On its way to 2027, a year is 0002, 0020 and 0202.
  if (!target.validity.valid) return;
  remember({ [target.name]: target.value, limit: "" });
  clearTimeout(typingTimer);
  typingTimer = setTimeout(refresh, TYPING_MS);
}

function frame() {
  const { query, kind, status = "active", source, tag, since, until } = address();
  const add = button(say("add"), () => openDialog({ dialog: "add" }), { look: "primary" });
  return [
    h(".row.spread", h("h1", say("memories")), add),
    h(
      "form.filters",
      { role: "search", oninput: onFilter, onsubmit: (event) => event.preventDefault() },
      h(".wide", field("search", input("query", query, "search"))),
      field("kind", choice("kind", ["", ...KINDS], kind)),
      field("status", choice("status", ["any", ...STATES], status)),
      field("source", choice("source", ["", "user", "ai", "doc", "team"], source)),
      field("tag", input("tag", tag)),
      field("since", input("since", since, "date")),
      field("until", input("until", until, "date")),
    ),
  ];
}

function load() {
  const filters = Object.entries(address()).filter(([name]) => FILTERS.includes(name));
  return ask("memories", { ...Object.fromEntries(filters), limit: limit() });
}

function selector({ id, version }) {
  return h(
    "input.selector",
    { type: "checkbox", value: version, checked: selected.has(version) },
    { "aria-label": say("select", { id }), "data-key": `select ${id}` },
    { onchange: ({ target }) => select([target], target.checked) },
  );
}

function select(boxes, isChosen) {
  for (const box of boxes) {
    box.checked = isChosen;
    if (isChosen) selected.add(box.value);
    else selected.delete(box.value);
  }
  const count = document.querySelectorAll(".selector:checked").length;
  document.querySelector("#selected").textContent = say("selectedCount", { count });
  document.querySelector("#all").checked = !document.querySelector(".selector:not(:checked)");
}

function row(entry) {
  const isProposal = entry.status === "proposed";
  const foundBy = `found.${entry.found_by}`;
  const opener = h(
    `button.entry.${entry.status}`,
    { "data-key": entry.id, onclick: handler(() => openDialog({ entry: entry.id })) },
    h("span.text", entry.text),
    facts(entry),
    isProposal && origin(entry),
    hasWord(foundBy) && h("span", chip(foundBy, "quiet")),
  );
  return h("li", isProposal && selector(entry), opener);
}

function toldOfMany(approve, { receipts, refusals }) {
  const withId = ({ id }, sentence) => sentence && say("aboutEntry", { id, sentence });
  const failure = approve ? "notApproved" : "notRejected";
  const success = approve ? "didApproveMany" : "didRejectMany";
  return [
    refusals.map((refusal) => h("strong", `⚠ ${say(failure, refusal)}`)),
    receipts.length > 0 && say(success, { count: receipts.length }),
    receipts.map((receipt) => receipt.entry.block && withId(receipt.entry, receipt.blocking)),
    [...new Set(receipts.flatMap((receipt) => receipt.warnings))],
  ];
}

function decideSelected(proposals, approve) {
  const seen = proposals.filter((entry) => selected.has(entry.version));
  if (!seen.length) throw new Error(say("selectFirst"));
  const outcome = (answer) => toldOfMany(approve, answer);
  const saved = () => selected.clear();
  return change("many", { ids: seen.map((entry) => entry.id), approve }, { seen, outcome, saved });
}

function selectionBar(proposals) {
  const count = proposals.filter((entry) => selected.has(entry.version)).length;
  const all = h(
    "input",
    { type: "checkbox", id: "all", checked: count === proposals.length, "data-key": "all" },
    { onchange: ({ target }) => select(document.querySelectorAll(".selector"), target.checked) },
  );
  return h(
    ".row.card.selection",
    h("label.check", all, say("selectAll")),
    h("span.soft", { id: "selected" }, say("selectedCount", { count })),
    button(say("approveSelected"), () => decideSelected(proposals, true), { look: "primary" }),
    button(say("rejectSelected"), () => decideSelected(proposals, false), { look: "danger" }),
  );
}

async function showMore() {
  const shown = limit();
  await update({ limit: shown + PAGE });
  document.querySelectorAll("main .entry")[shown]?.focus();
}

function content({ entries, more, hidden_by_status: isHidden }) {
  const nothing = say(isHidden ? "hiddenByStatus" : "nothing");
  const proposals = entries.filter((entry) => entry.status === "proposed");
  return [
    proposals.length > 0 && selectionBar(proposals),
    h("ul.list.card", entries.length ? entries.map(row) : h("li.empty", nothing)),
    more && h(".row", button(say("more"), showMore)),
  ];
}

export const memories = { frame, load, content };

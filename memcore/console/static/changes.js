// Sends a change with the versions that the user saw, says what it did, and offers to undo it.
import { address, closeDialog, openDialog, refresh, remember } from "./address.js";
import { alone, button } from "./controls.js";
import { ask } from "./server.js";
import { showError, toast } from "./toast.js";
import { listed, localDate, say } from "./words.js";

const idsOf = (entries) => listed(entries.map((entry) => entry.id));

// `seen` are the entries that were shown, and `outcome` turns the answer into sentences.
// `after` and `undone` are what changes in the address, with the change and with its undo.
export function change(call, request, { seen = [], outcome, saved, after = {}, undone = {} }) {
  return alone(async () => {
    const { project = "", view } = address();
    const versions = Object.fromEntries(seen.map((entry) => [entry.id, entry.version]));
    const answer = await ask(call, { ...request, seen: versions });
    if (answer.stale) return showAsItIsNow(answer.stale);
    saved?.(answer);
    await closeDialog();
    const isStillHere = () => address().view === view && (address().project ?? "") === project;
    if (isStillHere()) remember(after);
    await refresh();
    const undo = () => takeBack(answer.token, isStillHere() ? undone : {});
    toast(outcome(answer), [
      answer.token && button(say("undo"), undo, { key: "u" }),
      isStillHere() && worthOpening(answer).map(openButton),
    ]);
  });
}

async function showAsItIsNow(ids) {
  const { entry } = address();
  await (entry ? openDialog({ entry }) : closeDialog());
  await refresh();
  showError(say("stale", { ids: listed(ids) }));
}

function takeBack(token, place) {
  return alone(async () => {
    await ask("undo", { token });
    remember(place);
    await refresh();
    toast([say("undone")]);
  });
}

const worthOpening = ({ entry, similar = [] }) => (entry ? [entry, ...similar.slice(0, 2)] : []);

function openButton({ id }) {
  return button(say("open", { id }), () => openDialog({ entry: id }));
}

// The sentences for a receipt: the one that is named, and all that the engine adds to it.
export function told(name, receipt, values = {}) {
  const { entry, replaced, similar } = receipt;
  const opening = entry.text.length > 60 ? `${entry.text.slice(0, 60)}…` : entry.text;
  const isWaiting = receipt.decision === "proposed";
  const ends = entry.status === "active" && entry.expires_at;
  const replacing = replaced.length > 1 ? "didReplaceMany" : "didReplace";
  return [
    say(isWaiting ? "didPropose" : name, { id: entry.id, text: opening, ...values }),
    ends && say("endsOn", { date: localDate(entry.expires_at) }),
    replaced.length > 0 && say(replacing, { ids: idsOf(replaced) }),
    receipt.blocking,
    similar.length > 0 && say("similar", { ids: idsOf(similar) }),
    ...receipt.warnings,
  ];
}

// To approve a proposal can also mean to retire the entry that it names.
export function toldOfApproval(receipt) {
  return told(receipt.entry.status === "retired" ? "didRetire" : "didApprove", receipt);
}

export function approve(entry) {
  return change("approve", { id: entry.id }, { seen: [entry], outcome: toldOfApproval });
}

export function reject(entry) {
  const outcome = (receipt) => told("didReject", receipt);
  return change("reject", { id: entry.id }, { seen: [entry], outcome });
}

export function restore(entry) {
  const outcome = (receipt) => {
    const hasLostItsEnd = entry.expires_at && !receipt.entry.expires_at;
    return [told("didRestore", receipt), hasLostItsEnd && say("has_no_end", receipt.entry)];
  };
  return change("restore", { id: entry.id }, { seen: [entry], outcome });
}

export function markHelpful(entry) {
  const outcome = (receipt) => told("didHelp", receipt);
  return change("feedback", { id: entry.id, verdict: "helpful" }, { seen: [entry], outcome });
}

// The audit: one item at a time, with the waiting proposals listed below it.
import { actions, form, noteField, quote, report, textField } from "./entries.js";
import { ask, button, closeDialog, h, localDate, toast } from "./page.js";
import { say } from "./words.js";

export async function audit() {
  const { items, audited_at } = await ask("audit");
  const view = h(".stack");
  const gone = new Set();
  let at = 0;

  const isOpen = (item) => !item.entries.some((entry) => gone.has(entry.id));

  function next() {
    do at += 1;
    while (at < items.length && !isOpen(items[at]));
    draw();
    view.querySelector(".card").focus();
  }

  async function decide(section, action, entries, text) {
    const receipt = await ask("decide", { section, action, ids: entries.map((entry) => entry.id), text });
    entries.slice(0, { keep: 0, retire: 1, reword: 2 }[action]).forEach((entry) => gone.add(entry.id));
    if (receipt.entry.status === "retired") gone.add(receipt.entry.id);
    report(receipt);
    next();
  }

  function answers({ section, entries }) {
    const [first, second] = entries;
    const reversed = entries.toReversed();
    const isProposal = section === "proposals";
    const retire = (label, order, key) => button(label, () => decide(section, "retire", order), "danger", key);
    const reword = () => form(say("reword"), textField(reversed[0].text), ({ text }) => decide(section, "reword", reversed, text));
    const overrule = () =>
      form(say("overruled"), noteField("note"), async ({ note }) => {
        const { decision } = await ask("feedback", { id: first.id, verdict: "overruled", note });
        if (decision !== "unchanged") Object.assign(first, { overruled: first.overruled + 1, notes: [...first.notes, note].filter(Boolean) });
        closeDialog();
        draw();
      });
    return [
      button(say(isProposal ? "approve" : second ? "keepBoth" : "keep"), () => decide(section, "keep", entries), "primary", "k"),
      button(say(second ? "merge" : "reword"), reword, "", "e"),
      second
        ? [retire(`${say("retire")} ${first.id}`, entries, "1"), retire(`${say("retire")} ${second.id}`, reversed, "2")]
        : retire(say(isProposal ? "reject" : "retire"), entries, "r"),
      !second && !isProposal && button(say("overruled"), overrule, "", "o"),
      button(say("skip"), next, "", "s"),
    ];
  }

  function question(item) {
    const evidence = (entry) => [h("p.soft", say("facts", entry), entry.refused ? ` · ${say("refused", { count: entry.refused })}` : ""), [...entry.notes, entry.reason].filter(Boolean).map((note) => h("p.soft", `“${note}”`))];
    return [
      h(".row.spread", h("h2", say(`section.${item.section}`)), h("span.soft", say("step", { at: at + 1, total: items.length }))),
      h(".stack.large", item.entries.map((entry) => quote(entry, evidence(entry)))),
      item.section === "redlines" && h("p", say("questions")),
      h(".row", answers(item)),
    ];
  }

  async function finish() {
    await ask("finish");
    view.replaceChildren(h(".card.empty", say("finished")));
    toast("");
  }

  function draw() {
    const ending = [h("h2", say("allSeen")), h(".row", button(say("finish"), finish, "primary", "f"))];
    const waiting = items.slice(at + 1).filter((item) => item.section === "proposals" && isOpen(item));
    const proposal = ({ entries: [entry] }) => h(".row.spread", quote(entry), h(".row", actions(entry)));
    view.replaceChildren(
      h("progress", { value: at, max: items.length || 1, "aria-label": say("audit") }),
      h("section.card.stack", { tabindex: -1, id: "question" }, at < items.length ? question(items[at]) : ending),
      h("p.soft", say("savedAtOnce")),
      waiting.length ? h("section.card.stack", { id: "proposals" }, h("h2", say("proposals")), waiting.map(proposal)) : "",
    );
  }

  draw();
  const last = say("lastAudit", { date: audited_at ? localDate(audited_at) : say("never") });
  return [h(".row.spread", h("h1", say("audit")), h("span.soft", last)), view];
}

// What a prompt would get, why, and what can be done about an entry that is left out.
import { address, openDialog, remember, update } from "./address.js";
import { approve, change, restore } from "./changes.js";
import { button, handler } from "./controls.js";
import { chip, h, runFailure } from "./dom.js";
import { idButton, quote } from "./entry.js";
import { field, input, textarea, valuesOf } from "./forms.js";
import { resume } from "./project.js";
import { ask } from "./server.js";
import { say } from "./words.js";

const SENT = ["selected", "preference", "lead", "redline"];

function saveCase({ id }, prompt) {
  const outcome = () => [say("didSaveCase", { id })];
  return change("case", { prompt, expect: [id] }, { outcome });
}

// An entry that has only expired needs a new end date, which its form asks for.
function bringBack(entry) {
  if (entry.state !== "expired") return restore(entry);
  return openDialog({ entry: entry.id, dialog: "correct" });
}

const REMEDIES = {
  restore: bringBack,
  approve,
  cue: ({ id }) => openDialog({ entry: id, dialog: "cue" }),
  case: saveCase,
  resume: () => resume(),
};

function remedyButton(action, entry, prompt) {
  const name = `${action} ${entry.id}`;
  return button(say(action), () => REMEDIES[action](entry, prompt), { name });
}

function explanation({ entry, verdict, reason, remedy, action }, prompt) {
  const isSent = SENT.includes(verdict);
  const offersCase = action !== "case" && entry.state === "active" && entry.kind !== "redline";
  return quote(
    entry,
    h("p.reason", chip(verdict, isSent ? "" : "quiet"), " ", reason, " ", remedy),
    h(
      ".row",
      idButton(entry.id),
      Object.hasOwn(REMEDIES, action) && remedyButton(action, entry, prompt),
      offersCase && remedyButton("case", entry, prompt),
    ),
  );
}

function frame() {
  const { prompt, about, session } = address();
  return [
    h("h1", say("preview")),
    h(
      "form.stack",
      { onsubmit: handler((event) => update(valuesOf(event.target))) },
      { onchange: (event) => remember(valuesOf(event.currentTarget)) },
      field("prompt", textarea("prompt", prompt)),
      h(
        ".columns",
        field("about", input("about", about)),
        field("session", input("session", session)),
      ),
      h(".row", h("button.primary", { "data-key": "run" }, say("run"))),
    ),
  ];
}

async function load() {
  const { prompt, about, session } = address();
  return prompt && { prompt, about, ...(await ask("preview", { prompt, about, session })) };
}

function content(replay) {
  if (!replay) return [];
  const { prompt, about, text, paused, candidates, notices, errors } = replay;
  const block = text ? h("pre", text) : h("p.soft", say(paused ? "paused" : "nothingSent"));
  const reasons = candidates.map((candidate) => explanation(candidate, prompt));
  const none = h("p.soft", say(about ? "noSuchEntry" : "noCandidates"));
  return [
    notices.map((notice) => h("p.notice", notice)),
    errors.map(runFailure),
    h("section.card", { id: "block" }, h("h2", say("block")), block),
    h("section.card.stack", { id: "why" }, h("h2", say("why")), reasons.length ? reasons : none),
  ];
}

export const preview = { frame, load, content };

// Draws what the address names. A view has a `frame`, which stays while the user types in it, and
// `content`, which is drawn again from whatever `load` last brought.
import { address, follow, hasDialog } from "./address.js";
import { AUDIT_DIALOGS, audit } from "./audit.js";
import { hideDialog, showDialog } from "./dialog.js";
import { fill, h, keepingPlace } from "./dom.js";
import { ENTRY_DIALOGS, forgetEntry } from "./entry_dialog.js";
import { newEntryDialog } from "./entry_form.js";
import { drawHeader } from "./header.js";
import { injections } from "./injections.js";
import { memories } from "./memories.js";
import { overview } from "./overview.js";
import { preview } from "./preview.js";
import { here, notices, projectsDialog } from "./project.js";
import { ask } from "./server.js";
import { clearToast } from "./toast.js";
import { say, settings } from "./words.js";

const VIEWS = { overview, memories, audit, injections, preview };
const DIALOGS = {
  ...ENTRY_DIALOGS,
  ...AUDIT_DIALOGS,
  add: newEntryDialog,
  projects: projectsDialog,
};
const main = document.querySelector("main");
const parts = { notices: h(".stack"), frame: h(".stack"), content: h(".stack") };
const drawn = { page: null, language: null };
// An answer that arrives after a later request has been made is dropped.
const latest = { view: 0, dialog: 0 };

const viewName = () => (Object.hasOwn(VIEWS, address().view) ? address().view : "overview");
const failure = (error) => h("p.notice", { role: "alert" }, error.message);

function startPage(view) {
  clearToast();
  fill(parts.notices);
  fill(parts.frame, view.frame?.());
  fill(parts.content, h("p.empty", say("loading")));
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function drawView() {
  const turn = ++latest.view;
  const view = VIEWS[viewName()];
  drawHeader(Object.keys(VIEWS), viewName());
  main.setAttribute("aria-busy", true);
  const [where, data] = await Promise.allSettled([ask("where"), view.load()]);
  if (turn !== latest.view) return;
  Object.assign(here, where.value ?? { project: say("project") });
  drawHeader(Object.keys(VIEWS), viewName());
  keepingPlace(main, () => {
    fill(parts.notices, where.value && notices());
    fill(parts.content, data.reason ? failure(data.reason) : view.content(data.value));
  });
  main.setAttribute("aria-busy", false);
}

async function dialogFor(place) {
  const name = Object.hasOwn(DIALOGS, place.dialog) ? place.dialog : "entry";
  try {
    return await DIALOGS[name](place);
  } catch (error) {
    return { title: place.entry ?? say(viewName()), content: h("p.notice", error.message) };
  }
}

async function drawDialog() {
  const turn = ++latest.dialog;
  if (!hasDialog()) return;
  const dialog = await dialogFor(address());
  if (turn === latest.dialog && hasDialog()) showDialog(dialog);
}

// `isArrival` is true if a link or Back has changed more of the address than its dialog.
async function draw({ reload = false, isArrival = false } = {}) {
  const view = VIEWS[viewName()];
  const page = `${viewName()} ${address().project}`;
  const isNewPage = page !== drawn.page;
  const isNewFrame = isArrival || settings.language !== drawn.language;
  Object.assign(drawn, { page, language: settings.language });
  if (!hasDialog()) {
    hideDialog();
    forgetEntry();
  }
  if (isNewPage) startPage(view);
  else if (isNewFrame) keepingPlace(main, () => fill(parts.frame, view.frame?.()));
  if (reload || isNewPage || isNewFrame) await drawView();
  await drawDialog();
}

fill(main, Object.values(parts));
follow(draw);

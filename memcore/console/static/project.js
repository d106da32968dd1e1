// The project that the page shows: its name, what is wrong with it, and the way to the others.
import { address, leaveDialogFor, linkTo, refresh } from "./address.js";
import { alone, button, handler } from "./controls.js";
import { h } from "./dom.js";
import { ask } from "./server.js";
import { toast } from "./toast.js";
import { say } from "./words.js";

// What the server last said of it.
export const here = { project: "" };

export function resume(everywhere = false) {
  return alone(async () => {
    const { paused } = await ask("resume", { everywhere });
    await refresh();
    if (!paused) return toast([say("didResume")]);
    toast([say("pausedEverywhere")], [button(say("resumeEverywhere"), () => resume(true))]);
  });
}

export function notices() {
  const wayOut = h("p", say("damageWayOut"), " ", h("code", here.doctor));
  const warnings = here.warnings.map((warning) => h("p", warning));
  const resumeButton = button(say("resume"), () => resume());
  return [
    here.agent && h("p.notice", say("asAgent")),
    here.paused && h(".notice.row.spread", h("p", say("paused")), resumeButton),
    warnings.length > 0 && h(".notice", warnings, wayOut),
    here.notice && h("p.notice", here.notice),
  ];
}

function browse(event) {
  const links = [...event.currentTarget.querySelectorAll("a")];
  const at = links.indexOf(document.activeElement);
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  links[to]?.focus();
}

function projectRow({ id, label, folder, gone }) {
  const { view, project = "" } = address();
  const href = linkTo(view, { project: id });
  const isCurrent = id === project;
  const link = h(
    "a.entry",
    { href, "aria-current": isCurrent, "data-first": isCurrent },
    { onclick: handler(() => leaveDialogFor(href)) },
    h("b", label),
    h("span.soft", folder),
    gone && h("span.soft", say("folderGone")),
  );
  return h("li", link);
}

export async function projectsDialog() {
  const { projects } = await ask("projects");
  const list = h("ul.list.card", { onkeydown: browse }, projects.map(projectRow));
  return { title: say("switchProject"), content: list };
}

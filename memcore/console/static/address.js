// The address holds the state, as in #memories?project=ID&query=port&entry=p1.
const OF_A_DIALOG = ["dialog", "entry"];
const NO_DIALOG = { dialog: "", entry: "" };
let draw = async () => {};
let onArrival = null;
let known = ""; // the address as the page last drew or wrote it, without its dialog

export function address() {
  const [view, query] = location.hash.slice(1).split(/\?(.*)/);
  return { ...Object.fromEntries(new URLSearchParams(query)), view: view || "overview" };
}

function written({ view, ...values }) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  query.sort();
  return String(query) ? `#${view}?${query}` : `#${view}`;
}

// The address of a view of this project, with no other state than that given.
export const linkTo = (view, values) => written({ project: address().project, view, ...values });
const behindDialog = () => written({ ...address(), ...NO_DIALOG });
export const hasDialog = () => OF_A_DIALOG.some((name) => address()[name]);

// Changes the address, and neither draws anything nor adds a step for Back.
export function remember(values) {
  history.replaceState(history.state, "", written({ ...address(), ...values }));
  known = behindDialog();
}

// Draws the view again from the server's data.
export const refresh = () => draw({ reload: true });

export function update(values) {
  remember(values);
  return refresh();
}

// However many dialogs follow each other, they are one step for Back.
export function openDialog(values) {
  const target = written({ ...address(), ...NO_DIALOG, ...values });
  if (hasDialog()) history.replaceState(history.state, "", target);
  else history.pushState({ isDialog: true }, "", target);
  return draw();
}

export async function closeDialog() {
  if (!hasDialog()) return;
  if (history.state?.isDialog) {
    history.replaceState(null, "");
    await new Promise((resolve) => {
      onArrival = resolve;
      history.back();
    });
  } else {
    remember(NO_DIALOG);
    await draw();
  }
}

export function leaveDialogFor(link) {
  history.replaceState(null, "", link);
  return arrive();
}

function arrive() {
  const isArrival = known !== behindDialog();
  known = behindDialog();
  return draw({ isArrival });
}

export function follow(drawPage) {
  draw = drawPage;
  addEventListener("popstate", async () => {
    const arrived = onArrival;
    onArrival = null;
    await arrive();
    arrived?.();
  });
  return arrive();
}

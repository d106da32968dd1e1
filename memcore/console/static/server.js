// Asks the console's server, about the project that the address names.
import { address } from "./address.js";
import { say, settings } from "./words.js";

let command = "memcore console"; // until the server has said how it is run on this computer

export async function ask(name, request = {}) {
  const body = JSON.stringify({ project: address().project, ...request });
  const headers = { "Accept-Language": settings.language };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body }).catch(() => null);
  if (!response || response.status === 403) throw new Error(say("unreachable", { command }));
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  command = answer.restart ?? command;
  return answer;
}

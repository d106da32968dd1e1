// Asks the console's server, about the project that the address names.
import { address } from "./address.js";
import { say, settings } from "./words.js";

export async function ask(name, request = {}) {
  const body = JSON.stringify({ project: address().project, ...request });
  const headers = { "Accept-Language": settings.language };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body }).catch(() => null);
  if (!response || response.status === 403) throw new Error(say("unreachable"));
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

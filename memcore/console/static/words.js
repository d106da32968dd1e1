// The page's words come from memcore's message catalogue, in English and Chinese.
const WORDS = await (await fetch("words.json")).json();

export const settings = {
  language: (localStorage.language ?? navigator.language).startsWith("zh") ? "zh" : "en",
};

export const hasWord = (name) => Object.hasOwn(WORDS, name);

export function say(name, values = {}) {
  const wording = hasWord(name) ? WORDS[name][settings.language] : name;
  return wording.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

export const listed = (items) => items.join(say("listComma"));
export const number = (value) => value.toLocaleString("en");
export const localTime = (stamp) => new Date(stamp).toLocaleString("sv");

export function localDate(stamp) {
  const isBareDate = !stamp.includes("T");
  return isBareDate ? stamp : new Date(stamp).toLocaleDateString("sv");
}

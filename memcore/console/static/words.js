// The page's words come from memcore's message catalogue, in English and Chinese.
const WORDS = await (await fetch("words.json")).json();

export const settings = {
  language: (localStorage.language ?? navigator.language).startsWith("zh") ? "zh" : "en",
};

export function say(name, values = {}) {
  const wording = Object.hasOwn(WORDS, name) ? WORDS[name][settings.language] : name;
  return wording.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

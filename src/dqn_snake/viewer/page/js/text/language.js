// English or Chinese: the person's last choice, or else the browser's preference.
import chinese from "./zh.js";
import english from "./en.js";
import messages from "./zh-messages.js";

const TEXTS = { en: english, zh: chinese };
const STORAGE_KEY = "dqn-snake.language";
const listeners = [];

let language = [remembered(), ...navigator.languages, "en"]
  .map((tag) => tag?.slice(0, 2))
  .find((code) => code in TEXTS);

function remembered(choice) {
  try {
    if (choice) localStorage.setItem(STORAGE_KEY, choice);
    return localStorage.getItem(STORAGE_KEY);
  } catch {
    return null; // storage is blocked, so the choice lasts as long as the page
  }
}

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
export const whole = (number) => WHOLE.format(number);
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const compact = (number) =>
  number.toLocaleString(language, { notation: "compact", maximumSignificantDigits: 3 });

/** The text for a key, with each `{name}` filled from `values`. */
export function text(key, values = {}) {
  return TEXTS[language][key].replace(/\{(\w+)\}/g, (_, name) =>
    typeof values[name] === "number" ? whole(values[name]) : values[name],
  );
}

export const hasText = (key) => key in TEXTS[language];

/** A message from the server, which writes in English. */
export function fromPython(message) {
  if (language === "en" || !message) return message;
  const known = messages.find(([pattern]) => pattern.test(message));
  if (!known) return text("untranslated", { message });
  const parts = message.match(known[0]);
  // {n} is the pattern's nth group as it is, and [n] a group that is a message of its own.
  return known[1].replace(/\{(\d)\}|\[(\d)\]/g, (_, plain, inner) =>
    plain ? parts[plain] : fromPython(parts[inner]),
  );
}

export function setLabel(element, key) {
  element.setAttribute("aria-label", text(key));
  if (element.matches("button")) element.title = text(key);
}

/** Fills every element that names its text in `data-text`, or its label in `data-label`. */
export function translate() {
  document.documentElement.lang = text("tag");
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = text(element.dataset.text);
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    setLabel(element, element.dataset.label);
  }
}

/** Calls `render` now, and after each switch. */
export function onLanguage(render) {
  listeners.push(render);
  render();
}

export function switchLanguage() {
  language = language === "en" ? "zh" : "en";
  remembered(language);
  translate();
  for (const render of listeners) render();
}

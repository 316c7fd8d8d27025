// Shortcuts that leave each focused control the keys that it needs.

/** A menu keeps the focus after a click, but whoever clicked it is not steering it by key. */
let tabbedTo = false;

function belongsToControl({ target, key }) {
  if (target.matches("select")) return tabbedTo && /^(Arrow(Up|Down)|Page|Home|End| )/.test(key);
  if (target.matches("input:not([type=range], [type=checkbox])")) return true;
  if (target.matches("[type=range], dl, canvas")) return /^(Arrow|Page|Home|End)/.test(key);
  return key === " " && target.matches("button, summary, [type=checkbox]");
}

/** `actions` is keyed by the character typed, or else by the place of the key (`event.code`). */
export function bindKeys(actions) {
  addEventListener("keydown", (event) => {
    tabbedTo ||= event.key === "Tab";
    const action = actions[event.key.toLowerCase()] ?? actions[event.code];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (belongsToControl(event)) return;
    event.preventDefault();
    if (event.target.matches("select")) event.target.blur(); // Firefox would act on the key anyway
    if (!event.repeat || action.repeats) action(event);
  });
  addEventListener("pointerdown", () => (tabbedTo = false));
  // Otherwise the next Space or arrow would go to whatever the mouse last used.
  addEventListener("click", ({ target, detail }) => {
    const byPointer = detail > 0;
    if (byPointer) setTimeout(() => releaseFocus(target));
  });
}

function releaseFocus(clicked) {
  const control = clicked.closest("button, summary, .switch, [type=range], canvas");
  if (control?.contains(document.activeElement)) document.activeElement.blur();
}

/** Marks an action that goes on while its key is held. */
export const repeating = (action) => Object.assign(action, { repeats: true });

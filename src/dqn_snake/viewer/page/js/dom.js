// Small helpers for the document. Text only ever enters it through textContent.
export const byId = (id) => document.getElementById(id);

export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

/** Leaves an unchanged element alone, so that screen readers do not repeat it. */
export function setText(element, value) {
  if (element.textContent !== value) element.textContent = value;
}

/** Shows those parts of `root` whose `data-when` names a fact that holds. */
export function showWhen(root, facts) {
  for (const part of root.querySelectorAll("[data-when]")) {
    const hidden = !facts[part.dataset.when];
    if (part.hidden !== hidden) part.hidden = hidden;
  }
}

export function setGauge(element, share) {
  element.style.setProperty("--share", share);
}

/** A function that asks for one call of `draw(seconds since the last frame)`. */
export function frameRequester(draw) {
  const LONGEST_FRAME = 0.25; // a tab that was hidden goes on from where it was
  let askedAt = null;
  let frameTime = null;
  return () => {
    if (askedAt !== null) return;
    askedAt = frameTime ?? performance.now();
    requestAnimationFrame((now) => {
      const seconds = Math.min(Math.max(now - askedAt, 0) / 1000, LONGEST_FRAME);
      askedAt = null;
      frameTime = now;
      draw(seconds);
      frameTime = null;
    });
  };
}

// The page keeps its place in its address, so that a reload, Back and the other view all find it.
import { byId } from "./dom.js";

const SETTLING_MILLISECONDS = 300; // browsers refuse an address that changes too often
const WATCH_ONLY = ["move", "snapshot"];

const place = new URLSearchParams(location.search);
let timer;

export const recall = (name) => place.get(name);

/** Each field is text, a number, or null to be left out. */
export function remember(fields, { often = false } = {}) {
  const before = String(place);
  for (const [name, value] of Object.entries(fields)) {
    if (value === null) place.delete(name);
    else place.set(name, value);
  }
  if (String(place) === before) return;
  linkViews();
  clearTimeout(timer);
  if (often) timer = setTimeout(write, SETTLING_MILLISECONDS);
  else write();
}

export function linkViews() {
  for (const view of ["watch", "race"]) {
    const target = new URLSearchParams(place);
    target.set("view", view);
    for (const name of WATCH_ONLY) target.delete(name);
    byId(`to-${view}`).href = `?${target}`;
  }
}

function write() {
  history.replaceState(null, "", place.size ? `?${place}` : location.pathname);
}

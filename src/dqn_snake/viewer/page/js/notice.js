// The line at the top that says what went wrong.
import { Refusal, Stopped } from "./connection.js";
import { byId } from "./dom.js";
import { fromPython, onLanguage, text } from "./text/language.js";

let reason = null;
let stopped = false;

function render() {
  byId("notice").hidden = !stopped && reason === null;
  byId("dismiss").hidden = stopped;
  const refused = reason === null ? "" : text("refused", { reason: fromPython(reason) });
  byId("notice-text").textContent = stopped ? text("disconnected") : refused;
}

export function clearNotice() {
  reason = null;
  render();
}

/** Views let a refusal propagate; it ends up here. */
export function reportFailures(connection) {
  onLanguage(render);
  byId("dismiss").addEventListener("click", clearNotice);
  connection.addEventListener("close", () => {
    stopped = true;
    for (const part of document.querySelectorAll("[data-needs-command]")) part.inert = true;
    byId("live").hidden = true;
    render();
  });
  addEventListener("unhandledrejection", (event) => {
    if (event.reason instanceof Refusal) reason = event.reason.message;
    else if (!(event.reason instanceof Stopped)) return;
    event.preventDefault();
    render();
  });
}

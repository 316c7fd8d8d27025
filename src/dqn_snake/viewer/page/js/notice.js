// The line at the top that says what went wrong.
import { Refusal } from "./connection.js";
import { byId } from "./dom.js";
import { onLanguage, text } from "./text/language.js";

let shown = null;

function render() {
  byId("notice").hidden = !shown;
  if (shown) byId("notice").textContent = text(shown.key, shown);
}

function show(notice) {
  shown = notice;
  render();
  if (notice) byId("notice").scrollIntoView({ block: "nearest" });
}

export const clearNotice = () => show(null);

/** Views let a refusal propagate; it ends up here. */
export function reportFailures(connection) {
  onLanguage(render);
  connection.addEventListener("close", () => show({ key: "disconnected" }));
  addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof Refusal)) return;
    event.preventDefault();
    show({ key: "refused", reason: event.reason.message });
  });
}

// Connects to the command that serves the page, and opens the view that was asked for.
import { Connection } from "./connection.js";
import { byId, fromTemplate } from "./dom.js";
import { reportFailures } from "./notice.js";
import { RaceView } from "./race/view.js";
import { onLanguage, switchLanguage, text, translate } from "./text/language.js";
import { WatchView } from "./watch/view.js";

translate();
byId("language").addEventListener("click", switchLanguage);
onLanguage(() => (byId("language").textContent = text("otherLanguage")));

const connection = new Connection();
reportFailures(connection);
const subject = await connection.ask("subject");
const asked = new URLSearchParams(location.search).get("view") ?? subject.view;
const view = asked === "race" && !subject.records ? "race" : "watch";

document.title = `${subject.name} · DQN-Snake`;
byId("agent-name").textContent = subject.name;
byId("views").hidden = Boolean(subject.records);
byId(`to-${view}`).setAttribute("aria-current", "page");
byId("view").append(fromTemplate(`${view}-template`));
if (!subject.records) byId("game-card").append(fromTemplate("setup-template"));
translate();

await new (view === "race" ? RaceView : WatchView)(connection, subject).open();

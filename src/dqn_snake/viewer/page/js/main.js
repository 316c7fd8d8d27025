// Finds the games, in the page's own file or at the command that serves it, and opens a view.
import { linkViews, recall } from "./address.js";
import { Archive } from "./archive.js";
import { Connection } from "./connection.js";
import { byId, fromTemplate } from "./dom.js";
import { reportFailures } from "./notice.js";
import { RaceView } from "./race/view.js";
import { onLanguage, switchLanguage, text, translate } from "./text/language.js";
import { SideBySideView } from "./watch/side-by-side.js";
import { WatchView } from "./watch/view.js";

function lay(view, name) {
  document.title = `${name} · DQN-Snake`;
  byId("agent-name").textContent = name;
  byId("view").append(fromTemplate(`${view}-template`));
  for (let slot; (slot = byId("view").querySelector("[data-part]")); ) {
    slot.replaceWith(fromTemplate(`${slot.dataset.part}-template`));
  }
}

function openShared({ games }) {
  const names = games.map(({ opening }) => opening.name).join(" · ");
  const archives = games.map((game) => new Archive(game));
  document.body.classList.add("shared");
  lay(games.length > 1 ? "side-by-side" : "watch", names);
  if (games.length > 1) return new SideBySideView(archives);
  return new WatchView(archives[0], { shared: true });
}

async function openServed() {
  const connection = new Connection();
  reportFailures(connection);
  const subject = await connection.ask("subject");
  const view = (recall("view") ?? subject.view) === "race" && !subject.records ? "race" : "watch";
  lay(view, subject.name);
  linkViews();
  byId("views").hidden = Boolean(subject.records);
  byId(`to-${view}`).setAttribute("aria-current", "page");
  return new (view === "race" ? RaceView : WatchView)(connection, subject);
}

translate();
byId("language").addEventListener("click", switchLanguage);
onLanguage(() => (byId("language").textContent = text("otherLanguage")));

(async () => {
  const shared = byId("shared");
  const view = shared ? openShared(JSON.parse(shared.textContent)) : await openServed();
  translate();
  await view.open();
})();

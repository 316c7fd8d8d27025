// Chooses a game of a record file. It stands in for the Setup form, and has the same interface.
import { byId } from "../dom.js";
import { onLanguage, text } from "../text/language.js";

export class RecordPicker {
  #count;
  current = { record: 0 };

  constructor({ records }, onStart) {
    this.#count = records.length;
    const menu = byId("records");
    for (const _ of records) menu.append(new Option());
    onLanguage(() => {
      for (const [index, option] of [...menu.options].entries()) {
        const summary = { ...records[index], outcome: text(records[index].outcome) };
        option.textContent = text("recordSummary", { ...summary, place: index + 1 });
      }
    });
    menu.addEventListener("change", () => onStart({ record: menu.selectedIndex }));
    byId("record-picker").hidden = false;
  }

  get following() {
    return { record: (this.current.record + 1) % this.#count };
  }

  show({ record }) {
    this.current = { record };
    byId("records").selectedIndex = record;
  }
}

// The keys to the marks on the board. Each lists only what is there to be seen.
import { byId, showWhen } from "../dom.js";

export function showBoardKey(tape, moments) {
  showWhen(byId("board-key"), {
    walls: moments.some(({ walls }) => walls.length),
    wrap: tape.wrap,
    crash: moments.some(({ outcome }) => outcome === "wall" || outcome === "body"),
  });
}

/** `minds` are those of the agents that have a network. */
export function showSightKey(minds) {
  byId("sight").hidden = minds.length === 0;
  byId("legend").hidden = !byId("overlay").checked;
  const tooFast = minds.some((mind) => mind.tooFast);
  const sights = tooFast ? [] : minds.map((mind) => mind.thought?.sight).filter(Boolean);
  const has = (marks) => sights.some((sight) => sight[marks].length);
  showWhen(byId("legend"), {
    tooFast,
    unknown: !tooFast && sights.length === 0,
    choice: sights.length,
    cells: has("cells"),
    blocks: has("blocks"),
    targets: has("targets"),
    // The last moves of a lost game have none, and the key should not jump for that.
    room: sights.some((sight) => sight.has_room),
  });
}

// Starts games, and keeps the agent's tape filled ahead of what is shown.
import { Refusal } from "./connection.js";
import { clearNotice } from "./notice.js";
import { Tape } from "./tape.js";

export class Feed {
  /** The game on the board: the real one, or a what-if that branches off it. */
  tape = null;
  #real = null;
  #source;
  #onNews;
  #startsPending = 0;
  #deferred = [];
  #filling = new WeakSet();

  /** `source` is a Connection or an Archive. */
  constructor(source, onNews) {
    this.#source = source;
    this.#onNews = onNews;
  }

  /** The server may already hold the next game, so nothing can be asked about this one. */
  get starting() {
    return this.#startsPending > 0;
  }

  /** A key that is pressed while a game is on its way is meant for that game. */
  whenReady(action) {
    if (this.starting) this.#deferred.push(action);
    else if (this.tape) action();
    this.#onNews();
  }

  /** Calls `onOpening` once the tape is there. If the server refuses, the old game goes on. */
  start(choice, onOpening) {
    return this.#begin("start", choice, (opening) => {
      this.tape = this.#real = new Tape(opening);
      onOpening(opening);
    });
  }

  /** Branches off at a move, with other `food` or `walls`, or with an `action` forced. */
  fork(move, change, onBranch) {
    const branch = this.tape.branch(move, change);
    const { score } = branch.after(move);
    const fields = { ...branch.position(move), move, score, since: branch.forkedAt };
    return this.#begin("fork", { ...fields, action: change.action }, (report) => {
      branch.extend(report);
      this.tape = branch;
      onBranch();
    });
  }

  unfork() {
    this.tape = this.#real;
    clearNotice();
  }

  drop() {
    this.tape = this.#real = null;
    this.#onNews();
  }

  async fillTo(move) {
    const tape = this.tape;
    if (this.starting || this.#filling.has(tape) || tape.complete || tape.moves >= move) return;
    this.#filling.add(tape);
    try {
      const count = Math.ceil(move - tape.moves);
      const report = await this.#source.ask("more", { count, branch: tape.forkedAt !== null });
      tape.extend(report);
      if (report.fault) throw new Refusal(report.fault);
    } catch (failure) {
      tape.halted = true;
      throw failure;
    } finally {
      this.#filling.delete(tape);
      this.#onNews();
    }
  }

  async #begin(type, fields, use) {
    this.#startsPending++;
    try {
      const answer = await this.#source.ask(type, fields);
      clearNotice();
      use(answer);
      return answer;
    } catch (failure) {
      this.#deferred = [];
      throw failure;
    } finally {
      this.#startsPending--;
      while (!this.starting && this.#deferred.length) this.#deferred.shift()();
      this.#onNews();
    }
  }
}

// Starts games on the server, and keeps the agent's tape filled ahead of what is shown.
import { Refusal } from "./connection.js";
import { clearNotice } from "./notice.js";
import { Tape } from "./tape.js";

export class Feed {
  tape = null;
  #connection;
  #onNews;
  #startsPending = 0;
  /** The tape whose request is under way or has failed. */
  #busy = null;

  constructor(connection, onNews) {
    this.#connection = connection;
    this.#onNews = onNews;
  }

  /** The server may already hold the next game, so nothing can be asked about this one. */
  get starting() {
    return this.#startsPending > 0;
  }

  /** If the server refuses, the old game goes on. */
  async start(choice) {
    this.#startsPending++;
    try {
      const opening = await this.#connection.ask("start", choice);
      this.tape = new Tape(opening);
      clearNotice();
      return opening;
    } finally {
      this.#startsPending--;
      this.#onNews();
    }
  }

  async fillTo(move) {
    const tape = this.tape;
    if (this.starting || this.#busy === tape || tape.outcome || tape.moves >= move) return;
    this.#busy = tape;
    const report = await this.#connection.ask("more", { count: Math.ceil(move - tape.moves) });
    tape.extend(report);
    this.#onNews();
    if (report.fault) throw new Refusal(report.fault);
    if (this.#busy === tape) this.#busy = null;
  }
}

// One race: the clock that both snakes share, and the person's moves.
import { Tape } from "../tape.js";
import { TurnQueue } from "./steering.js";

const LOOK_AHEAD = 200; // moves of the agent's game, and a second's worth more
const SECONDS_TO_DOUBLE = 0.4; // the agent speeds up to finish alone
const MOST_OVERDUE = 0.4; // of a move: time that ran on while the snakes waited at a cell

export class Race {
  /** In moves, with a fraction while the snakes are between cells. */
  time = 0;
  running = false;
  handedOver = false;
  /** How many of the person's moves the agent made. */
  helped = 0;
  #connection;
  #feed;
  #onNews;
  #turns;
  #waiting = false;
  #secondsAlone = 0;
  #overdue = 0;

  constructor(connection, feed, opening, onNews) {
    this.#connection = connection;
    this.#feed = feed;
    this.#onNews = onNews;
    this.#turns = new TurnQueue(opening.heading);
    this.own = new Tape(opening);
    this.rival = feed.tape;
  }

  get personIsOut() {
    return this.own.outcome !== null && this.time >= this.own.moves;
  }

  /** The command has stopped, or the agent has failed, so no more moves can be made. */
  get halted() {
    return this.#connection.closed || (this.rival.halted && this.time >= this.rival.moves);
  }

  pauseOrGo() {
    if (!this.own.outcome) this.running = !this.running;
  }

  steer(direction) {
    if (this.own.outcome) return;
    this.handedOver = false;
    this.running = true;
    this.#turns.push(direction);
  }

  handOverOrBack() {
    if (this.own.outcome) return;
    this.handedOver = !this.handedOver;
    this.running ||= this.handedOver;
    this.#turns.clear();
  }

  /** Returns whether the snakes are on the move. If they wait for the server, it brings news. */
  advance(seconds, chosenSpeed) {
    let speed = chosenSpeed;
    if (this.personIsOut) {
      this.running = true;
      this.#secondsAlone += seconds;
      const fastest = Math.max(this.rival.tenSecondSpeed, 10 * chosenSpeed);
      speed = Math.min(speed * 2 ** (this.#secondsAlone / SECONDS_TO_DOUBLE), fastest);
    }
    this.#feed.fillTo(this.time + LOOK_AHEAD + speed);
    const limit = this.running ? this.#lastKnownMove() : Math.ceil(this.time);
    const due = this.time + seconds * speed + this.#overdue;
    this.time = Math.min(due, limit);
    this.#overdue = this.running ? Math.min(due - this.time, MOST_OVERDUE) : 0;
    if (this.running && !this.own.outcome && this.time === this.own.moves) this.#move();
    return this.time < limit;
  }

  #lastKnownMove() {
    const unfinished = [this.own, this.rival].filter((tape) => !tape.outcome);
    if (unfinished.length) return Math.min(...unfinished.map((tape) => tape.moves));
    return Math.max(this.own.moves, this.rival.moves);
  }

  async #move() {
    if (this.#waiting || this.#feed.starting) return;
    this.#waiting = true;
    const action = this.handedOver ? null : this.#turns.pop();
    try {
      const report = await this.#connection.ask("steer", { action });
      this.own.extend(report);
      this.#turns.heading = report.heading;
      if (action === null) this.helped++;
    } catch (refusal) {
      this.running = this.handedOver = false; // the agent failed, and the person can go on
      throw refusal;
    } finally {
      this.#waiting = false;
      this.#onNews();
    }
  }
}

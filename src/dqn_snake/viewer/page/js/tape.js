// One game as the server has reported it so far. The rules stay there: this only looks things up.
import { STEPS } from "./directions.js";

const modulo = (number, size) => ((number % size) + size) % size;

export class Tape {
  moves = 0;
  outcome = null;
  crash = null;
  /** No more moves will come, though the game has not ended. */
  halted = false;
  /** The move at which a what-if left the real game, or null. */
  forkedAt = null;
  /** The move on which each food was eaten. */
  meals = [];
  /**
   * Every cell that the snake has covered, oldest first. The body is always a stretch of it.
   * It runs on past an edge that wraps, so that it has no jumps; `onBoard` brings a point back.
   */
  trail = [];
  #opening;

  constructor(opening) {
    const { width, height, wrap, hunger_limit, body, food, walls = [] } = opening;
    Object.assign(this, { width, height, wrap, hungerLimit: hunger_limit });
    this.#opening = opening;
    this.startLength = body.length;
    this.halted = Boolean(opening.still);
    for (const cell of [...body].reverse()) this.trail.push(this.#nextToHead(cell));
    /** Each food and each set of walls, with the move from which it holds. */
    this.foods = [{ move: 0, food }];
    this.layouts = [{ move: 0, walls }];
  }

  extend({ heads, meals, moves, outcome, crash }) {
    for (const head of heads) this.trail.push(this.#nextToHead(head));
    for (const { move, next_food } of meals) {
      this.meals.push(move);
      this.foods.push({ move, food: next_food });
    }
    Object.assign(this, { moves, outcome, crash: crash && this.#nextToHead(crash) });
  }

  /** A copy up to an unfinished move, where the food or the walls may change. */
  branch(move, { food, walls }) {
    const before = (changes) => changes.filter((change) => change.move <= move);
    return Object.assign(new Tape(this.#opening), {
      moves: move,
      forkedAt: Math.min(move, this.forkedAt ?? move),
      trail: this.trail.slice(0, this.startLength + move),
      meals: this.meals.filter((meal) => meal <= move),
      foods: before(this.foods).concat(food ? [{ move, food }] : []),
      layouts: before(this.layouts).concat(walls ? [{ move, walls }] : []),
    });
  }

  get complete() {
    return this.outcome !== null || this.halted;
  }

  /** Moves a second that show the game in about ten seconds; a guess until its end is known. */
  get tenSecondSpeed() {
    return (this.outcome ? this.moves : (this.width * this.height) ** 2 / 12) / 10;
  }

  /** The game after a whole number of moves. `head` and `tail` are indices into the trail. */
  after(moves) {
    const move = Math.min(moves, this.moves);
    const steps = Math.min(move, this.trail.length - this.startLength); // a crash is no step
    const score = countWhile(this.meals, (meal) => meal <= move);
    const latest = (changes) => changes[countWhile(changes, (change) => change.move <= move) - 1];
    const { walls } = latest(this.layouts);
    return {
      move,
      score,
      bestScore: this.width * this.height - walls.length - this.startLength,
      head: this.startLength - 1 + steps,
      tail: steps - score,
      food: latest(this.foods).food,
      walls,
      hunger: steps - (this.meals[score - 1] ?? -this.#opening.hunger),
      outcome: move === this.moves ? this.outcome : null,
    };
  }

  /** The same at any time, with the head and the tail on their way to the next cells. */
  at(time) {
    const [from, to] = [this.after(Math.floor(time)), this.after(Math.floor(time) + 1)];
    const between = (end) => from[end] + (to[end] - from[end]) * (time % 1);
    return { ...from, head: between("head"), tail: between("tail") };
  }

  position(move) {
    const { head, tail, food, walls, hunger } = this.after(move);
    const body = this.trail.slice(tail, head + 1).map((point) => this.onBoard(point));
    return { body: body.reverse(), food, walls, hunger };
  }

  onBoard([x, y]) {
    return [modulo(x + 0.5, this.width) - 0.5, modulo(y + 0.5, this.height) - 0.5];
  }

  /** The next cell in a direction. Past an edge that does not wrap, it lies off the board. */
  beside([x, y], way) {
    const next = [x + STEPS[way][0], y + STEPS[way][1]];
    return this.wrap ? this.onBoard(next) : next;
  }

  #nextToHead([x, y]) {
    const [lastX, lastY] = this.trail.at(-1) ?? [x, y];
    const step = (difference, side) => modulo(difference + 1, side) - 1;
    return [lastX + step(x - lastX, this.width), lastY + step(y - lastY, this.height)];
  }
}

/** How many items pass a test that only the first ones pass. */
function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

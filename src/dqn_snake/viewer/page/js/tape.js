// One game as the server has reported it so far. The rules stay there: this only looks things up.
export class Tape {
  moves = 0;
  outcome = null;
  crash = null;
  /** The move on which each food was eaten. */
  meals = [];

  constructor({ width, height, hunger_limit, body, food }) {
    Object.assign(this, { width, height, hungerLimit: hunger_limit, startLength: body.length });
    /** Every cell that the snake has covered, oldest first. The body is always a stretch of it. */
    this.trail = [...body].reverse();
    this.foods = [food];
  }

  extend({ heads, meals, moves, outcome, crash }) {
    for (const head of heads) this.trail.push(head);
    for (const { move, next_food } of meals) {
      this.meals.push(move);
      this.foods.push(next_food);
    }
    Object.assign(this, { moves, outcome, crash });
  }

  get bestScore() {
    return this.width * this.height - this.startLength;
  }

  /** Moves a second that show the game in about ten seconds; a guess until its end is known. */
  get tenSecondSpeed() {
    return (this.outcome ? this.moves : (this.width * this.height) ** 2 / 12) / 10;
  }

  /** The game after a whole number of moves. `head` and `tail` are indices into the trail. */
  after(moves) {
    const move = Math.min(moves, this.moves);
    const steps = Math.min(move, this.trail.length - this.startLength); // a crash is no step
    const score = this.#scoreAfter(move);
    return {
      move,
      score,
      head: this.startLength - 1 + steps,
      tail: steps - score,
      food: this.foods[score],
      hunger: steps - (this.meals[score - 1] ?? 0),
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
    const { head, tail, food, hunger } = this.after(move);
    return { body: this.trail.slice(tail, head + 1).reverse(), food, hunger };
  }

  #scoreAfter(move) {
    let [low, high] = [0, this.meals.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.meals[middle] <= move) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

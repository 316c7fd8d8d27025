// One game of a shared file. It stands in for the Connection, and answers from the file.
export class Archive extends EventTarget {
  closed = false;
  #game;
  #chunk = {};

  constructor(game) {
    super();
    this.#game = game;
  }

  async ask(type, { move } = {}) {
    const { opening, report, thoughts, chunk_moves: size } = this.#game;
    if (type === "start") return opening;
    if (type === "more") return unpack(report);
    const place = Math.floor(move / size);
    if (this.#chunk.place !== place) this.#chunk = { place, thoughts: unpack(thoughts[place]) };
    return (await this.#chunk.thoughts)[move % size];
  }
}

/** JSON that was deflated, and written as Base64. */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const inflated = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(inflated).json();
}

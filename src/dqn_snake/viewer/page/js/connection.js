// This tab's socket. The server answers every request, in order.

/** The server's own words for why it would not do something. */
export class Refusal extends Error {}

/** What every request ends in, once the command has stopped. */
export class Stopped extends Error {}

export class Connection extends EventTarget {
  closed = false;
  #socket = new WebSocket(`ws://${location.host}/socket`);
  #settled = new Promise((resolve) => (this.#socket.onopen = this.#socket.onclose = resolve));
  #waiting = [];

  constructor() {
    super();
    this.#socket.addEventListener("message", ({ data }) => {
      const { resolve, reject } = this.#waiting.shift();
      const { answer, error } = JSON.parse(data);
      if (error === undefined) resolve(answer);
      else reject(new Refusal(error));
    });
    const onClose = () => {
      this.closed = true;
      for (const { reject } of this.#waiting.splice(0)) reject(new Stopped());
      this.dispatchEvent(new Event("close"));
    };
    this.#socket.addEventListener("close", onClose);
    // A page that Back brings out of the browser's cache has lost its socket, and its games with
    // it. The address holds all that it takes to begin them again.
    addEventListener("pagehide", () => {
      this.#socket.removeEventListener("close", onClose);
      this.#socket.close();
    });
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  }

  async ask(type, fields = {}) {
    await this.#settled;
    return new Promise((resolve, reject) => {
      if (this.#socket.readyState !== WebSocket.OPEN) return reject(new Stopped());
      this.#waiting.push({ resolve, reject });
      this.#socket.send(JSON.stringify({ type, ...fields }));
    });
  }
}

// This tab's socket. The server answers every request, in order.
export class Refusal extends Error {}

export class Connection extends EventTarget {
  #socket = new WebSocket(`ws://${location.host}/socket`);
  #opened = new Promise((resolve) => this.#socket.addEventListener("open", resolve));
  #waiting = [];

  constructor() {
    super();
    this.#socket.addEventListener("message", ({ data }) => {
      const { resolve, reject } = this.#waiting.shift();
      const { answer, error } = JSON.parse(data);
      if (error === undefined) resolve(answer);
      else reject(new Refusal(error));
    });
    this.#socket.addEventListener("close", () => this.dispatchEvent(new Event("close")));
  }

  /** Once the socket has closed this never settles, which stops whatever was asking. */
  async ask(type, fields = {}) {
    await this.#opened;
    return new Promise((resolve, reject) => {
      if (this.#socket.readyState !== WebSocket.OPEN) return;
      this.#waiting.push({ resolve, reject });
      this.#socket.send(JSON.stringify({ type, ...fields }));
    });
  }
}

import type { Backend, Request, Target } from "../types.ts";
import { FOREVER_MS } from "../waiting.ts";
import { Connection, SessionExpired } from "./connection.ts";

interface Use {
  running: number;
  idle?: ReturnType<typeof setTimeout>;
}

/** One connection for each target, opened on first use. */
export class Pool implements Backend {
  readonly #current = new Map<string, Connection>();
  readonly #uses = new Map<Connection, Use>();

  get isEmpty(): boolean {
    return this.#uses.size === 0;
  }

  /** With `idleMs`, the connection is closed once it has gone unused for so long. */
  async send(request: Request, signal: AbortSignal, idleMs?: number): Promise<unknown> {
    try {
      return await this.#sendOnce(request, signal, idleMs);
    } catch (error) {
      if (error instanceof SessionExpired) return this.#sendOnce(request, signal, idleMs);
      throw error;
    }
  }

  /** Closes the connections to the server of this name, or all of them. */
  async close(name?: string): Promise<void> {
    const chosen = [...this.#uses.keys()].filter(({ target }) => name === undefined || target.name === name);
    await Promise.all(chosen.map((connection) => this.#remove(connection)));
  }

  async #sendOnce(request: Request, signal: AbortSignal, idleMs?: number): Promise<unknown> {
    signal.throwIfAborted();
    const connection = this.#connectionTo(request.target);
    const use = this.#uses.get(connection)!;
    clearTimeout(use.idle);
    use.running++;
    try {
      return await connection.send(request, signal);
    } finally {
      if (--use.running === 0) {
        if (connection.ended) void this.#remove(connection);
        else if (idleMs) use.idle = setTimeout(() => this.#remove(connection), Math.min(idleMs, FOREVER_MS));
      }
    }
  }

  #connectionTo(target: Target): Connection {
    const known = this.#current.get(target.key);
    if (known && !known.ended) return known;
    const connection = new Connection(target);
    this.#current.set(target.key, connection);
    this.#uses.set(connection, { running: 0 });
    return connection;
  }

  async #remove(connection: Connection): Promise<void> {
    const { key } = connection.target;
    clearTimeout(this.#uses.get(connection)?.idle);
    if (this.#current.get(key) === connection) this.#current.delete(key);
    await connection.close();
    this.#uses.delete(connection);
  }
}

import type { Backend, Request, Target } from "../types.ts";
import { FOREVER_MS } from "../waiting.ts";
import { Connection, SessionExpired } from "./connection.ts";

/** Each folder and environment has a server of its own, and one with a browser takes hundreds of megabytes. */
const MAX_PER_DEFINITION = 4;

interface Use {
  running: number;
  lastAt: number;
  idle?: ReturnType<typeof setTimeout>;
  closed?: Promise<void>;
}

/** A server that is kept running. */
export interface WarmServer {
  server: string;
  /** A hosted server has none. */
  pid: number | null;
  folder: string;
  idleSeconds: number;
  calls: number;
}

/** Is told what becomes of the connections. */
export interface PoolObserver {
  /** A request has been answered, or has failed. */
  used(connection: Connection, request: Request): void;
  ended(connection: Connection, reason: string): void;
}

/** One connection for each target, opened on first use. */
export class Pool implements Backend {
  readonly #current = new Map<string, Connection>();
  readonly #uses = new Map<Connection, Use>();
  readonly #observer: PoolObserver | undefined;

  constructor(observer?: PoolObserver) {
    this.#observer = observer;
  }

  get isEmpty(): boolean {
    return this.#uses.size === 0;
  }

  get servers(): WarmServer[] {
    return [...this.#current.values()].filter(({ ended }) => !ended).map((connection) => {
      const { running, lastAt } = this.#uses.get(connection)!;
      const { target, pid = null } = connection;
      const idleSeconds = running > 0 ? 0 : Math.floor((Date.now() - lastAt) / 1000);
      return { server: target.name, pid, folder: target.cwd, idleSeconds, calls: running };
    });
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
  async close(name?: string, reason = "it was stopped"): Promise<void> {
    const chosen = [...this.#uses.keys()].filter(({ target }) => name === undefined || target.name === name);
    await Promise.all(chosen.map((connection) => this.#remove(connection, reason)));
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
      use.running--;
      use.lastAt = Date.now();
      this.#observer?.used(connection, request);
      if (use.running === 0 && connection.ended) void this.#remove(connection, connection.ended);
      else if (use.running === 0) this.#startIdling(connection, use, idleMs);
    }
  }

  #startIdling(connection: Connection, use: Use, idleMs: number | undefined): void {
    this.#trim(connection);
    if (!idleMs) return;
    const expire = () => this.#remove(connection, `it had been idle for ${idleMs / 1000} s`);
    use.idle = setTimeout(expire, Math.min(idleMs, FOREVER_MS));
  }

  /** Ends the servers of the same definition that have been idle longest, until few enough are left. */
  #trim(latest: Connection): void {
    const { definitionKey } = latest.target;
    const alike = [...this.#uses].filter(([{ target }, { closed }]) =>
      !closed && target.definitionKey === definitionKey
    );
    const idle = alike.filter(([connection, { running }]) => connection !== latest && running === 0)
      .sort(([, a], [, b]) => a.lastAt - b.lastAt);
    for (const [connection] of idle.slice(0, Math.max(0, alike.length - MAX_PER_DEFINITION))) {
      void this.#remove(
        connection,
        `only ${MAX_PER_DEFINITION} copies of it are kept, and this one had been idle longest`,
      );
    }
  }

  #connectionTo(target: Target): Connection {
    const known = this.#current.get(target.key);
    if (known && !known.ended) return known;
    if (known?.ended && this.#uses.get(known)!.running === 0) void this.#remove(known, known.ended);
    const connection = new Connection(target);
    this.#current.set(target.key, connection);
    this.#uses.set(connection, { running: 0, lastAt: Date.now() });
    return connection;
  }

  #remove(connection: Connection, reason: string): Promise<void> | undefined {
    const use = this.#uses.get(connection);
    if (!use || use.closed) return use?.closed;
    const { key } = connection.target;
    clearTimeout(use.idle);
    if (this.#current.get(key) === connection) this.#current.delete(key);
    this.#observer?.ended(connection, connection.ended ?? reason);
    use.closed = connection.close().finally(() => this.#uses.delete(connection));
    return use.closed;
  }
}

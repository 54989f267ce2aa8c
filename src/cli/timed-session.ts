import type { Stream } from "../lines/types.ts";
import { HoldTimers } from "../session/hold-timers.ts";
import { type Closing, Session, type SessionOptions, type Sink } from "../session/session.ts";

/** A session whose held text is released as time passes. */
export class TimedSession {
  readonly #session: Session;
  readonly #timers: HoldTimers;

  constructor(options: SessionOptions, sink: Sink) {
    this.#session = new Session(options, sink);
    this.#timers = new HoldTimers(this.#session);
  }

  write(stream: Stream, bytes: Buffer): Promise<void> {
    this.#timers.noteOutput();
    return this.#session.write(stream, bytes);
  }

  async finish(closing: Closing): Promise<void> {
    this.#timers.stop();
    await this.#session.finish(closing);
  }
}

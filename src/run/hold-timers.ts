import type { Session } from "../session/session.ts";

const TICK_MS = 100;
const PROMPT_MS = 300;
const SILENCE_MS = 2000;
const HOLDING_MS = 10_000;
const HINT_MS = 30_000;

/** What a held run shows of itself. */
export interface Signs {
  /** Called about once a second while there is new output. */
  progress(seconds: number): void;
  /** Called once, when a run is still held after half a minute. */
  hint(): void;
}

/** Keeps a held run from looking hung. */
export class HoldTimers {
  readonly #started = Date.now();
  readonly #timer: ReturnType<typeof setInterval>;
  #lastOutput = 0;
  #lastProgress = this.#started;
  /** When the oldest text that has not had its chance of release came. */
  #heldSince: number | undefined;
  /** Once a run has been found to stream, its reader is kept up to date. */
  #holdingMs = HOLDING_MS;
  #hinted = false;

  constructor(session: Session, signs: Signs) {
    this.#timer = setInterval(() => this.#tick(session, signs), TICK_MS);
  }

  noteOutput(): void {
    this.#lastOutput = Date.now();
    this.#heldSince ??= this.#lastOutput;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #tick(session: Session, signs: Signs): void {
    if (!session.holding) return;
    const now = Date.now();
    const silence = now - this.#lastOutput;
    if (this.#heldSince !== undefined) {
      if (silence >= PROMPT_MS) session.yieldToUser();
      if (silence >= SILENCE_MS || now - this.#heldSince >= this.#holdingMs) {
        if (silence < SILENCE_MS) this.#holdingMs = SILENCE_MS;
        this.#heldSince = undefined;
        session.release();
      }
    }
    if (now - this.#lastProgress >= 1000 && this.#lastOutput > this.#lastProgress) {
      this.#lastProgress = now;
      signs.progress(Math.round((now - this.#started) / 1000));
    }
    if (!this.#hinted && now - this.#started >= HINT_MS) {
      this.#hinted = true;
      signs.hint();
    }
  }
}

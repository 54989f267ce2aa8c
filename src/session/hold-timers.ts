import type { Session } from "./session.ts";

const TICK_MS = 100;

/** After so long a silence the output is searched for a prompt, and after so long it is told as it stands. */
const PROMPT_MS = 300;
const SILENCE_MS = 2000;

/** Output that keeps coming is told this often. */
const HOLDING_MS = 3000;

/** A run that ends sooner says its failures once, at its end. */
const OVERDUE_MS = 5000;
const LONGEST_WAIT_MS = 20_000;

const PROGRESS_MS = 1000;
const HINT_MS = 30_000;

/** What a held run shows of itself. */
export interface Signs {
  /** Called about once a second while there is new output. */
  progress(seconds: number): void;
  /** Called once, when a run is still held after half a minute. */
  hint(): void;
}

/** Keeps a held run from being silent. */
export class HoldTimers {
  readonly #started = Date.now();
  readonly #timer: ReturnType<typeof setInterval>;
  #lastOutput = 0;
  #lastProgress = this.#started;
  /** When the oldest output came that has not been looked at. */
  #heldSince: number | undefined;
  /** What has been done about the present silence. */
  #told: "nothing" | "silence" | "stall" = "nothing";
  /** It doubles each time that a slow test turns out not to hang, so that a run of slow tests names few. */
  #stallMs = SILENCE_MS;
  /** When new failures are next told. Each telling costs a headline, so they come less often as the run goes on. */
  #overdueMs = OVERDUE_MS;
  #hinted = false;

  constructor(session: Session, signs?: Signs) {
    this.#timer = setInterval(() => this.#tick(session, signs), TICK_MS);
  }

  noteOutput(): void {
    if (this.#told === "stall") this.#stallMs *= 2;
    this.#told = "nothing";
    this.#lastOutput = Date.now();
    this.#heldSince ??= this.#lastOutput;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #tick(session: Session, signs?: Signs): void {
    if (!session.holding) return;
    const now = Date.now();
    const silence = now - this.#lastOutput;
    if (silence >= PROMPT_MS && this.#told === "nothing") session.yieldToUser();

    const elapsed = now - this.#started;
    const stalled = elapsed >= OVERDUE_MS && silence >= this.#stallMs;
    const overdue = stalled || elapsed >= this.#overdueMs;
    const pace = { overdue, silent: silence >= SILENCE_MS, stalled };
    const told = pace.stalled ? "stall" : pace.silent ? "silence" : "nothing";
    if (told !== this.#told || now - (this.#heldSince ?? now) >= HOLDING_MS) {
      this.#told = told;
      // Failures that were too early to tell get another look.
      this.#heldSince = overdue ? undefined : now;
      if (overdue) this.#overdueMs = elapsed + Math.min(elapsed, LONGEST_WAIT_MS);
      session.tellNews(pace);
    }

    if (now - this.#lastProgress >= PROGRESS_MS && this.#lastOutput > this.#lastProgress) {
      this.#lastProgress = now;
      signs?.progress(Math.round((now - this.#started) / 1000));
    }
    if (!this.#hinted && now - this.#started >= HINT_MS) {
      this.#hinted = true;
      signs?.hint();
    }
  }
}

import { describeStack, parseStacks } from "../../src/formats/traces/go.ts";
import type { Failure, Host, Line } from "../types.ts";

const FENCE = "==================";
const TITLE = "WARNING: DATA RACE";
const HEADING = /^(?:Previous|Read|Write|Atomic|Goroutine) .*:$/;

/** The race detector's reports. They stay unclaimed until a test fails because of them. */
export class Races {
  readonly #host: Host;
  #lines: Line[] = [];
  #open: Line[] | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  get isReading(): boolean {
    return this.#open !== undefined;
  }

  /** Whether the line is part of a report. */
  read(line: Line): boolean {
    if (line.text === TITLE) {
      const [fence] = this.#host.before();
      this.#open = fence?.text === FENCE ? [fence] : [];
    }
    if (!this.#open) return false;
    this.#open.push(line);
    if (line.text === FENCE) {
      for (const held of this.#open) this.#lines.push(held);
      this.#open = undefined;
    } else if (!/^(?: {2}|$)/.test(line.text) && line.text !== TITLE && !HEADING.test(line.text)) {
      this.#open = undefined;
      return false;
    }
    return true;
  }

  /** Claims the reports read so far, as the cause of a failure. */
  take(): Omit<Failure, "id"> | undefined {
    const lines = this.#lines.splice(0);
    if (lines.length === 0) return;
    for (const line of lines) this.#host.claim(line);
    const texts = lines.map(({ text }) => text).filter((text) => text !== FENCE && text !== TITLE);
    const { stacks, rest } = parseStacks(texts, HEADING);
    const accesses = stacks.flatMap(({ heading, frames }) =>
      describeStack({ heading: heading.replace(/ at 0x[\da-f]+/, ""), frames })
    );
    const place = stacks.flatMap(({ frames }) => frames).find(({ library }) => !library);
    return { file: place?.file, line: place?.line, message: TITLE, details: [...accesses, ...rest] };
  }
}

/** Whether a test's line is the one that opens a report, which shows only on the line after it. */
export function isRaceFence({ text }: Line): boolean {
  return text === FENCE;
}

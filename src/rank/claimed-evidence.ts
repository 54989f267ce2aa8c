import type { Entry } from "./entry.ts";
import { RELEVANT } from "./weights.ts";
import { CI_TIMESTAMP } from "../lines/ci-prefix.ts";
import type { Ending, Row } from "../lines/types.ts";

const ERASED_MARKER = /^(?:travis_fold|section_start):/;
const CHARS_PER_TOKEN = 4;

/**
 * A report leaves out source excerpts and the tool's own framing, as its reader has the checkout and can run the tool
 * again. The reader of a CI job's log often has neither, so there such lines may fill what a budget has left.
 */
export class ClaimedEvidence {
  readonly #maxTokens: number;
  #inCi = false;
  #chars = 0;

  constructor(maxTokens: number) {
    this.#maxTokens = maxTokens;
  }

  /** Whether a row is to be weighed: any that is unclaimed, and in a CI job's log the others too. */
  admits(row: Row): boolean {
    this.#inCi ||= row.prefix === ""
      ? row.kind === "edited" && ERASED_MARKER.test(row.raw)
      : CI_TIMESTAMP.test(row.prefix);
    this.#chars += row.text.length;
    return !row.claimed || this.#inCi;
  }

  /** Takes out the claimed entries that are no evidence of a failure. In a log that fits the budget, none is needed. */
  select(entries: Entry[], ending: Ending | undefined): Entry[] {
    const needed = this.#chars > CHARS_PER_TOKEN * this.#maxTokens && ending?.exit !== 0;
    const anyFailed = ending !== undefined && entries.some(({ step }) => step.failure > 0);
    return entries.filter(({ row, step, index, weight }) =>
      !row.claimed || (needed && weight >= RELEVANT && (!anyFailed || (step.failure > 0 && index <= step.end)))
    );
  }
}

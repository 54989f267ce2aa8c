// What Catch2 and doctest have in common: a test goes on after a failed assertion, and may be allowed to fail.
import type { TestRun } from "../kit/mod.ts";
import type { Diagnostic, Failure } from "../types.ts";

/** The assertions that have failed in one run. */
export class FailedAssertions {
  readonly #known = new Map<string, { details: string[]; values: Set<string> }>();

  /** A generator or a loop fails one assertion many times. That is one failure, with each set of values once. */
  add(failure: Failure & { details: string[] }, run: TestRun): void {
    const { id, phase, file, line, message, details } = failure;
    const key = [id, phase, file, line, message].join("\n");
    const values = details.join("\n");
    const earlier = this.#known.get(key);
    if (!earlier) {
      this.#known.set(key, { details, values: new Set([values]) });
      run.failures.push(failure);
    } else if (!earlier.values.has(values)) {
      earlier.values.add(values);
      for (const text of details) earlier.details.push(text);
    }
  }
}

/** A test that may fail prints its failures like any other. `verdict` is the framework's word for them. */
export function toleratedFailure({ id, file, line, message, details }: Failure, verdict: string): Diagnostic {
  return { severity: "note", file, line, message: `${id}: ${verdict}: ${message}`, details };
}

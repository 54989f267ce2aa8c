import type { Failure, Host, Line } from "../types.ts";
import { readFailure, TEST_NAME } from "./unittest-failure.ts";

const DOTS = /^[.FEsxu]+$/;
const NAME = new RegExp(`^(?: {2})?${TEST_NAME}$`);
const RESULT = /^(?:ok|FAIL|ERROR|expected failure|unexpected success|skipped .*|)$/;
const DJANGO =
  /^(?:Found \d+ test\(s\)\.|(?:Creating|Destroying|Using existing|Preserving) test database for alias .*\.\.\.|System check identified no issues \(\d+ silenced\)\.)$/;
/** How many lines that tests printed may stand between two lines of progress. */
const LOOK_BACK = 200;
const FEW_NAMES = 20;

/** Follows the dots, or the line for each test of a verbose run. */
export class Progress {
  /** How many tests were seen to begin. */
  tests = 0;
  running: string | undefined;
  readonly failures: Failure[] = [];
  readonly passedNames: string[] = [];
  readonly #host: Host;

  readonly #reasons = new Set<string>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** Whether a line is a verbose run's, even with nothing before it. */
  static opens(text: string): boolean {
    const at = text.indexOf(" ... ");
    const name = at > 0 && NAME.exec(text.slice(0, at));
    return Boolean(name && name[2].includes(".") && /test|\.[A-Z]/.test(name[0]));
  }

  /** Dots, and tests with a docstring, show what they are only later. */
  readEarlier(): void {
    const earlier: Line[] = [];
    let known = 0;
    for (const line of this.#host.before()) {
      if (earlier.push(line) - known > LOOK_BACK) break;
      if (DOTS.test(line.text) || DJANGO.test(line.text) || NAME.test(line.text)) {
        known = earlier.length;
      }
    }
    let previous: Line | undefined;
    for (const line of earlier.slice(0, known).reverse()) {
      if (this.read(line, previous)) this.#host.claim(line);
      previous = line;
    }
  }

  read({ text }: Line, previous: Line | undefined): boolean {
    if (text === "" || DJANGO.test(text)) return true;

    if (DOTS.test(text)) {
      this.tests += text.length;
      for (const mark of text) {
        if (mark === "F" || mark === "E") this.failures.push({ id: "", message: mark === "F" ? "FAIL" : "ERROR" });
      }
      return true;
    }
    const at = text.lastIndexOf(" ... ");
    if (at < 0) return RESULT.test(text) && this.running !== undefined && this.#end(text);

    const result = text.slice(at + 5);
    const name = text.slice(0, at);
    const heading = !NAME.test(name) && previous && NAME.test(previous.text) ? previous : undefined;
    if (!heading && !NAME.test(name)) return false;
    this.running = (heading?.text ?? name).trim();
    if (!(heading?.text ?? name).startsWith(" ")) this.tests++;
    // A test's first print stands in the place of its result.
    const claimed = RESULT.test(result) && (result === "" || this.#end(result));
    if (claimed && heading) this.#host.claim(heading);
    return claimed;
  }

  #end(result: string): boolean {
    const title = this.running!;
    this.running = undefined;
    if (result === "ok" && this.passedNames.length < FEW_NAMES) this.passedNames.push(title.split(" ", 1)[0]);
    if (result === "FAIL" || result === "ERROR") this.failures.push(readFailure(title, [result]));
    // Why tests were skipped is said nowhere else, so the first line with each reason stays.
    if (!result.startsWith("skipped") || this.#reasons.has(result)) return true;
    this.#reasons.add(result);
    return false;
  }
}

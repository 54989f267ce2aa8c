import { takeCrash } from "../../src/formats/traces/swift.ts";
import { dedent, type TestRun } from "../kit/mod.ts";
import type { Failure, Host, Line } from "../types.ts";

const SUITE = /^Test Suite '.+' (started|passed|failed) at \d/;
const EXECUTED = /^\s+Executed \d+ tests?, with .* \(([\d.]+)\) seconds$/;
const STARTED = /^Test Case '(.+)' started(?:\.$| at \d| \(Iteration )/;
const OUTCOME = /^(passed|failed|skipped) \([\d.]+ seconds\)\.?$/;
/** Xcode runs tests in parallel on clones of a device, SwiftPM in a process each. */
const ON_CLONE = /^Test (?:suite '.+' started on '|case '([^']+)' (passed|failed|skipped) on ')/;
const IN_PARALLEL = /^\[(\d+)\/(\d+)\] Testing \S+$/;
const RESTART = "Restarting after unexpected exit, crash, or test timeout";
const AFTER_DEATH =
  /^(?:Test Case '.+' started|\S{1,3} {1,2}Test run started\.$|\*\* TEST |Test session results|Failing tests:$)/;
const UI_STEP = /^ {4}t = +[\d.na]+s /;

/** Reads XCTest, in the spellings of Darwin and Linux. What passing tests print stays unclaimed. */
export class XctestReader {
  /** A process ended before its summary. */
  unfinished = false;
  readonly #host: Host;
  readonly #run: TestRun;
  #test?: { name: string; lines: Line[] };
  #depth = 0;
  /** SwiftPM's parallel run lists all tests, and then shows the failed ones. */
  #parallel = { done: 0, total: 0, failed: 0 };

  constructor(host: Host, run: TestRun) {
    this.#host = host;
    this.#run = run;
  }

  get inTest(): boolean {
    return this.#test !== undefined;
  }

  read(line: Line): boolean {
    const { text } = line;
    if (this.#test) {
      if (text.startsWith(RESTART)) {
        this.#abandon(RESTART);
        this.#depth = 0;
        return true;
      }
      if (!AFTER_DEATH.test(text)) return this.#readTest(line, this.#test);
      this.#abandon();
    }
    const name = STARTED.exec(text)?.[1];
    if (name) this.#test = { name, lines: [] };
    else if (!this.#readSuite(text) && !this.#readParallel(text)) return false;
    this.#run.started = true;
    return true;
  }

  finish(): void {
    this.#abandon();
    const { done, total, failed } = this.#parallel;
    if (this.#depth > 0 || done < total) this.unfinished = true;
    this.#run.seen["passed or skipped"] = Math.max(0, done - failed);
  }

  #readSuite(text: string): boolean {
    const event = SUITE.exec(text)?.[1];
    if (event) this.#depth = Math.max(0, this.#depth + (event === "started" ? 1 : -1));
    const seconds = this.#run.started && EXECUTED.exec(text)?.[1];
    if (seconds && this.#depth === 0) this.#run.seconds = (this.#run.seconds ?? 0) + Number(seconds);
    return Boolean(event || seconds);
  }

  #readParallel(text: string): boolean {
    const [step, done, total] = IN_PARALLEL.exec(text) ?? [];
    if (step) Object.assign(this.#parallel, { done: Number(done), total: Number(total) });
    const [event, id, outcome] = ON_CLONE.exec(text) ?? [];
    if (outcome) this.#run.saw(outcome);
    if (outcome === "failed") this.#run.failures.push({ id, message: outcome });
    return Boolean(step || event);
  }

  #readTest(line: Line, { name, lines }: { name: string; lines: Line[] }): boolean {
    const lead = `Test Case '${name}' `;
    const at = line.text.indexOf(lead);
    const outcome = at < 0 ? undefined : OUTCOME.exec(line.text.slice(at + lead.length))?.[1];
    // A print without a newline stands before the outcome.
    if (!outcome || at > 0) lines.push(line);
    if (!outcome) return false;
    this.#test = undefined;
    this.#run.saw(outcome);
    if (outcome === "failed") this.#fail(name, lines, lines, { message: outcome });
    for (const line of outcome === "failed" ? [] : lines) {
      if (UI_STEP.test(line.text) || line.text.includes(`${name} : Test skipped`)) this.#host.claim(line);
    }
    return at === 0;
  }

  /** Ends a test whose process died. Xcode then carries on with the next, and says so in `restart`. */
  #abandon(restart?: string): void {
    if (!this.#test) return;
    const { name, lines } = this.#test;
    this.#test = undefined;
    const { crash, rest } = takeCrash(lines);
    const ending = crash ?? (restart ? { message: restart } : undefined);
    if (ending) this.#run.saw("failed");
    this.unfinished ||= !restart;
    if (!restart && !crash) this.#run.running = toId(name);
    if (ending || lines.some(({ text }) => text.includes(`error: ${name} : `))) {
      this.#fail(name, lines, rest, ending, true);
    }
  }

  /** One failure for each place that failed. The `ending` stands in where there is none, or else follows a death. */
  #fail(name: string, lines: Line[], kept: Line[], ending?: Omit<Failure, "id">, hasDied = false): void {
    for (const line of lines) this.#host.claim(line);
    this.#parallel.failed++;
    const id = toId(name);
    const places = new Map<string, Failure>();
    const output: string[] = [];
    let body = output;
    for (const { text } of kept) {
      const [place, message] = splitAt(text, `: error: ${name} : `);
      if (message === undefined) {
        body.push(text.replace(/\) - $/, ")"));
        continue;
      }
      const [, file, line] = /^([^<].*):([1-9]\d*)$/.exec(place) ?? [];
      const known = places.get(place);
      const failure = known ?? { id, file, line: Number(line) || undefined, message: message.replace(/ - $/, "") };
      places.set(place, failure);
      body = failure.details ??= [];
      if (known) body.push(message);
    }
    const failures = [...places.values()];
    if (ending && (hasDied || failures.length === 0)) failures.push({ id, ...ending });
    failures[0].output = dedent(output);
    for (const failure of failures) this.#run.failures.push(failure);
  }
}

/** `-[ShopTests.CartTests testTotal]` and `CartTests.testTotal` are the same test. */
function toId(name: string): string {
  return name.replace(/^-\[(?:\w+\.)?(\S+) (.+)\]$/, "$1.$2");
}

function splitAt(text: string, separator: string): [string, string?] {
  const at = text.indexOf(separator);
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + separator.length)];
}

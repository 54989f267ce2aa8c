import { isJavaFrame } from "../../src/formats/traces/java.ts";
import { flakeWarning } from "../kit/mod.ts";
import type { Diagnostic, Failure, Host, Line } from "../types.ts";
import { readJvmException } from "./exception.ts";

const RUNNING = /^Running ([\w.$]+)$/;
const CLASS = /(?<=^|\()((?:[a-z_]\w*\.){1,20})([A-Z]\w*)/;
const TALLY =
  /^Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: (\d+))?(, Time elapsed: .*)?$/;
const FAULT = / Time elapsed: [\d.,]+ s(?:ec)? {1,2}<<< (?:FAILURE|ERROR)!$/;
const RECAP_HEADING = /^(?:Results ?:$|(?:Failures|Errors|Flakes|Tests in error): ?$|(?:Failed|Flaked) tests:)/;
/** A recap's entry in versions that print no level. */
const PLAIN_RECAP = /^ {2}(?:Run \d+: |[\w$]+(?:[.>][\w$]+|\([\w.$]+\)| »|(?:\[.*\])\())/;

/** Reads what Surefire and Failsafe print within a Maven build, and adds up its modules. */
export class Surefire {
  readonly diagnostics: Diagnostic[] = [];
  counts: Record<string, number> | undefined;
  /** The test class that has started and not ended. */
  running: string | undefined;
  readonly #host: Host;
  readonly #sawStart: boolean;
  /** By id and message, since a rerun repeats a failure. */
  readonly #failures = new Map<string, Failure>();
  /** Each test class's package; empty where several have one of that name. */
  readonly #packages = new Map<string, string>();
  #open: { id: string; body: string[] } | undefined;
  /** What the class printed, when only one of its tests failed. */
  #printed: Line[] = [];
  /** Since the last totals. */
  #records = 0;
  /** Their ids and lines of text. */
  #said = new Set<string>();
  #recap: { lines: Line[]; flakes: Set<string>; inFlakes: boolean } | undefined;

  constructor(host: Host, sawStart: boolean) {
    this.#host = host;
    this.#sawStart = sawStart;
  }

  get inRecord(): boolean {
    return this.#open !== undefined;
  }

  get awaitsTotals(): boolean {
    return this.#records > 0;
  }

  /** `text` is the line without Maven's `level`, which old versions and the tests' own lines lack. */
  read(line: Line, level: string | undefined, text: string): boolean {
    const tally = TALLY.exec(text);
    const fault = !tally && text.endsWith("!") ? text.search(FAULT) : -1;
    const running = level === "INFO" || !level ? RUNNING.exec(text) : null;
    if (this.#open) {
      const { body } = this.#open;
      const ended = isJavaFrame(body.at(-1) ?? "")
        ? !/^(?:\s+\S|Caused by: )/.test(line.text)
        : fault > 0 || (body.at(-1) === "" && (level === "INFO" || tally || running || text === "Results :"));
      if (!ended) return body.push(line.text) > 0;
      this.#close();
    }
    if (fault > 0 || running) this.#noteClass(running?.[1] ?? text);
    if (fault > 0) this.#open = { id: text.slice(0, fault).replace(/ (?:--)?$/, ""), body: [] };
    else if (running) this.running = running[1];
    else if (tally?.[6]) this.#endClass(Number(tally[2]) + Number(tally[3]));
    else if (tally && (this.#recap || (level === "ERROR" && !this.running))) this.#total(tally.slice(1, 6));
    else return this.#readRecap(line, level, text);
    return true;
  }

  finish(): Failure[] {
    this.#close();
    return [...this.#failures.values()].map((failure) => ({ ...failure, id: this.#withoutPackage(failure.id) }));
  }

  #noteClass(text: string): void {
    const [, packageName, name] = CLASS.exec(text) ?? [];
    if (name) this.#packages.set(name, (this.#packages.get(name) ?? packageName) === packageName ? packageName : "");
  }

  /** The package stays only where it tells namesakes apart. */
  #withoutPackage(id: string): string {
    return id.replace(CLASS, (whole, _, name) => this.#packages.get(name) ? name : whole);
  }

  #endClass(faults: number): void {
    this.#printed = faults === 1 && this.running ? [...this.#host.before()].reverse() : [];
    this.running = undefined;
  }

  /** After `| tail` the recap is all there is. So without the start, only the totals can show that it repeats. */
  #readRecap(line: Line, level: string | undefined, text: string): boolean {
    if (RECAP_HEADING.test(text) && (level || this.#recap || text === "Results :")) {
      this.#recap ??= { lines: [], flakes: new Set(), inFlakes: false };
      this.#recap.inFlakes = text.startsWith("Flake");
      if (/: ?$/.test(text)) return true;
    } else if (!this.#recap || !((level ? /^ {2}/ : PLAIN_RECAP).test(text) || this.#said.has(text.trim()))) {
      return false;
    }
    if (this.#recap.inFlakes) this.#recap.flakes.add(text);
    if (this.#sawStart && this.#records > 0) return true;
    this.#recap.lines.push(line);
    return false;
  }

  #total(stated: (string | undefined)[]): void {
    const [run, failed, errors, skipped, flaky] = stated.map((count) => Number(count ?? 0));
    const passed = Math.max(0, run - failed - errors - skipped - flaky);
    const counts = this.counts ??= {};
    for (const [word, count] of Object.entries({ failed, errors, flaky, passed, skipped })) {
      counts[word] = (counts[word] ?? 0) + count;
    }
    if (this.#records >= failed + errors + flaky) this.#recap?.lines.forEach((line) => this.#host.claim(line));
    if (flaky > 0) this.#separateFlakes(this.#recap?.flakes);
    this.#recap = this.running = undefined;
    this.#records = 0;
    this.#said = new Set();
  }

  #separateFlakes(ids: Set<string> | undefined): void {
    for (const [key, failure] of this.#failures) {
      if (!ids?.has(failure.id)) continue;
      this.#failures.delete(key);
      this.diagnostics.push(flakeWarning(failure));
    }
  }

  #close(): void {
    if (!this.#open) return;
    const { id, body } = this.#open;
    const testClass = /^[^.(]+\(([\w.$]+)\)$/.exec(id)?.[1] ?? id;
    const failure = { id, ...readJvmException(body, testClass), output: this.#printed.map(({ text }) => text) };
    for (const line of this.#printed) this.#host.claim(line);
    for (const text of body.concat(id)) if (!isJavaFrame(text)) this.#said.add(text.trim());
    const key = `${id}\n${failure.message}`;
    if (!this.#failures.has(key)) this.#failures.set(key, failure);
    this.#records++;
    this.#printed = [];
    this.#open = undefined;
  }
}

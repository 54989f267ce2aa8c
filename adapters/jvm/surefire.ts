import { endsInQuotes, isJavaFrame } from "../../src/formats/traces/java.ts";
import { sumCounts } from "../../src/report/headline.ts";
import { flakeWarning } from "../kit/mod.ts";
import type { Diagnostic, Failure, Host, Line } from "../types.ts";
import { besideException, readJvmException } from "./exception.ts";
import type { Prints } from "./prints.ts";

const RUNNING = /^Running ([\w.$]+)$/;
const CLASS = /(?<=^|\()((?:[a-z_]\w*\.){1,20})([A-Z]\w*)/;
const TALLY =
  /^Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: (\d+))?(, Time elapsed: .*)?$/;
const FAULT = / Time elapsed: [\d.,]+ s(?:ec)? {1,2}<<< (?:FAILURE|ERROR)!$/;
const RECAP_HEADING = /^(?:Results ?:$|(?:Failures|Errors|Flakes|Tests in error): ?$|(?:Failed|Flaked) tests:)/;
/** A recap's entry in versions that print no level. */
const PLAIN_RECAP = /^ {2}(?:Run \d+: |[\w$]+(?:[.>][\w$]+|\([\w.$]+\)| »|(?:\[.*\])\())/;
/** A test as Surefire names it today, as it did before version 2.22, and without its class, as 2.22 does. */
const CLASS_AND_METHOD = /^((?:[\w$]+\.){0,20}[A-Z][\w$]*)\.([\w$]+(?:[([{].*)?)$/;
const METHOD_AND_CLASS = /^([\w$]+(?:\[.*\])?)\(((?:[\w$]+\.)+[A-Z][\w$]*)\)$/;
const ONLY_METHOD = /^[a-z_][\w$]*(?:[([{].*)?$/;
const RERUN = /^ {2}Run \d+: /;

/** Reads what Surefire and Failsafe print within a Maven build, and adds up its modules. */
export class Surefire {
  readonly diagnostics: Diagnostic[] = [];
  counts: Record<string, number> | undefined;
  /** The results of the classes that no totals cover yet. */
  seen: Record<string, number> | undefined;
  /** The module that is being built. */
  module: string | undefined;
  /** The test class that has started and not ended. */
  running: string | undefined;
  readonly #host: Host;
  readonly #sawStart: boolean;
  readonly #prints: Prints;
  /** By module, id and message, since a rerun repeats a failure. */
  readonly #failures = new Map<string, { failure: Failure; module?: string; owner?: string }>();
  /** The keys of those since the last totals. */
  #latest: string[] = [];
  /** Each test class's package; empty where several have one of that name. */
  readonly #packages = new Map<string, string>();
  /** The class whose results came last. Its failures follow them. */
  #owner: string | undefined;
  #open: { id: string; body: string[] } | undefined;
  /** What the class printed, when only one of its tests failed. */
  #printed: string[] = [];
  /** Since the last totals. */
  #records = 0;
  /** Their ids and lines of text. */
  #said = new Set<string>();
  /** `failing` has the ids that it lists as failed on every run. */
  #recap: { lines: Line[]; failing: Set<string>; inFlakes: boolean } | undefined;

  constructor(host: Host, prints: Prints, sawStart: boolean) {
    this.#prints = prints;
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
        ? !/^(?:\s+\S|Caused by: )/.test(line.text) && !(text.startsWith('"') && endsInQuotes(body))
        : fault > 0 || (body.at(-1) === "" && (level === "INFO" || tally || running || text === "Results :"));
      const isFiltered = level !== undefined && (body.length === 0 || this.#host.partial);
      if (!ended && !isFiltered) {
        body.push(line.text);
        return true;
      }
      this.#close();
    }
    if (fault > 0 || running) this.#noteClass(running?.[1] ?? text);
    if (fault > 0) this.#open = { id: text.slice(0, fault).replace(/ (?:--)?$/, ""), body: [] };
    else if (running) this.#startClass(running[1]);
    else if (tally?.[6]) this.#endClass(toCounts(tally), / in ([\w.$]+)$/.exec(text)?.[1]);
    else if (tally && (this.#recap || this.#mayBeTotals(level))) this.#total(toCounts(tally));
    else return this.#readRecap(line, level, text);
    return true;
  }

  finish(): Failure[] {
    this.#close();
    const failures = [...this.#failures.values()];
    const spansModules = failures.some(({ module }) => module !== failures[0].module);
    return failures.map(({ failure, module, owner }) => {
      const id = this.#withoutPackage(toSelector(failure.id, owner));
      return { ...failure, id: spansModules && module ? `-pl :${module} ${id}` : id };
    });
  }

  /** Without their heading, totals are known by their level: `-q` prints only errors. */
  #mayBeTotals(level: string | undefined): boolean {
    return this.#host.partial ? level !== undefined : level === "ERROR" && !this.running;
  }

  #noteClass(text: string): void {
    const [, packageName, name] = CLASS.exec(text) ?? [];
    if (name) this.#packages.set(name, (this.#packages.get(name) ?? packageName) === packageName ? packageName : "");
  }

  /** The package stays only where it tells namesakes apart. */
  #withoutPackage(id: string): string {
    return id.replace(CLASS, (whole, _, name) => this.#packages.get(name) ? name : whole);
  }

  #startClass(name: string): void {
    this.#prints.keep();
    this.running = name;
  }

  #endClass(counts: Record<string, number>, name: string | undefined): void {
    this.#owner = name;
    if (name) this.#noteClass(name);
    const faults = counts.failed + counts.errors;
    if (faults === 0) this.#prints.pass();
    this.#printed = faults === 1 && this.running ? this.#prints.take() : [];
    this.#prints.keep();
    this.seen = sumCounts(this.seen, counts);
    this.running = undefined;
  }

  /** After `| tail` the recap is all there is. So without the start, only the totals can show that it repeats. */
  #readRecap(line: Line, level: string | undefined, text: string): boolean {
    if (RECAP_HEADING.test(text) && (level || this.#recap || text === "Results :")) {
      this.#recap ??= { lines: [], failing: new Set(), inFlakes: false };
      this.#recap.inFlakes = text.startsWith("Flake");
      if (/: ?$/.test(text)) return true;
    } else if (!this.#recap && level === "ERROR" && RERUN.test(text) && !this.#host.partial) {
      return this.#readQuietRerun();
    } else if (!this.#recap || !((level ? /^ {2}/ : PLAIN_RECAP).test(text) || this.#said.has(text.trim()))) {
      return false;
    }
    if (!this.#recap.inFlakes) this.#recap.failing.add(text.trim());
    if (this.#sawStart && this.#records > 0) return true;
    this.#recap.lines.push(line);
    return false;
  }

  /** Under `-q`, reruns with no heading above them are those of a build that passed. Its totals are not printed. */
  #readQuietRerun(): boolean {
    this.#separateFlakes(new Set());
    this.#records = 0;
    this.seen = undefined;
    return this.diagnostics.length > 0;
  }

  #total(counts: Record<string, number>): void {
    const { failed, errors, flaky } = counts;
    this.counts = sumCounts(this.counts, counts);
    if (this.#records >= failed + errors + flaky) this.#recap?.lines.forEach((line) => this.#host.claim(line));
    // Where a filter has left a record only its name, the recap stays and says more.
    const hasRecap = Boolean(this.#recap?.lines.length);
    this.#latest = this.#latest.filter((key) => {
      const isBare = hasRecap && this.#failures.get(key)!.failure.message === "";
      if (isBare) this.#failures.delete(key);
      return !isBare;
    });
    const failing = this.#recap?.failing ?? new Set();
    const isListed = (key: string) => failing.has(this.#failures.get(key)!.failure.id);
    if (flaky > 0 && (failed + errors === 0 || this.#latest.some(isListed))) this.#separateFlakes(failing);
    this.#recap = this.running = this.seen = undefined;
    this.#records = 0;
    this.#latest = [];
    this.#said = new Set();
  }

  #separateFlakes(failing: Set<string>): void {
    for (const key of this.#latest.splice(0)) {
      const { failure, owner } = this.#failures.get(key)!;
      if (failing.has(failure.id)) continue;
      this.#failures.delete(key);
      this.diagnostics.push(flakeWarning({ ...failure, id: this.#withoutPackage(toSelector(failure.id, owner)) }));
    }
  }

  #close(): void {
    if (!this.#open) return;
    const { id, body } = this.#open;
    const testClass = /^[^.(]+\(([\w.$]+)\)$/.exec(id)?.[1] ?? (ONLY_METHOD.test(id) && this.#owner || id);
    const failure = { id, ...readJvmException(body, testClass), output: besideException(this.#printed, body) };
    for (const text of body.concat(id)) this.#said.add(text.trim());
    const key = `${this.module}\n${testClass}\n${id}\n${failure.message}`;
    const earlier = this.#failures.get(key)?.failure;
    if (earlier) earlier.details = [...new Set([...earlier.details ?? [], ...failure.details ?? []])];
    else {
      this.#failures.set(key, { failure, module: this.module, owner: this.#owner });
      this.#latest.push(key);
    }
    // A record without its trace says less than the recap does.
    if (failure.message !== "") this.#records++;
    this.#printed = [];
    this.#open = undefined;
  }
}

/** A test's name as `-Dtest` takes it. */
function toSelector(id: string, owner: string | undefined): string {
  if (METHOD_AND_CLASS.test(id)) return id.replace(METHOD_AND_CLASS, "$2#$1");
  return owner && ONLY_METHOD.test(id) ? `${owner}#${id}` : id.replace(CLASS_AND_METHOD, "$1#$2");
}

function toCounts(tally: RegExpExecArray): Record<string, number> {
  const [run, failed, errors, skipped, flaky] = tally.slice(1, 6).map((count) => Number(count ?? 0));
  return { failed, errors, flaky, passed: Math.max(0, run - failed - errors - skipped - flaky), skipped };
}

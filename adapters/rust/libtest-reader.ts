import { sumCounts } from "../../src/report/headline.ts";
import { claimBefore } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader, ReaderState } from "../types.ts";
import { CAPTURED, readTestLine, RESULT, RUNNING, TestBinary, UncapturedPanics } from "./test-binary.ts";

const TARGET = /^(?: {5}Running (?:(.+\.rs) \(.+\)|\S+[\\/]deps[\\/]\S+)| {3}Doc-tests [\w-]+)$/;
const RERUN = /error: (?:doc)?test failed, to rerun pass [`']/;
const RECAP =
  /^(?:error: \d+ targets? failed:| {4}`(?:-p \S+ )?--(?:lib|doc|test|bin|example|bench)\b[^`]*`|all doctests ran in .*)$/;
const PACKAGE = /to rerun pass [`']-p (\S+)/;
const UNIT_TESTS = /^ {5}Running unittests .*[\\/](\w+)-[\da-f]+(?:\.exe)?\)$/;
const DEATH = /^ {2}process didn't exit successfully: `.*` (\(.+\))$/;

/** Reads `cargo test`: one report for all its test binaries. */
export class LibtestReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #panics: UncapturedPanics;
  /** The package of each failed binary, where cargo's advice for a rerun names one. */
  #packages: (string | undefined)[] = [];
  readonly #binaries: TestBinary[] = [];
  readonly #deaths: Failure[] = [];
  #target?: Line;
  /** Cargo has moved on, so the next `running` line is a new binary's even without a result before it. */
  #hasEnded = false;
  #skipsBlank = false;

  constructor(host: Host) {
    this.#host = host;
    this.#panics = new UncapturedPanics(host);
  }

  get isOpen(): boolean {
    return (this.#binaries.at(-1)?.section ?? "done") !== "done";
  }

  /** The quick way for a passing test's line. False leaves the line to `read`. */
  readPass(text: string): boolean {
    return this.#skipsBlank && (this.#binaries.at(-1)?.readPass(text) ?? false);
  }

  read(line: Line): boolean {
    if (this.#host.partial && !this.isOpen) this.#joinHalfway(line);
    const binary = this.isOpen ? this.#binaries.at(-1) : undefined;
    const claimed = binary?.section === "failures"
      ? binary.read(line.text)
      : this.#readCargo(line, binary) || this.#readStart(line, binary) ||
        (binary?.read(line.text) ?? (line.text === "" && this.#skipsBlank));
    this.#skipsBlank = claimed;
    if (!claimed && !(this.#hasEnded && line.text === "Caused by:")) this.#panics.read(line, binary?.running);
    else if (line.text !== "") this.#panics.interrupt(line);
    if (claimed) this.state = binary?.section === "failures" ? "record" : "running";
    return claimed;
  }

  /** The binaries that follow belong to another call of cargo. */
  endRun(): void {
    // Cargo's lines come on stderr, and may be read after all that the tests wrote on stdout, with their panics.
    const awaitsPanics = this.#packages.length === 0 && this.#binaries.some(({ counts }) => counts.failed > 0);
    if (!this.isOpen && !(awaitsPanics && !this.#host.partial)) this.finish();
  }

  finish(): void {
    const binaries = this.#binaries.splice(0);
    const failures = [...this.#failuresOf(binaries), ...this.#deaths.splice(0)];
    this.#packages = [];
    if (binaries.length === 0 && failures.length === 0) return;

    const counts = sumCounts(...binaries.map(({ counts }) => counts)) ?? {};
    // Cargo goes on after a binary that passed, also where a harness of the project's own gave no result.
    const hasEnded = ({ section, hasAllOutcomes, advice }: TestBinary) =>
      section === "done" || (hasAllOutcomes && (advice.length > 0 || this.#host.passed?.()));
    const cut = binaries.findLast((binary) => !hasEnded(binary) && (binary.death || binary === binaries.at(-1)));
    const ranNothing = !cut && binaries.length > 0 && counts.passed + counts.failed + counts.measured === 0;
    const report = { tool: "cargo_test", verdict: ranNothing ? "0 passed" : undefined, failures, mayGrow: true };
    const passedNames = counts["filtered out"] > 0 ? binaries.flatMap(({ passedNames }) => passedNames) : undefined;
    const seconds = binaries.reduce((sum, { seconds }) => sum + seconds, 0);
    this.#host.report(
      this.#host.partial
        ? { ...report, seen: counts, passedNames, unfinished: true, partial: !cut?.death }
        : { ...report, counts, passedNames, seconds, unfinished: cut && true, running: cut?.unfinishedPart },
    );
  }

  /** A test's name leaves out its crate. Where no path shows that either, the id gets what `cargo test` needs. */
  #failuresOf(binaries: TestBinary[]): Failure[] {
    const failed = binaries.map((binary) => ({ crate: binary.crate, failures: binary.failures(this.#panics) }))
      .filter(({ failures }) => failures.length > 0);
    const hasCrates = binaries.filter(({ crate }) => crate).length > 1;
    return failed.flatMap(({ crate, failures }, index) => {
      const advised = this.#packages.length === failed.length;
      const name = advised ? this.#packages[index] : hasCrates ? crate : undefined;
      if (!name) return failures;
      const folders = [name, name.replaceAll("_", "-")];
      return failures.map((failure) => {
        const paths = [failure.testFile, failure.file, ...(failure.frames ?? []).map(({ file }) => file)];
        const isShown = paths.some((path) => path?.split(/[\\/]/).some((folder) => folders.includes(folder)));
        return isShown || failure.id === ""
          ? failure
          : { ...failure, id: `${advised ? "-p " : ""}${name} ${failure.id}` };
      });
    });
  }

  /** Behind a filter, a binary's first line may be any of libtest's. nextest passes on such lines too. */
  #joinHalfway({ text }: Line): void {
    const isLibtest = RESULT.test(text) || CAPTURED.test(text) ||
      /^(?:ok|FAILED|ignored)\b/.test(readTestLine(text)?.outcome ?? "") ||
      (text === "failures:" && this.#host.args !== undefined);
    if (!isLibtest || this.#host.mentions(/^nextest$/)) return;
    claimBefore(this.#host, /^(?:[.i]+(?: \d+\/\d+)?)?$/);
    this.#binaries.push(new TestBinary(undefined));
    this.#hasEnded = false;
  }

  #readStart({ text, stream }: Line, open?: TestBinary): boolean {
    const total = RUNNING.exec(text)?.[1];
    if (total === undefined || (open && !this.#hasEnded && !this.#host.partial)) return false;
    // On two streams the order is not known, and a wrong file is worse than none.
    const isKnown = this.#target?.stream === stream;
    const crate = isKnown ? UNIT_TESTS.exec(this.#target!.text)?.[1] : undefined;
    this.#binaries.push(new TestBinary(Number(total), isKnown ? this.#file() : undefined, crate));
    this.#hasEnded = false;
    claimBefore(this.#host, /^$/);
    return true;
  }

  #readCargo(line: Line, open?: TestBinary): boolean {
    const { text } = line;
    if (TARGET.test(text)) this.#target = line;
    else if (this.state === "idle") return false;
    else if (RERUN.test(text)) {
      const test = readTestLine(text);
      if (test && open) open.announced = test.name;
      this.#packages.push(PACKAGE.exec(text)?.[1]);
      open?.advice.push(text.slice(text.lastIndexOf("to rerun pass")));
      this.#hasEnded = true;
      // The dying test's last words may stand before it.
      return RERUN.exec(test?.outcome ?? text.replace(/^[.iF]+(?=error)/, ""))?.index === 0;
    } else if (text.startsWith("note: test exited abnormally; ")) open?.advice.push(text);
    else return RECAP.test(text) || this.#readDeath(text, open);
    this.#hasEnded = true;
    return true;
  }

  #readDeath(text: string, open?: TestBinary): boolean {
    const status = this.#hasEnded && DEATH.exec(text)?.[1];
    if (!status) return false;
    claimBefore(this.#host, /^Caused by:$/);
    const isOrdinary = status.endsWith(": 101)") && this.#binaries.at(-1)?.counts.failed;
    const message = `process didn't exit successfully: … ${status}`;
    if (open?.hasAllOutcomes && open.counts.failed > 0 && status.startsWith("(exit ")) return true;
    if (open) open.death = message;
    else if (!isOrdinary) this.#deaths.push({ id: "", testFile: this.#file(), message });
    return true;
  }

  /** Unit tests are named for their crate's root, which need not hold them. */
  #file(): string | undefined {
    const file = TARGET.exec(this.#target?.text ?? "")?.[1];
    return file?.startsWith("unittests ") ? undefined : file;
  }
}

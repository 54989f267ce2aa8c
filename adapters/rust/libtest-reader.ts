import { claimBefore } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { readTestLine, RUNNING, TestBinary, UncapturedPanics } from "./test-binary.ts";

const TARGET = /^(?: {5}Running (?:(.+\.rs) \(.+\)|\S+[\\/]deps[\\/]\S+)| {3}Doc-tests [\w-]+)$/;
const RERUN = /error: (?:doc)?test failed, to rerun pass [`']/;
const RECAP =
  /^(?:error: \d+ targets? failed:| {4}`(?:-p \S+ )?--(?:lib|doc|test|bin|example|bench)\b[^`]*`|all doctests ran in .*)$/;
const DEATH = /^ {2}process didn't exit successfully: `.*` (\(.+\))$/;

/** Reads `cargo test`: one report for all its test binaries. */
export class LibtestReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #panics: UncapturedPanics;
  readonly #runs: { binaries: TestBinary[]; deaths: Failure[] }[] = [];
  #binaries: TestBinary[] = [];
  #deaths: Failure[] = [];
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

  read(line: Line): boolean {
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
    if (this.isOpen || this.#binaries.length + this.#deaths.length === 0) return;
    this.#runs.push({ binaries: this.#binaries, deaths: this.#deaths });
    this.#binaries = [];
    this.#deaths = [];
  }

  finish(): Report[] {
    const runs = [...this.#runs, { binaries: this.#binaries, deaths: this.#deaths }];
    return runs.flatMap(({ binaries, deaths }) => this.#report(binaries, deaths));
  }

  #report(binaries: TestBinary[], deaths: Failure[]): Report[] {
    const failures = [...binaries.flatMap((binary) => binary.failures(this.#panics)), ...deaths];
    if (binaries.length === 0 && failures.length === 0) return [];

    const counts: Record<string, number> = {};
    for (const [word, count] of binaries.flatMap((binary) => Object.entries(binary.counts))) {
      counts[word] = (counts[word] ?? 0) + count;
    }
    const cut = binaries.findLast(({ section }) => section !== "done");
    const ranNothing = !cut && binaries.length > 0 && counts.passed + counts.failed + counts.measured === 0;
    return [{
      tool: "cargo_test",
      counts,
      verdict: ranNothing ? "0 passed" : undefined,
      failures,
      passedNames: counts["filtered out"] > 0 ? binaries.flatMap(({ passedNames }) => passedNames) : undefined,
      seconds: binaries.reduce((sum, { seconds }) => sum + seconds, 0),
      unfinished: cut && true,
      running: cut?.running,
    }];
  }

  #readStart({ text, stream }: Line, open?: TestBinary): boolean {
    const total = RUNNING.exec(text)?.[1];
    if (total === undefined || (open && !this.#hasEnded)) return false;
    // On two streams the order is not known, and a wrong file is worse than none.
    this.#binaries.push(
      new TestBinary(Number(total), this.#target?.stream === stream ? this.#file() : undefined),
    );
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
      open?.advice.push(text.slice(text.lastIndexOf("to rerun pass")));
      this.#hasEnded = true;
      // The dying test's last words may stand before it.
      return RERUN.exec(test?.outcome ?? text.replace(/^[.iF]+(?=error)/, ""))?.index === 0;
    } else if (text.startsWith("note: test exited abnormally; ")) open?.advice.push(text);
    else return RECAP.test(text) || this.#readDeath(text, open);
    return this.#hasEnded = true;
  }

  #readDeath(text: string, open?: TestBinary): boolean {
    const status = this.#hasEnded && DEATH.exec(text)?.[1];
    if (!status) return false;
    claimBefore(this.#host, /^Caused by:$/);
    const isOrdinary = status.endsWith(": 101)") && this.#binaries.at(-1)?.counts.failed;
    const message = `process didn't exit successfully: … ${status}`;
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

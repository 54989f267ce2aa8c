import { startsCrash, takeCrash } from "../../src/formats/traces/swift.ts";
import { plural, someOf } from "../../src/text/plural.ts";
import { StatusLine, type TestRun } from "../kit/mod.ts";
import type { Failure, Host, Line } from "../types.ts";

/** Every line starts with a symbol, which differs by platform. */
const MARKED = /^([^\0-\x7f]{1,3}) {1,2}(.*)$/;
/** The symbols for a comment and for a difference. */
const FOLLOW_UP = /^(?:↳|→|±|\u{100135}|\u{10017a})/u;
const SUMMARY = /^Test run with \d+ tests? (?:in \d+ suites? )?(?:passed|failed) after ([\d.]+) seconds/;
const EVENT =
  /^(Test|Suite) (".*?"(?: \(aka '[^']*'\))?|`[^`]*`\S*|\S+)(?: with \d+ test cases?)? (started\.$|passed after |failed after |skipped[.:]|recorded an issue|recorded a known issue)/;
const CASE = /^(?:Passing|Test case passing) \d+ arguments? /;
const NAMED_TESTS = 5;
const ISSUE = / at ([^\s:][^:\n]{0,200}\.swift):(\d+):\d+: /;

/** Reads Swift Testing. Its tests run side by side, so what they print belongs to none and stays unclaimed. */
export class SwiftTestingReader {
  /** A process ended before its summary. */
  unfinished = false;
  readonly #host: Host;
  readonly #run: TestRun;
  /** How many tests of each name are under way. */
  readonly #running = new Map<string, number>();
  #isOpen = false;
  /** An issue's lines so far. Without a name it is a known issue, and is dropped. */
  #issue?: { name?: string; lines: string[] };
  /** The arguments of a test case can run over several lines. */
  #caseLines?: Line[];
  readonly #cutArguments: StatusLine;
  #argumentLines = 0;
  /** Other tests may still report between a fatal error and its backtrace. */
  #crashLines: Line[] = [];
  #inCrash = false;

  constructor(host: Host, run: TestRun) {
    this.#host = host;
    this.#run = run;
    this.#cutArguments = new StatusLine(host);
  }

  get inRecord(): boolean {
    return this.#issue?.name !== undefined || this.#inCrash || this.#caseLines !== undefined;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  read(line: Line): boolean {
    const [, symbol, text] = MARKED.exec(line.text) ?? [];
    if (text === "Test run started.") {
      this.finish();
      this.#isOpen = this.#run.started = true;
      return true;
    }
    if (!this.#isOpen) return false;
    if (symbol && FOLLOW_UP.test(symbol)) {
      // Comments in the source are echoed. Outside an issue, that is all there is, but for the library's version.
      if (!text.startsWith("//")) this.#issue?.lines.push(text);
      return this.#issue !== undefined || /^(?:\/\/|Testing Library Version: |Target Platform: )/.test(text);
    }
    return (symbol !== undefined && this.#readEvent(text)) || this.#readOther(line);
  }

  finish(): void {
    this.#flushIssue();
    if (!this.#isOpen) return;
    const lines = this.#crashLines;
    const { crash, rest } = takeCrash(lines);
    const kept = new Set(rest);
    for (const line of lines) if (!kept.has(line)) this.#host.claim(line);
    const names = [...this.#running.keys()];
    const inTrace = names.find((name) => crash?.frames?.some((frame) => `.${frame.name}`.endsWith(`.${name}`)));
    const id = inTrace ?? (names.length === 1 ? names[0] : "");
    if (crash) this.#run.failures.push({ id: unquote(id), ...crash });
    if (crash) this.#run.saw("failed");
    this.unfinished = true;
    if (!crash || !id) this.#run.running = someOf(names.slice(0, NAMED_TESTS), names.length) || undefined;
    this.#reset();
  }

  #reset(): void {
    this.#isOpen = this.#inCrash = false;
    this.#running.clear();
    this.#caseLines = undefined;
    this.#crashLines = [];
  }

  #readEvent(text: string): boolean {
    const seconds = SUMMARY.exec(text)?.[1];
    const [event, kind, name, verb] = EVENT.exec(text) ?? [];
    if (!seconds && !event && !CASE.test(text)) return false;
    this.#flushIssue();
    this.#caseLines = undefined;
    this.#inCrash = false;
    if (seconds) {
      this.#run.seconds = (this.#run.seconds ?? 0) + Number(seconds);
      this.#reset();
    } else if (!event) this.#caseLines = this.#endsCase(text) ? undefined : [];
    else if (verb.startsWith("recorded")) {
      this.#issue = { name: verb.endsWith("an issue") ? name : undefined, lines: [text.slice(event.length)] };
    } else if (kind === "Test") this.#count(name, verb.match(/\w+/)![0]);
    return true;
  }

  #count(name: string, event: string): void {
    if (event !== "started") this.#run.saw(event);
    if (event === "skipped") return;
    const count = (this.#running.get(name) ?? 0) + (event === "started" ? 1 : -1);
    if (count > 0) this.#running.set(name, count);
    else this.#running.delete(name);
  }

  #readOther(line: Line): boolean {
    if (startsCrash(line.text)) {
      this.#flushIssue();
      this.#inCrash = true;
    }
    if (this.#inCrash) this.#crashLines.push(line);
    if (this.#issue?.name !== undefined) {
      this.#issue.lines.push(line.text);
      return true;
    }
    this.#caseLines?.push(line);
    if (this.#caseLines && this.#endsCase(line.text)) {
      // Nothing tells the lines in between from what another test printed, so they are counted.
      for (const earlier of this.#caseLines.slice(0, -1)) {
        this.#argumentLines++;
        this.#cutArguments.show(earlier, `… ${plural(this.#argumentLines, "line")} of test arguments`);
      }
      this.#caseLines = undefined;
      return true;
    }
    return false;
  }

  #endsCase(text: string): boolean {
    const parts = text.slice(-500).replace(/ started\.$/, "").split(" to ");
    return parts.some((_, index) => index > 0 && this.#running.has(parts.slice(index).join(" to ")));
  }

  #flushIssue(): void {
    const { name, lines } = this.#issue ?? {};
    this.#issue = undefined;
    if (name !== undefined) this.#run.failures.push(readIssue(unquote(name), lines!.join("\n")));
  }
}

/** Reads ` with 1 argument net → 2 at Cart.swift:7:56: Expectation failed: …`, where only the message is certain. */
function readIssue(name: string, text: string): Failure {
  const place = ISSUE.exec(text);
  const [first, ...others] = (place ? text.slice(0, place.index) : "").replace(/^ with \d+ arguments? /, "").split(
    "\n",
  );
  const [message, ...details] = (place ? text.slice(place.index + place[0].length) : text.replace(/^:? /, "")).split(
    "\n",
  );
  const id = first && others.length === 0 ? `${name} ${first}` : name;
  const output = others.length > 0 ? [first, ...others] : undefined;
  return { id, file: place?.[1], line: place ? Number(place[2]) : undefined, message, details, output };
}

function unquote(name: string): string {
  return name.replace(/^"(.*)"$/, "$1");
}

import { isText, optional, parseShaped, recordOf } from "../../src/formats/shape.ts";
import { stripEscapes } from "../../src/lines/clean-line.ts";
import type { Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { createReader as createBuildReader } from "./build.ts";
import { createReader as createTestReader } from "./test.ts";

/** One line of `go test -json`. Its `Output` is a piece of what `go test -v` prints. */
interface TestEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
}

/** The text of one package that has not been read yet. */
interface PackageText {
  lines: string[];
  /** The start of a line that a later event ends. */
  rest: string;
  test?: string;
  hasEnded: boolean;
}

const EVENT = /^\{(?:"(?:Time|ImportPath)":"[^"]*",)?"Action":"([a-z-]+)"/;
const isEvent = recordOf({
  Action: isText,
  Package: optional(isText),
  Test: optional(isText),
  Output: optional(isText),
});
/** These say nothing that the text does not. */
const SILENT_ACTIONS = new Set(["start", "run", "pause", "cont", "bench", "build-fail"]);
const RESULTS = new Set(["pass", "fail", "skip"]);
const MARK = /^(?:=== [A-Z]+ |\s*--- [A-Z]+: )/;
const NAME = "=== NAME  ";

/** Reads `go test -json` by giving its text to the readers of plain output, one package after another. */
export function createReader(host: Host): Reader {
  return new JsonReader(host);
}

class JsonReader implements Reader {
  readonly state: ReaderState = "idle";
  readonly #host: Host;
  readonly #readers: Reader[];
  readonly #reports: Report[] = [];
  /** The first is being read. The events of the others may come at the same time, and wait. */
  readonly #packages = new Map<string, PackageText>();
  /** The text that no reader has claimed, and the part of it since the last claimed line. */
  readonly #unclaimed = new Set<Line>();
  #recent: Line[] = [];
  #buildFailed = false;

  constructor(host: Host) {
    this.#host = host;
    const inner: Host = {
      ...host,
      before: () => this.#before(),
      claim: (line) => void this.#unclaimed.delete(line),
      replace: () => false,
      report: (report) => void this.#reports.push(report),
    };
    this.#readers = [createTestReader(inner), createBuildReader(inner)];
  }

  read({ text }: Line): boolean {
    const action = EVENT.exec(text)?.[1];
    this.#buildFailed ||= action === "build-fail";
    if (action === undefined || SILENT_ACTIONS.has(action)) return action !== undefined && text.endsWith("}");
    const event = parseShaped<TestEvent>(text, isEvent);
    if (!event || (event.Output === undefined && !RESULTS.has(action))) return false;
    const { Package: name, Test: test, Output: output } = event;
    if (action === "build-output") this.#offer(output!.trimEnd());
    else if (output !== undefined) addOutput(this.#textOf(name), output, test);
    else if (test === undefined) this.#textOf(name).hasEnded = true;
    this.#drain(false);
    return true;
  }

  finish(): void {
    this.#drain(true);
    for (const reader of this.#readers.toReversed()) reader.finish();
    // Text that is part of no report cannot be printed in its place, so it becomes a note.
    const [message, ...details] = [...this.#unclaimed].map(({ text }) => text).filter((text) => text.trim() !== "");
    if (message !== undefined) {
      const isWhyUnbuilt = this.#buildFailed && this.#reports.length === 0;
      if (this.#reports.length === 0) this.#reports.push({ tool: isWhyUnbuilt ? "go_build" : "go_test" });
      (this.#reports.at(-1)!.diagnostics ??= []).push({ severity: isWhyUnbuilt ? "error" : "note", message, details });
    }
    for (const report of this.#reports) this.#host.report(report);
  }

  #textOf(name = ""): PackageText {
    if (!this.#packages.has(name)) this.#packages.set(name, { lines: [], rest: "", hasEnded: false });
    return this.#packages.get(name)!;
  }

  #drain(isOver: boolean): void {
    for (const [name, { lines, rest, hasEnded }] of this.#packages) {
      for (const text of lines.splice(0)) this.#offer(text);
      if (!hasEnded && !isOver) return;
      if (rest !== "") this.#offer(rest);
      this.#packages.delete(name);
    }
  }

  #offer(printed: string): void {
    // Colours were escaped in the JSON, so they are still there.
    const text = stripEscapes(printed);
    const line: Line = { text, stream: "stdout" };
    const [tests, build] = this.#readers;
    if (tests.read(line) || (tests.state !== "record" && build.read(line)) || text.startsWith(NAME)) this.#recent = [];
    else {
      this.#unclaimed.add(line);
      this.#recent.push(line);
    }
  }

  *#before(): Iterable<Line> {
    const recent = this.#recent;
    for (let index = recent.length - 1; this.#unclaimed.has(recent[index]); index--) yield recent[index];
  }
}

/** An event names its test, where the plain text has a line that says who writes next. */
function addOutput(text: PackageText, output: string, test: string | undefined): void {
  const isMark = MARK.test(output);
  if (text.rest !== "" && (isMark || test !== text.test)) {
    text.lines.push(text.rest);
    text.rest = "";
  }
  if (test !== undefined && test !== text.test && !isMark) text.lines.push(NAME + test);
  // After a result the writer is no longer known.
  text.test = isMark && output.includes("--- ") ? undefined : test;
  const lines = (text.rest + output).split("\n");
  text.rest = lines.pop()!;
  for (const line of lines) text.lines.push(line);
}

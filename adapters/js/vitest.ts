import { appendTo } from "../../src/collections.ts";
import { isFrame, withoutLibraryFrames } from "../../src/formats/traces/node.ts";
import { parseCounts } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader } from "../types.ts";
import { OMITTED_PROPERTIES, printedError, readError } from "./error.ts";
import { inProject, parseSeconds, RunnerReader, withoutProject } from "./runner.ts";
import { foldFailuresLogs, splitMessages } from "./vitest-logs.ts";
import { NODE_PROCESS } from "./warnings.ts";

const BANNER = /^ (?:RUN|DEV) {2}v\d+\.\d+\.\d+/;
const SECTION = /^⎯+ (?:Failed (?:Tests|Suites) \d+|Unhandled Errors) ⎯+$/;
const UNHANDLED = /^⎯+ (Unhandled (?:Rejection|(?:Source )?Error)|Uncaught Exception|\w+ Error) ⎯+$/;
const STARTUP = /^⎯+ Startup Error ⎯+$/;
const FAIL = /^ FAIL {2}(.+)$/;
const ERROR = /^(?:AssertionError|TypeError|Error): /;
const DIVIDER = /^⎯+(?:\[\d+\/\d+\]⎯+)?$/;
const NUMBERED_DIVIDER = /^⎯+\[(\d+)\/(\d+)\]⎯+$/;
const LOG = /^[·x*-]*std(out|err) \| (.+)$/;
const FILE = /^ [✓❯↓×] .+ \((\d+) tests?((?: \| \d+ \w+)*)\)(?: +[\d.]+m?s)?(?: \d+ MB heap used)?$/;
const BEHIND_PRINT = /(?<=\S) [✓❯↓×] (?:\S{1,100} +){0,2}\S{1,300}\.[cm]?[jt]sx? (?:> |\(\d+ tests?)/;
const TEST = /^( +)([✓×↓□❯]|(?<=^ {1,11})·) (.+)$/;
/** A test in the tree under its file, or on a line with its file. */
const SURE_TEST = /^(?: {3}(?: {2})*[✓×] .* \d+ms$| [✓×↓] (?:\S+ +){0,2}\S+\.[cm]?[jt]sx? > )/;
const TOTAL = /^(?=.{11} {2}\S) *(Test Files|Tests|Type Errors|Errors|Start at|Duration) {2}(\S.*)$/;
const SNAPSHOTS = /^ {2}Snapshots {2}(\d+ [a-z ]+)$/;
/** A further count of snapshots, or a file or a name under one. */
const MORE_SNAPSHOTS = /^ {13}(?:\d+ [a-z ]+$|↳ | {2}· )/;
const TYPES_NOTICE = /^(?:Testing types with tsc and vue-tsc is an exp|Breaking changes might not follow SemVer, |$)/;
const ADVICE = /^ {0,8}(?:Isolate|Environment|Import|Transform) {2}\S/;
const NOISE = new RegExp(
  "^(?:" + [
    "[x*-]*·[·x*-]*$",
    " +Coverage enabled with \\w+$",
    " % Coverage report from \\w+$",
    "Vitest caught \\d+ unhandled errors? during the test run\\.$",
    "This might cause false positive tests\\. ",
  ].join("|") + ")",
);

/** The lines by which a run is known where its banner is missing. */
const WAKING = [
  FILE,
  SURE_TEST,
  SECTION,
  /^⎯+ (?:Unhandled|Uncaught) [\w ]+ ⎯+$/,
  NUMBERED_DIVIDER,
  /^ FAIL {2}.*\.[cm]?[jt]sx? (?:> |\[ )/,
  /^std(?:out|err) \| .*\.[cm]?[jt]sx?(?: > |$)/,
  /^ Test Files {2}\S/,
];
/** What ends a log. */
const OWN_LINES = [...WAKING, LOG, TOTAL, BEHIND_PRINT, /^ {1,3}[✓×↓] /, /^[·x*-]*·[·x*-]*/];

const PROJECT = /^(?:\|([^|]+)\| | (\S.*?) {2})/;
const ORIGIN = /^This error originated in "(.+)" test file\. /;
const LAST_TEST =
  /^The (?:latest test that might've caused the error is|last test to run before this error was) "(.+)"\. /;
const EXPLANATION = /^- (?:The|the) error was thrown(?:,| while| after) |^- If the error occurred after the test had /;
const PARSE_PLACE = /^(?:At file:| {2}File:| *╭─\[) ?(.+):(\d+):\d+(?: ?\])?$/;
const DRAWING = /^[ │╰─┬╯]*$|^ *\d+ │ |^ {2}(?:File|Plugin): \S+$/;
const POINTER = /^[ │]+╰─+ /;
const MAX_SUITES = 16;
const ATTEMPTS = / \((?:initial run|\d+\w\w re(?:try|peat))[^()]*\)$/;

export function createReader(host: Host): Reader {
  return new VitestReader(host);
}

/** Failures go to stderr and the rest to stdout, in no sure order, so a run lasts until the next one's banner. */
class VitestReader extends RunnerReader {
  protected readonly tool = "vitest";
  /** The failures that the list of files names. Their full text, which comes at the end, replaces them. */
  #listed: Failure[] = [];
  #byTest = new Map<string, Failure>();
  /** Lines that may continue a listed message. They are claimed when a failure's full text has them too. */
  #echoes = new Map<string, Line[]>();
  #file = "";
  #project = "";
  #failedFiles = 0;
  #inAdvice = false;
  /** Whether the last divider announced more failures. */
  #expectsFailures = false;

  protected readLine(line: Line): boolean {
    const { text } = line;
    // Most lines of a long run are this one, so it comes first.
    if (!this.run.keepsNames && !this.run.counts && text.startsWith(" ✓ ") && text.includes(" > ")) {
      this.run.passed("");
      return true;
    }
    if (BANNER.test(text)) {
      this.endRun();
      this.claimBefore(TYPES_NOTICE);
      return this.claimTentatively(line);
    }
    if (STARTUP.test(text)) return this.#readStartup(line);
    if (this.#startsFragment(text)) {
      return this.catchUp(line, (text) => WAKING.some((own) => own.test(text)) || (TEST.test(text) && !isFrame(text)));
    }
    if (!this.awake && !this.run.started) return false;
    const log = LOG.exec(text);
    if (log) return this.#readLog(line, log[2], log[1] === "err");
    if (SECTION.test(text)) {
      this.begin();
      return true;
    }
    const total = TOTAL.exec(text);
    if (total) return this.#readTotal(total[1], total[2]);
    if (!this.awake) return false;
    if (FAIL.test(text)) return this.#readFailure(line);
    const snapshots = SNAPSHOTS.exec(text)?.[1];
    if (snapshots) return this.#readSnapshots(line, snapshots);
    const kind = UNHANDLED.exec(text)?.[1];
    if (kind) return this.#readUnhandled(line, kind);
    this.#inAdvice = this.run.counts !== undefined && (ADVICE.test(text) || (this.#inAdvice && /^ {13}\S/.test(text)));
    if (text.startsWith("·")) this.begin();
    if (text === "" || this.#inAdvice || NOISE.test(text) || DIVIDER.test(text)) return this.claimTentatively(line);
    if (!this.run.counts) return this.#readProgress(line);
    // The run's last words on the other stream may still be to come.
    if (this.run.seconds !== undefined && this.run.failures.length >= (this.run.counts.failed ?? 0)) this.awake = false;
    return false;
  }

  /** Whether a line is Vitest's, and belongs to a run whose banner was not seen. */
  #startsFragment(text: string): boolean {
    const { started, counts } = this.run;
    if (!counts) return !started && !this.awake && WAKING.some((own) => own.test(text));
    const isFailure = FAIL.test(text) || SECTION.test(text);
    if (isFailure) return Boolean(this.host.partial) && !this.#expectsFailures && this.run.failures.length > 0;
    return FILE.test(text) || SURE_TEST.test(text) || text.startsWith(" Test Files  ");
  }

  #readProgress(line: Line): boolean {
    const { text } = line;
    if (text.startsWith("No test files found, exiting")) {
      this.endRun();
      return false;
    }
    const file = FILE.exec(text);
    if (file) {
      this.begin();
      const title = text.slice(3, text.lastIndexOf(" (")).trimEnd();
      this.#file = splitTitle(title).testFile;
      this.#project = projectOf(title);
      // A file that did not load has no test to stand for it.
      if (text[1] === "❯" && file[1] === "0") this.#listed.push({ id: "", testFile: this.#file, message: "failed" });
      const others = Object.entries(parseCounts(file[2]));
      for (const [word, count] of others) this.run.saw(word, count);
      this.run.saw("passed", others.reduce((left, [, count]) => left - count, Number(file[1])));
      return true;
    }
    const [, indent, mark, label] = TEST.exec(text) ?? [];
    if (mark && (indent.length > 1 ? this.#file || this.host.partial : label.includes(" > "))) {
      this.begin();
      const title = label.replace(/ [\d.]+m?s(?: \([^()]*\))*$/, "");
      // In version 1 a failed test is listed with its file, under the mark that suites have now.
      const hasFile = indent.length === 1 || title.includes(`${this.#file} > `);
      const test = hasFile ? splitTitle(title) : { id: inProject(this.#project, title), testFile: this.#file };
      if (mark === "×" || (mark === "❯" && hasFile && indent.length > 1)) {
        this.#listed.push({ ...test, message: "failed" });
      }
      // A file's line has counted the tests under it.
      if (indent.length > 1 && this.#file) return true;
      if (mark === "✓" && !/ \(\d+\)$/.test(label)) this.run.passed(test.id);
      else if (mark === "×" || mark === "↓") this.run.saw(mark === "×" ? "failed" : "skipped");
      return true;
    }
    const listed = this.#listed.at(-1);
    if (this.readBehindPrint(line, BEHIND_PRINT) || !listed) return false;
    if (OMITTED_PROPERTIES.test(text)) return true;
    const message = /^ +→ (.*)$/.exec(text)?.[1];
    if (message) Object.assign(listed, readVitestError([message]));
    else appendTo(this.#echoes, text, line);
    return Boolean(message);
  }

  #readLog(line: Line, title: string, warning: boolean): boolean {
    this.begin();
    const test = splitTitle(title);
    const byTest = this.#byTest;
    let isFollowed = false;
    let afterBlank = false;
    const holds = (text: string) => {
      // A test may print another run's totals.
      const mayEnd = afterBlank || this.lacksBlanks || Boolean(this.host.partial) || !TOTAL.test(text);
      isFollowed = (mayEnd && OWN_LINES.some((own) => own.test(text))) || (afterBlank && NODE_PROCESS.test(text));
      afterBlank = text === "";
      return !isFollowed;
    };
    return this.openBlock(line, holds, (block, handBack) => {
      // A log ends with a blank line, and may hold some. Only Vitest's next line shows which is the last.
      const start = block.findIndex((text) => text !== "");
      const firstBlank = block.indexOf("", start);
      const blank = isFollowed ? block.lastIndexOf("") : firstBlank;
      const end = blank > start ? blank : block.length;
      handBack(end + 1);
      const owner = () => byTest.get(testKey(test)) ?? byTest.get(ownKey(test));
      const isOneParagraph = firstBlank < 0 || block.slice(firstBlank, end).every((text) => text === "");
      const attributed = test.id !== "" && isOneParagraph;
      for (const message of splitMessages(block.slice(0, end))) {
        const lines = withoutLibraryFrames(message);
        this.run.logs.push({ file: test.testFile, test: test.id, lines, warning, owner, attributed });
      }
    });
  }

  /** Tests that failed alike share one body. The totals, which are on the other stream, may stand inside it. */
  #readFailure(head: Line): true {
    this.begin();
    let inBody = false;
    const holds = (text: string) => {
      const [, number, all] = NUMBERED_DIVIDER.exec(text) ?? [];
      if (number) this.#expectsFailures = number !== all;
      if (number) return "last";
      // Behind `grep` there are no dividers.
      const isNext = TOTAL.test(text) || SECTION.test(text) || (inBody && FAIL.test(text));
      inBody ||= !FAIL.test(text);
      return !(this.host.partial && isNext);
    };
    return this.openBlock(head, holds, (printed) => {
      const block = printed.filter((text) => {
        const total = TOTAL.exec(text);
        return !(total && this.#readTotal(total[1], total[2]));
      });
      const lines = [head.text, ...block.filter((text) => !DIVIDER.test(text))];
      for (const text of lines) {
        for (const echo of this.#echoes.get(text) ?? []) this.host.claim(echo);
        this.#echoes.delete(text);
      }
      // A name with line breaks goes on until the next title or the error.
      const errorAt = lines.findIndex((text) => ERROR.test(text));
      const titlesEnd = lines.findIndex((text) => !FAIL.test(text));
      const isFirstError = errorAt >= 0 && !lines.slice(0, errorAt).some((text) => /^\w*Error\b|^ ❯ /.test(text));
      const afterTitles = titlesEnd < 0 ? lines.length : titlesEnd;
      const bodyAt = isFirstError ? errorAt : afterTitles;
      const error = readVitestError(bodyAt < lines.length ? lines.slice(bodyAt) : ["failed"]);
      for (const title of `\n${lines.slice(0, bodyAt).join("\n")}`.split("\n FAIL  ").slice(1)) {
        const failure = { ...error, ...splitTitle(title) };
        // Vite names a file from the project's root.
        if (failure.file === `/${failure.testFile}`) failure.file = failure.testFile;
        this.#add(failure);
      }
    });
  }

  #add(failure: Failure): void {
    this.run.failures.push(failure);
    for (const key of logKeys(failure)) if (!this.#byTest.has(key)) this.#byTest.set(key, failure);
  }

  #readStartup(head: Line): true {
    this.claimBefore(/^$/);
    this.inRun();
    this.run.verdict = "Startup Error";
    return this.openBlock(head, printedError(), (body) => this.run.failures.push({ ...readVitestError(body), id: "" }));
  }

  #readUnhandled(head: Line, kind: string): true {
    this.begin();
    let divided = false;
    // The divider that ends the section also stands before an error's properties.
    const holds = (text: string) => {
      const ended = UNHANDLED.test(text) || TOTAL.test(text) || (divided && !text.startsWith("Serialized Error:"));
      divided = DIVIDER.test(text);
      return !ended;
    };
    return this.openBlock(head, holds, (block) => {
      const error = readVitestError(block.filter((text) => !DIVIDER.test(text)));
      if (kind === "Unhandled Source Error") {
        const { file, line } = error.frames![0] ?? {};
        const message = error.message.replace(/^TypeCheckError: /, "");
        this.run.diagnostics.push({ severity: "error", file, line, message, details: error.details });
      } else this.run.failures.push({ ...error, id: error.id ? `${kind} after ${error.id}` : kind });
    });
  }

  /** Each count is a note with the names under it, but for the failed ones, which have their rows. */
  #readSnapshots(head: Line, first: string): true {
    this.begin();
    return this.openBlock(head, (text) => MORE_SNAPSHOTS.test(text), (block) => {
      let details: string[] = [];
      for (const text of [first, ...block].map((text) => text.trim())) {
        if (!/^\d/.test(text)) details.push(text);
        else if (!text.endsWith(" failed")) {
          details = [];
          this.run.diagnostics.push({ severity: "note", message: `Snapshots ${text}`, details });
        }
      }
    });
  }

  #readTotal(label: string, value: string): boolean {
    const { run } = this;
    const counts = parseCounts(value.replace("expected fail", "xfailed"));
    if (label === "Test Files") {
      this.begin();
      this.#failedFiles = counts.failed ?? 0;
      run.files = Number(/\((\d+)\)$/.exec(value)?.[1] ?? 0);
    } else if (label === "Tests") {
      const { xfailed = 0, ...others } = counts;
      run.counts = { ...others, "expected fail": xfailed };
    } else if (!run.counts) return false;
    else if (label === "Errors") Object.assign(run.counts, counts);
    else if (label === "Type Errors") {
      run.counts[counts.failed === 1 ? "type error" : "type errors"] = counts.failed ?? 0;
    } else if (label === "Duration") run.seconds = parseSeconds(value);
    return true;
  }

  protected override endRun(): void {
    const { counts, failures } = this.run;
    if (counts && (!counts.failed || failures.some(({ id }) => id === ""))) {
      counts[this.#failedFiles === 1 ? "failed file" : "failed files"] = this.#failedFiles;
    }
    this.#addListed(!counts || failures.length < (counts.failed ?? 0));
    foldFailuresLogs(this.run.logs);
    super.endRun();
    this.awake = this.#expectsFailures = false;
    this.#file = this.#project = "";
    this.#failedFiles = 0;
    this.#listed = [];
    this.#echoes = new Map();
    this.#byTest = new Map();
  }

  /** The list has the message of a failure whose text was cut off, and with `areMissing` whole failures. */
  #addListed(areMissing: boolean): void {
    const told = new Map(this.run.failures.map((failure) => [ownKey(failure), failure]));
    for (const listed of this.#listed) {
      const failure = told.get(ownKey(listed));
      if (failure?.message === "failed") failure.message = listed.message;
      else if (!failure && areMissing) this.#add(listed);
    }
  }
}

/** Splits `|project| file > suite > test`. A fault of a whole file has the file again, in brackets. */
function splitTitle(title: string): { id: string; testFile: string } {
  const [file, ...names] = title.replace(PROJECT, "").split(" > ");
  const id = inProject(projectOf(title), names.join(" > "));
  return { id, testFile: file.endsWith(" ]") ? file.slice(0, file.indexOf(" [ ")) : file };
}

function projectOf(title: string): string {
  const [, plain, coloured] = PROJECT.exec(title) ?? [];
  return plain ?? coloured ?? "";
}

/** A log's title names no project. */
function testKey({ testFile, id }: Pick<Failure, "id" | "testFile">): string {
  return `${testFile} > ${withoutProject(id)}`;
}

/** The list of files may name a test without its suites. */
function ownKey({ testFile, id }: Pick<Failure, "id" | "testFile">): string {
  return testKey({ testFile, id: id.split(" > ").at(-1)! });
}

/** The titles under which what belongs to a failure is logged: its test's, its suites' and its file's. */
function logKeys({ testFile, id }: Failure): string[] {
  const names = id.replace(ATTEMPTS, "").split("\n")[0].split(" > ");
  const suites = names.slice(0, MAX_SUITES).map((_, count) => names.slice(0, count));
  return [...suites, names].map((path) => testKey({ testFile, id: path.join(" > ") }));
}

/** Reads the body of a failure that Vitest printed. That of an unhandled error also names a file and a test. */
function readVitestError(body: readonly string[]): Omit<Failure, "id"> & { id?: string } {
  const found: Partial<Failure> = {};
  const lines = body.filter((text) => {
    const [origin, test, place] = [ORIGIN.exec(text), LAST_TEST.exec(text), PARSE_PLACE.exec(text)];
    if (origin) found.testFile = origin[1];
    if (test) found.id = test[1];
    if (place) Object.assign(found, { file: place[1], line: Number(place[2]) });
    return !(origin || test || place || EXPLANATION.test(text) || (found.line && text && DRAWING.test(text)));
  });
  const error = readError(found.line ? lines.map((text) => text.replace(POINTER, "")) : lines);
  return { ...error, ...found };
}

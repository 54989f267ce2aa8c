import { isFrame } from "../../src/formats/traces/node.ts";
import { dedent } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader } from "../types.ts";
import { type ErrorText, readError } from "./error.ts";
import { RunnerReader } from "./runner.ts";

const PASSED = /^ {2}✔ (\[expected fail\] )?(.*)$/;
const FAILED = /^ {2}[✘✖] \[(?:fail|unexpected pass)\]: (.*)$/;
/** In older versions a failed test has no label, and looks like a notice. */
const CROSSED = /^ {2}[✘✖] (.*)$/;
const NOT_RUN = /^ {2}- \[(skip|todo)\] /;
const PENDING = /^ {2}◌ (.*)$/;
const LOG = /^ {4}ℹ (.*)$/;
const LOG_PART = /^ {4}[ℹ ] /;
const CRASH = /^ {2}(Uncaught exception|Unhandled rejection) in (\S.*)$/;
const RULE = "  ─";
const TOTAL = new RegExp(
  "^ {2}(\\d+) (?:tests? (passed|failed|skipped|todo)|(hooks? failed|known failures?|uncaught exceptions?|" +
    "unhandled rejections?)|tests? remained (pending) after a timeout)$",
);
const NOTICE = /^ {2}(?:[✘✖⚠] |`--fail-fast` is on)/;
const EXITED = /^ {2}[✘✖] (\S+) exited with a non-zero exit code: 1$/;
const WERE_PENDING = /^ {2}\d+ tests? (?:was|were) pending in /;
const PLACE = /^(\S+\.\w+):(\d+)$/;
const SOURCE = /^ +(\d+): ?(.*)$/;
const FRAME = /^› (.*)$/;
const THROWN = /^(?:Error thrown in test|Rejected promise returned by test\. Reason):$/;
const DUMPED_CLASS = /^(\w*Error)(?: \(\w+\))? \{$/;
const DUMPED_MESSAGE = /^ {2}message: '(.*)',$/;
/** So many blank lines stand between two failures. */
const SEPARATOR = 3;

export function createReader(host: Host): Reader {
  return new AvaReader(host);
}

class AvaReader extends RunnerReader {
  protected readonly tool = "ava";
  /** The failures in the list of tests, whose lines may end in the start of a message. */
  #listed: Failure[] = [];
  #latest: Failure | undefined;
  /** Lines with a cross, each with its logs. They are claimed when a failure's full text has their title. */
  #crossed: { label: string; lines: Line[] }[] = [];
  #latestCrossed: Line[] | undefined;
  #expectsTitle = false;
  #blanks = 0;

  protected readLine(line: Line): boolean {
    const { text } = line;
    if (!this.awake) return this.#isSure(text) && this.#wake(line);
    if (text === "") {
      this.#blanks++;
      this.#expectsTitle ||= this.#blanks === SEPARATOR;
      return true;
    }
    this.#blanks = 0;
    const total = TOTAL.exec(text);
    if (total) (this.run.counts ??= {})[total[2] ?? total[3] ?? total[4]] = Number(total[1]);
    else if (this.run.counts) {
      this.endRun();
      return this.readLine(line);
    } else if (text === RULE) this.#expectsTitle = true;
    else {
      this.#noteCrossed(line);
      return this.#readTest(text) || this.#readFailure(line);
    }
    return true;
  }

  /** Other programs print ticks too, so it takes AVA's own words, its `›` or its name in the command line. */
  #isSure(text: string): boolean {
    if (FAILED.test(text) || CRASH.test(text)) return true;
    const [first, second] = this.host.before();
    if (TOTAL.test(text)) return second?.text === RULE || this.mayBeFragment;
    if (!PASSED.test(text)) return false;
    if (this.host.args) return true;
    return [first, second].every((line) => PASSED.test(line?.text ?? "")) &&
      text.includes(" › ");
  }

  #wake(line: Line): boolean {
    return this.catchUp(line, (text, index, texts) => {
      const blanks = texts.slice(index, index + SEPARATOR + 1).findIndex((text) => text !== "");
      return isOwnLine(text) || CROSSED.test(text) || (blanks === 1 && isOwnLine(texts[index + 1])) ||
        (blanks === SEPARATOR && texts[index + SEPARATOR].startsWith("  ") && Boolean(this.host.partial));
    });
  }

  #readTest(text: string): boolean {
    const log = LOG.exec(text)?.[1] ?? (this.#latest?.output && /^ {6}/.test(text) ? text.slice(6) : undefined);
    if (log !== undefined && this.#latest) {
      (this.#latest.output ??= []).push(log);
      return true;
    }
    const [passed, failed, notRun, pending] = [PASSED, FAILED, NOT_RUN, PENDING].map((kind) => kind.exec(text));
    this.#latest = undefined;
    if (passed?.[1]) return true;
    if (passed) this.run.passed(passed[2].replace(/ \([\d.]+m?s\)$/, ""));
    else if (notRun) this.run.saw(notRun[1] === "skip" ? "skipped" : "todo");
    else if (pending) this.run.failures.push({ id: pending[1], message: "pending" });
    else if (failed) {
      this.run.saw("failed");
      this.#latest = { id: failed[1], message: "failed" };
      this.#listed.push(this.#latest);
    } else {
      const exited = EXITED.exec(text)?.[1];
      return exited ? this.run.failures.some(({ testFile }) => testFile === exited) : WERE_PENDING.test(text);
    }
    return true;
  }

  #noteCrossed(line: Line): void {
    const label = FAILED.test(line.text) ? undefined : CROSSED.exec(line.text)?.[1];
    if (label) {
      this.#latestCrossed = [line];
      this.#crossed.push({ label, lines: this.#latestCrossed });
    } else if (LOG_PART.test(line.text)) this.#latestCrossed?.push(line);
    else this.#latestCrossed = undefined;
  }

  /** Claims a failure's unlabelled line in the list of tests. */
  #claimCrossed(id: string): void {
    const [crossed] = takeListed(this.#crossed, id, ({ label }) => label);
    for (const line of crossed?.lines ?? []) this.host.claim(line);
  }

  #readFailure(line: Line): boolean {
    const [, crash, testFile] = CRASH.exec(line.text) ?? [];
    if (!crash && (!this.#expectsTitle || !/^ {2}\S/.test(line.text) || NOTICE.test(line.text))) return false;
    let blanks = 0;
    const holds = (text: string) => {
      blanks = text === "" ? blanks + 1 : 0;
      return blanks === SEPARATOR ? "last" : text === "" || (text.startsWith("  ") && !isOwnLine(text));
    };
    return this.openBlock(line, holds, (body) => {
      const [logs, rest] = splitLogs(body);
      const error = readAvaError(rest.map((text) => text.slice(2)));
      if (crash) {
        this.run.failures.push({ ...error, id: crash, testFile, output: logs });
        return;
      }
      const id = line.text.slice(2);
      const [listed] = takeListed(this.#listed, id, (listed) => listed.id);
      if (!listed) this.#claimCrossed(id);
      this.run.failures.push({ ...error, id, output: listed?.output ?? logs });
    });
  }

  protected override endRun(): void {
    // Beside failures AVA does not count the passing tests, but it lists them all.
    if (this.run.counts && !this.host.partial) this.run.counts.passed ??= this.run.seen.passed;
    this.run.failures = this.run.failures.concat(this.#listed);
    super.endRun();
    this.#listed = [];
    this.#crossed = [];
    this.awake = this.#expectsTitle = false;
  }
}

/** Takes out the entry whose label starts with a title. Both lists are in one order, so the search ends at once. */
function takeListed<Entry>(list: Entry[], title: string, labelOf: (entry: Entry) => string): Entry[] {
  const index = list.findIndex((entry) => `${labelOf(entry)} `.startsWith(`${title} `));
  return index < 0 ? [] : list.splice(index, 1);
}

function isOwnLine(text: string): boolean {
  return text === RULE || [PASSED, FAILED, NOT_RUN, CRASH, EXITED, TOTAL].some((own) => own.test(text));
}

/** A failure's full text may start with what its test logged. */
function splitLogs(body: readonly string[]): [logs: string[] | undefined, rest: readonly string[]] {
  const start = body.findIndex((text) => text !== "");
  if (!LOG.test(body[start] ?? "")) return [undefined, body];
  const end = [...body, "."].findIndex((text, index) => index > start && text !== "" && !LOG_PART.test(text));
  return [body.slice(start, end).filter((text) => text !== "").map((text) => text.slice(6)), body.slice(end)];
}

function readAvaError(body: readonly string[]): ErrorText {
  let lines = dedent(body);
  const [, file, line] = PLACE.exec(lines[0] ?? "") ?? [];
  let statement: string[] | undefined;
  if (file) {
    const end = lines.findIndex((text, index) => index > 0 && text !== "" && !SOURCE.test(text));
    const excerpt = lines.splice(0, end < 0 ? lines.length : end).map((text) => SOURCE.exec(text));
    statement = excerpt.flatMap((source) => source?.[1] === line ? source[2].trim() : []);
  }
  lines = withoutDump(lines).map((text) => text.replace(FRAME, (_, frame) => `    at ${frame.replace("file://", "")}`));
  const difference = lines.findIndex((text) => /^Difference\b.*:$/.test(text));
  const stack = lines.findIndex((text, index) => index > difference && isFrame(text));
  const diff = difference < 0
    ? undefined
    : lines.splice(difference + 1, (stack < 0 ? Infinity : stack) - difference - 1);
  const error = readError(lines);
  if (file && error.frames!.every(({ library }) => library)) error.frames = [{ file, line: Number(line) }];
  const testFile = error.frames!.findLast(({ library }) => !library)?.file;
  return { ...error, testFile, statement, diff: diff && dedent(diff) };
}

/** AVA prints a thrown error as a value and again with its stack. The value adds only its other properties. */
function withoutDump(lines: string[]): string[] {
  const stack = lines.findIndex(isFrame);
  const head = lines.findLastIndex((text, index) => index < stack && /^\w*Error\b.*: /.test(text));
  if (head < 0) return withDumpAsMessage(lines);
  if (head === 0) return lines;
  const said = new Set(lines.slice(head, stack));
  // A message of several lines is dumped as a template, with a mark for each line break.
  const unquoted = (text: string) => text.replace(/^ {2}(?:message: `)?|␊$|`,$/g, "");
  const isMessage = (text: string) =>
    /␊$|`,$/.test(text) && (said.has(unquoted(text)) || lines[head].endsWith(unquoted(text)));
  const dump = lines.slice(0, head).filter((text) =>
    !said.has(text) && !isMessage(text) && !THROWN.test(text) &&
    !/^(?:\w*Error(?: \(\w+\))? \{|\}| {2}message: '.*',)$/.test(text)
  );
  return [...lines.slice(head, stack), ...dump, ...lines.slice(stack)];
}

/** Older versions print only the value, so its class and message become the first line. */
function withDumpAsMessage(lines: string[]): string[] {
  const [heading = "", opening = "", ...rest] = lines.filter((text) => text !== "");
  const name = THROWN.test(heading) && DUMPED_CLASS.exec(opening)?.[1];
  const message = rest.slice(0, rest.indexOf("}") + 1).find((text) => DUMPED_MESSAGE.test(text));
  if (!name || !message) return lines;
  const others = rest.toSpliced(rest.indexOf("}"), 1).filter((text) => text !== message);
  return [`${name}: ${DUMPED_MESSAGE.exec(message)![1]}`, ...others];
}

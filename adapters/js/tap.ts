import { isFrame, splitProperties } from "../../src/formats/traces/node.ts";
import { dedent } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader } from "../types.ts";
import { type ErrorText, readError } from "./error.ts";
import { locate, PrintedLines } from "./node-test.ts";
import { indentOf, RunnerReader } from "./runner.ts";

const VERSION = /^TAP version \d+$/;
const PLAN = /^( *)1\.\.(\d+)(?: # .*)?$/;
const SUBTEST = /^( *)# Subtest: (.*)$/;
const RESULT = /^((?: {4})*)(not )?ok (\d+)( -)?(?: (.*))?$/;
const DIRECTIVE = /(?:^| )# *(?:(skip)\w*|(todo|expected failure)\b|time=[\d.]+m?s$)/i;
const TOTAL = /^# (tests|suites|pass|fail|cancelled|skip|skipped|todo|duration_ms) +([\d.]+)$/;
const COMMENT = /^ *#(?: (.*))?$/;
const NOISE = /^ *(?:# (?:-+|(?:start|end) of coverage report|ok|time=[\d.]+m?s|\{ total: \d.*\})|)$/;
const WORDS: Record<string, string> = { pass: "passed", fail: "failed", skip: "skipped" };

const BATS_PLACE = /^(?:\(| )(?:from function `(.+?)' )?in (?:test )?file (.+), line (\d+)[,)]$/;
const PERL_FAILURE = /^ *# {3}Failed test(?: '(.*)'| at (.+) line (\d+)\.)$/;
const PERL_PLACE = /^ {2}at (.+) line (\d+)\.$/;
const PERL_ECHO = /^ *# Looks like you failed \d+ tests? of \d+(?: run)?\.$/;
/** The lines of `prove`, which runs many files. */
const HARNESS_FILE = /^(?:\[[\d:]{8}\] )?\S+\.\w+ \.{2,}(?: (?:ok(?: +\d+ ms.*)?)?)?$/;
const HARNESS_FAILED = /^Failed (\d+)\/\d+ subtests ?$/;
const HARNESS_VERDICT = /^(?:Dubious, test returned |Failed \d+\/\d+ subtests)/;
const HARNESS_TOTALS = /^Files=\d+, Tests=(\d+), /;
const HARNESS_NOISE =
  /^(?:ok|All tests successful\.|Test Summary Report|-{19}|Dubious, test returned \d.*| {2}Non-zero exit status: \d+)$/;

/** YAML fields that are read for themselves, or that only describe the runner. */
const READ_FIELDS = new RegExp(
  "^(?:duration_ms|type|location|failureType|error|message|name|stack|at|source|diff|details|severity|" +
    "compare|tapCaught|stdio|cwd|externalID|command|args)$",
);

export function createReader(host: Host): Reader {
  return new TapReader(host);
}

/** What has been read of one level of subtests. */
interface Level {
  name?: string;
  results: number;
  hasFailure: boolean;
}

/** Reads TAP from any producer, with what Node, tape, node-tap, AVA, bats, Test::More and prove add to it. */
class TapReader extends RunnerReader {
  protected tool = "tap";
  readonly #printed = new PrintedLines();
  #levels: Level[] = [];
  #planned: number | undefined;
  #totals: Record<string, number> = {};
  /** The latest result, until its YAML block has been read. */
  #result: { failure?: Failure; hasFailedChild: boolean } | undefined;
  /** The failure that comments describe, directly after its line. */
  #commented: Failure | undefined;
  /** Test::More describes a failure on stderr, so that may come before its result, after it, or alone. */
  #unpaired = new Map<string, Failure>();
  #lastComment: Line | undefined;
  /** The line on which prove has named a file without its result. */
  #unsettledFile: Line | undefined;
  #heading: string | undefined;
  #hasVersion = false;
  #inSubtest = false;
  #harness: { failed: number; tests?: number } | undefined;

  protected readLine(line: Line): boolean {
    const { text } = line;
    if (!this.awake) return this.#isSure(text) && this.catchUp(line, isTap);
    const comment = this.#lastComment;
    this.#lastComment = undefined;
    // Where no test has said why a file failed, prove's own words on it are all there is.
    const isOnlyWord = HARNESS_VERDICT.test(text) && this.run.failures.length === 0;
    if (this.#unsettledFile && !isOnlyWord) this.host.claim(this.#unsettledFile);
    this.#unsettledFile = undefined;
    if (text.trimStart().startsWith("#") && this.#readFailureComment(text)) return true;
    this.#commented = undefined;
    const result = RESULT.exec(text);
    if (this.#isComplete && !this.#harness && (result || VERSION.test(text) || PLAN.test(text))) {
      this.endRun();
      this.begin();
    }
    if (result) return this.#readResult(result, comment);
    if (this.#result && text.trim() === "---") return this.#readYaml(line);
    if (this.#readStructure(text)) return true;
    if (this.#readHarness(text)) {
      if (text.trimEnd().endsWith("..")) this.#unsettledFile = line;
      return !isOnlyWord && !this.#unsettledFile;
    }
    const printed = COMMENT.exec(text);
    if (printed) {
      this.#printed.add(line, unescape(printed[1] ?? ""));
      this.#lastComment = line;
    } else if (this.#isComplete && !this.#harness) this.endRun();
    return false;
  }

  /** One line like TAP's proves nothing, so it takes one that follows from the line before it. */
  #isSure(text: string): boolean {
    const [previous, second] = this.host.before();
    const before = previous?.text ?? "";
    const number = RESULT.exec(text)?.[3];
    if (number === "1") return [before, second?.text ?? ""].some((text) => VERSION.test(text) || PLAN.test(text));
    if (number) return RESULT.exec(before)?.[3] === `${Number(number) - 1}`;
    if (/^ +duration_ms: /.test(text)) return before.trim() === "---" && RESULT.test(second?.text ?? "");
    if (PLAN.test(text)) return RESULT.test(before) || RESULT.test(second?.text ?? "");
    if (text.startsWith("# tests ")) return PLAN.test(before);
    if (text.startsWith("# duration_ms ")) return TOTAL.test(before);
    return HARNESS_TOTALS.test(text) || (PERL_FAILURE.test(before) && PERL_PLACE.test(text.slice(2)));
  }

  /** Node's totals follow its plan, and so its run is not over before them. */
  get #isComplete(): boolean {
    if (this.#harness) return this.run.ended;
    if (this.tool !== "tap") return "duration_ms" in this.#totals;
    return this.#planned !== undefined && (this.#levels[0]?.results ?? 0) >= this.#planned;
  }

  #level(indent: string): Level {
    const depth = Math.floor(indent.length / 4);
    while (this.#levels.length <= depth) this.#levels.push({ results: 0, hasFailure: false });
    return this.#levels[depth];
  }

  #readStructure(text: string): boolean {
    const subtest = SUBTEST.exec(text);
    const [plan, total] = subtest ? [] : [PLAN.exec(text), TOTAL.exec(text)];
    if (subtest) {
      this.#inSubtest = true;
      this.#level(subtest[1]).name = unescape(subtest[2]);
      this.run.running = this.#path.join(" > ");
    } else if (plan) {
      if (plan[1] === "") this.#planned = Number(plan[2]);
    } else if (total && (this.#planned !== undefined || this.host.partial)) {
      this.#totals[WORDS[total[1]] ?? total[1]] = Number(total[2]);
      if (total[1] === "duration_ms") this.tool = "node_test";
    } else if (text.startsWith("Bail out!")) this.run.verdict = text;
    else if (VERSION.test(text)) this.#hasVersion = true;
    else return NOISE.test(text) || PERL_ECHO.test(text);
    return true;
  }

  get #path(): string[] {
    return this.#levels.flatMap(({ name }) => name ?? []);
  }

  #readResult([, indent, not, number, dash, rest = ""]: string[], comment: Line | undefined): true {
    const directive = DIRECTIVE.exec(rest);
    const name = unescape(rest.slice(0, directive?.index));
    const level = this.#level(indent);
    const [children] = this.#levels.splice(indent.length / 4 + 1);
    level.name = undefined;
    // Behind `tail` the first results are missing, and the number says how many.
    level.results = Math.max(level.results + 1, Number(number));
    // tape names each test in a comment, and numbers its assertions.
    if (comment && !dash && (this.#hasVersion || this.#planned === undefined)) {
      this.host.claim(comment);
      this.#heading = comment.text.slice(2);
    }
    const id = [...this.#heading ? [this.#heading] : [], ...this.#path, name || `test ${number}`].join(" > ");
    const excuse = directive?.[1] ? "skipped" : directive?.[2] ? "todo" : undefined;
    const isParent = Boolean(children?.results);
    this.run.running = this.#path.join(" > ") || undefined;
    this.#result = { hasFailedChild: Boolean(children?.hasFailure) };
    if (!not || excuse) {
      if (excuse) this.run.saw(excuse);
      else if (!isParent) this.run.passed(id);
      return true;
    }
    level.hasFailure = true;
    if (children?.hasFailure) {
      this.#result.failure = { id, message: "" };
      return true;
    }
    this.run.saw("failed");
    this.#result.failure = this.#commented = this.#failureNamed(name, "result", id);
    return true;
  }

  /** The failure whose other half has been read, or else a new one. */
  #failureNamed(name: string, half: "result" | "comment", id: string): Failure {
    const other = `${half === "result" ? "comment" : "result"} ${name}`;
    const known = this.#unpaired.get(other);
    this.#unpaired.delete(other);
    if (known) return half === "result" ? Object.assign(known, { id }) : known;
    const failure = { id, message: "" };
    this.#unpaired.set(`${half} ${name}`, failure);
    this.run.failures.push(failure);
    return failure;
  }

  #readFailureComment(text: string): boolean {
    const perl = PERL_FAILURE.exec(text);
    if (perl) {
      const [, name = "", file, line] = perl;
      this.#commented = this.#failureNamed(name, "comment", name);
      if (file) this.#commented.frames = [{ file, line: Number(line) }];
      return true;
    }
    const failure = this.#commented;
    const comment = COMMENT.exec(text)?.[1] ?? "";
    if (!failure || [SUBTEST, TOTAL, PERL_ECHO].some((own) => own.test(text))) return false;
    const [bats, place] = [BATS_PLACE.exec(comment), PERL_PLACE.exec(comment)];
    if (bats) (failure.frames ??= []).push({ name: bats[1], file: failure.testFile = bats[2], line: Number(bats[3]) });
    else if (place) failure.frames = [{ file: place[1], line: Number(place[2]) }];
    else (failure.details ??= []).push(comment);
    return true;
  }

  #readYaml(head: Line): true {
    const indent = indentOf(head.text);
    const holds = (text: string) => text.slice(indent) === "..." ? "last" : indentOf(text) >= indent;
    const { failure, hasFailedChild } = this.#result!;
    this.#result = undefined;
    return this.openBlock(head, holds, (block) => {
      // Node announces every test as a subtest, and times it.
      if (this.#inSubtest && block[0]?.startsWith("duration_ms: ", indent)) this.tool = "node_test";
      if (!failure) return this.#printed.clear();
      const lines = block.map((text) => text.slice(indent));
      const fields = splitProperties(dedent(lines.at(-1) === "..." ? lines.slice(0, -1) : lines));
      const [kind] = scalar(fields.get("failureType"));
      if (kind) this.tool = "node_test";
      const crash = fields.has("exitCode") ? this.#printed.claimCrash(this.host) : undefined;
      this.#printed.clear();
      // A parent fails with its subtests, and only a hook's error is news.
      if (hasFailedChild && kind !== "hookFailed") return;
      if (hasFailedChild) this.run.failures.push(failure);
      const [location = ""] = scalar(fields.get("location"));
      const phase = kind === "hookFailed" ? "a hook" : undefined;
      Object.assign(
        failure,
        { phase, output: failure.details && dedent(failure.details) },
        crash ?? readFields(fields),
      );
      locate(failure, location);
    });
  }

  #readHarness(text: string): boolean {
    const [failed, totals] = [HARNESS_FAILED.exec(text), HARNESS_TOTALS.exec(text)];
    if (!failed && !totals && !HARNESS_FILE.test(text) && !text.startsWith("Result: ")) {
      return HARNESS_NOISE.test(text) && (this.#harness !== undefined || text !== "ok");
    }
    const harness = this.#harness ??= { failed: 0 };
    this.#levels = [];
    if (failed) harness.failed += Number(failed[1]);
    if (totals) harness.tests = Number(totals[1]);
    if (!text.startsWith("Result: ")) return true;
    this.run.verdict = text.slice("Result: ".length);
    this.run.counts = { failed: harness.failed, tests: harness.tests ?? 0 };
    this.awake = false;
    return true;
  }

  protected override endRun(): void {
    const { tests, suites: _, duration_ms, ...stated } = this.#totals;
    const hasTotals = this.tool === "tap" ? tests !== undefined && "passed" in stated : duration_ms !== undefined;
    const sawAll = this.#isComplete && !this.host.partial;
    // AVA's totals call a test that is yet to be written failed, so the results themselves come first.
    if (sawAll && this.tool === "tap") this.run.counts ??= this.run.seen;
    else if (hasTotals) this.run.counts ??= stated;
    if (duration_ms) this.run.seconds = duration_ms / 1000;
    for (const failure of this.run.failures) {
      if (failure.message) continue;
      const [message = "failed", ...details] = (failure.details ?? []).filter((text) => text.trim() !== "");
      Object.assign(failure, { message: message.trim(), details: dedent(details) });
    }
    super.endRun();
    this.awake = this.#hasVersion = this.#inSubtest = false;
    this.tool = "tap";
    this.#levels = [];
    this.#totals = {};
    this.#unpaired.clear();
    this.#planned =
      this.#result =
      this.#heading =
      this.#harness =
        undefined;
  }
}

function isTap(text: string): boolean {
  return [VERSION, PLAN, SUBTEST, RESULT, TOTAL, PERL_FAILURE, HARNESS_FILE].some((own) => own.test(text));
}

/** Reads a failure's YAML block. Fields that it does not know stay as details. */
function readFields(fields: Map<string, string[]>): ErrorText {
  const field = (key: string) => scalar(fields.get(key));
  // AVA gives each part of its explanation a heading.
  const explained = [...splitProperties(dedent(fields.get("details")?.slice(1) ?? []))]
    .flatMap(([heading, entry]) => [unquote(heading), ...scalar(entry, heading)]);
  const [first, ...rest] = [...field("error"), ...field("message"), ...explained].filter((text, index) =>
    index || text
  );
  const [name] = field("name");
  const others = [...fields].filter(([key, [text]]) => !READ_FIELDS.test(key) && !text.endsWith(": ~"));
  const properties = new Map(others.map(([key, entry]) => [key, onOneLine(key, entry)]));
  const text = first === undefined ? [] : [name && explained.length === 0 ? `${name}: ${first}` : first, ...rest];
  const printed = fields.get("diff")?.length === 1 ? [] : field("diff").filter((line) => !line.startsWith("@@ "));
  const legend = printed[1]?.startsWith("+++ ") ? [printed.slice(0, 2).join(" ")] : [];
  const diff = printed.slice(2 * legend.length);
  const error = readError([...text, ...legend, ...framesOf(fields)], properties);
  const source = field("source");
  const marked = source[source.findIndex((line) => /^-*\^$/.test(line)) - 1];
  return { ...error, ...diff.length > 0 && { diff }, ...marked && { statement: [marked.trim()] } };
}

/** Producers write frames with or without their `at`, and node-tap writes a place as a mapping. */
function framesOf(fields: Map<string, string[]>): string[] {
  const asFrames = (lines: string[]) =>
    lines.map((text) => `    at ${text.trim().replace(/^at /, "")}`).filter(isFrame);
  const stack = asFrames(scalar(fields.get("stack")));
  if (stack.length > 0) return stack;
  const at = scalar(fields.get("at")).join(" ");
  const [file, line] = [/\bfile(?:Name)?: (\S+)/.exec(at), /\bline(?:Number)?: (\d+)/.exec(at)];
  return asFrames([file && line ? `${file[1]}:${line[1]}:1` : at]);
}

function onOneLine(key: string, entry: string[]): string[] {
  const value = scalar(entry);
  return entry.length === 2 && value.length === 1 ? [`${key}: ${value[0]}`] : entry;
}

/** The lines of a field's value: a block, or a string as YAML or Node quotes it. */
function scalar([head, ...block]: string[] = [], key = head?.slice(0, head.indexOf(":"))): string[] {
  if (head === undefined) return [];
  const value = head.slice(key.length + 2);
  return /^[|>]\d?[-+]?$/.test(value) ? dedent(block) : [unquote(value), ...block];
}

function unquote(value: string): string {
  return /^['"`]/.test(value) ? value.slice(1, -1).replace(/\\([\\'"`])/g, "$1") : value;
}

function unescape(text: string): string {
  return text.includes("\\") ? text.replace(/\\([\\#])/g, "$1") : text;
}

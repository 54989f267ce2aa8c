import { stripVTControlCharacters } from "node:util";
import { isFrame, splitProperties, withoutLibraryFrames } from "../../src/formats/traces/node.ts";
import { dedent } from "../kit/mod.ts";
import type { Failure, Host, Line, Reader } from "../types.ts";
import { type ErrorText, readError, withoutBoilerplate } from "./error.ts";
import { locate, PrintedLines } from "./node-test.ts";
import { indentOf, RunnerReader } from "./runner.ts";

const VERSION = /^TAP version \d+$/;
const PLAN = /^( *)1\.\.(\d+)(?: # .*)?$/;
const SUBTEST_MARK = "# Subtest: ";
const SUBTEST = /^( *)# Subtest: (.*)$/;
const RESULT = /^((?: {4})*)(not )?ok (\d+)( -)?(?: (.*))?$/;
const RESULT_BEHIND_PRINT = /(?<=\S)(?:not ok|(?<!not )ok) \d+(?: |$)/;
const DIRECTIVE = /(?:^| )# *(?:(skip)\w*|(todo|expected failure)\b|time=[\d.]+m?s$)/i;
const OPEN_STRING = /^( {0,4})(actual|expected|message): "(.*)$/;
const ESCAPED_QUOTES = /\\./g;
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
    "assertion|compare|tapCaught|stdio|cwd|externalID|command|args)$",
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
  /** The latest comment since the last result. */
  #lastComment: Line | undefined;
  /** The line on which prove has named a file without its result. */
  #unsettledFile: Line | undefined;
  /** The indentation of the YAML block of a test that did not fail, while it lasts. */
  #skippedIndent: number | undefined;
  #heading: string | undefined;
  #hasVersion = false;
  #inSubtest = false;
  #harness: { failed: number; tests?: number } | undefined;

  protected readLine(line: Line): boolean {
    const { text } = line;
    if (!this.awake) return this.#isSure(text) && this.catchUp(line, isTap);
    if (this.#skippedIndent !== undefined && this.#skipYaml(text, this.#skippedIndent)) return true;
    if (this.#result && text.trim() === "---") return this.#readYaml(line);
    if (this.tool === "node_test" && this.#readPassing(text)) return true;
    // Where no test has said why a file failed, prove's own words on it are all there is.
    const isOnlyWord = HARNESS_VERDICT.test(text) && this.run.failures.length === 0;
    if (this.#unsettledFile && !isOnlyWord) this.host.claim(this.#unsettledFile);
    this.#unsettledFile = undefined;
    if (text.trimStart().startsWith("#") && this.#readFailureComment(text)) return true;
    const undescribed = this.#commented;
    this.#commented = undefined;
    const result = RESULT.exec(text);
    if (this.#isComplete && !this.#harness && (result || VERSION.test(text) || PLAN.test(text))) {
      this.endRun();
      this.begin();
    }
    if (result) return this.#readResult(result);
    // A blank line below a print may be part of a crash.
    if (text === "" && !this.#isComplete && this.recentLines().some(({ text }) => !COMMENT.test(text))) return false;
    if (this.#readStructure(text)) return true;
    if (this.#readHarness(text)) {
      if (text.trimEnd().endsWith("..")) this.#unsettledFile = line;
      return !isOnlyWord && !this.#unsettledFile;
    }
    if (undescribed && !undescribed.details && /^ {2}\S/.test(text)) return this.#readIndentedError(line, undescribed);
    const printed = COMMENT.exec(text);
    if (printed) {
      this.#printed.add(line, unescape(printed[1] ?? ""));
      this.#lastComment = line;
    } else if (this.#isComplete && !this.#harness) this.endRun();
    else if (text.includes(`ok ${(this.#levels.at(-1)?.results ?? 0) + 1}`)) {
      this.readBehindPrint(line, RESULT_BEHIND_PRINT);
    }
    return false;
  }

  /** The short way for the lines of a passing test without subtests, which most lines of a long run of Node's are. */
  #readPassing(text: string): boolean {
    const level = this.#levels.at(-1);
    const indent = 4 * (this.#levels.length - 1);
    if (!level || this.run.keepsNames || this.#planned !== undefined || indentOf(text) !== indent) return false;
    if (text.startsWith(SUBTEST_MARK, indent)) level.name = unescape(text.slice(indent + SUBTEST_MARK.length));
    else if (level.name !== undefined && text.startsWith("ok ", indent) && !text.includes("#")) {
      level.name = undefined;
      level.results++;
      this.run.passed("");
      this.#result = { hasFailedChild: false };
    } else return false;
    this.#commented = this.#lastComment = undefined;
    return true;
  }

  /** One line like TAP's proves nothing, so it takes one that follows from the line before it. */
  #isSure(text: string): boolean {
    const [previous, second] = this.host.before();
    const before = previous?.text ?? "";
    const number = (RESULT.exec(text) ?? RESULT.exec(text.slice(text.search(RESULT_BEHIND_PRINT))))?.[3];
    if (number) {
      // Tests print between their results.
      const follows = ({ text }: Line) =>
        number === "1" ? VERSION.test(text) || PLAN.test(text) : RESULT.exec(text)?.[3] === `${Number(number) - 1}`;
      return this.recentLines().some(follows);
    }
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
    return this.#planned !== undefined && (this.#levels[0]?.results ?? 0) >= this.#planned && !this.#levels[0]?.name;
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
    } else if (plan) {
      if (plan[1] === "") this.#planned = Number(plan[2]);
    } else if (total && (this.#planned !== undefined || this.host.partial || this.#opensTotals(total))) {
      this.#totals[WORDS[total[1]] ?? total[1]] = Number(total[2]);
      if (total[1] === "duration_ms") this.tool = "node_test";
    } else if (text.startsWith("Bail out!")) this.run.verdict = text;
    else if (VERSION.test(text)) this.#hasVersion = true;
    else if (text.trim() === "}" && this.#level(text.slice(0, -1)).name) {
      this.#level(text.slice(0, -1)).name = undefined;
    } else return NOISE.test(text) || PERL_ECHO.test(text);
    return true;
  }

  /** Mocha gives its totals before its plan. */
  #opensTotals([, label, count]: string[]): boolean {
    return "tests" in this.#totals || (label === "tests" && Number(count) === this.#levels[0]?.results);
  }

  get #path(): string[] {
    return this.#levels.map(({ name }) => name).filter((name) => name !== undefined);
  }

  #readResult([, indent, not, number, dash, described = ""]: string[]): true {
    const comment = this.#lastComment;
    this.#lastComment = undefined;
    // Vitest gives a suite's result first, and then its tests in braces.
    const opensSuite = described.endsWith(" {") && DIRECTIVE.test(described.slice(0, -2));
    const rest = opensSuite ? described.slice(0, -2) : described;
    const directive = rest.includes("#") ? DIRECTIVE.exec(rest) : null;
    const name = unescape(rest.slice(0, directive?.index));
    const level = this.#level(indent);
    const [children] = this.#levels.splice(indent.length / 4 + 1);
    level.name = undefined;
    // Behind `tail` the first results are missing, and the number says how many.
    level.results = Math.max(level.results + 1, Number(number));
    if (opensSuite) {
      level.name = name;
      this.#result = undefined;
      return true;
    }
    // tape names each test in a comment, and numbers its assertions.
    if (comment && !dash && (this.#hasVersion || this.#planned === undefined)) {
      this.host.claim(comment);
      this.#heading = comment.text.slice(2);
    }
    const suites = this.#path.join(" > ");
    const id = [this.#heading, suites, name || `test ${number}`].filter(Boolean).join(" > ");
    const excuse = directive?.[1] ? "skipped" : directive?.[2] ? "todo" : undefined;
    const isParent = Boolean(children?.results);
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

  /** Mocha has no YAML. It indents the message, and then the stack, which starts with the message again. */
  #readIndentedError(head: Line, failure: Failure): true {
    const holds = (text: string) => text.startsWith("  ") && !RESULT.test(text) && !SUBTEST.test(text);
    return this.openBlock(head, holds, (block) => {
      const restated = block.findIndex((text) => text.endsWith(`: ${head.text.trim()}`));
      const said = new Set(block.slice(Math.max(0, restated)));
      const lines = restated < 0
        ? [head.text, ...block]
        : [...block.slice(restated), ...block.slice(0, restated).filter((text) => !said.has(text))];
      Object.assign(failure, readError(lines));
    });
  }

  /** Most lines of a long run are these, so they are claimed one by one and not collected. */
  #skipYaml(text: string, indent: number): boolean {
    const isInside = indentOf(text) >= indent;
    if (!isInside || text.slice(indent) === "...") this.#skippedIndent = undefined;
    // Node announces every test as a subtest, and times it.
    else if (this.#inSubtest && text.startsWith("duration_ms: ", indent)) this.tool = "node_test";
    return isInside;
  }

  #readYaml(head: Line): true {
    const indent = indentOf(head.text);
    const { failure, hasFailedChild } = this.#result!;
    this.#result = this.#commented = undefined;
    if (!failure) {
      this.#skippedIndent = indent;
      this.#printed.clear();
      return true;
    }
    const yaml = new YamlLines(indent);
    return this.openBlock(head, (text) => yaml.take(text), () => {
      const fields = splitProperties(nestError("actual", nestError("expected", dedent(yaml.lines))));
      if (this.#inSubtest && fields.has("duration_ms")) this.tool = "node_test";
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
        crash ?? readJson(yaml.lines) ?? readFields(fields),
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
    this.run.running = this.#path.join(" > ") || undefined;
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
      this.#lastComment =
      this.#skippedIndent =
      this.#heading =
      this.#harness =
        undefined;
  }
}

/** Collects a YAML block. Vitest does not indent the later lines of a quoted string, so that becomes a block scalar. */
class YamlLines {
  readonly lines: string[] = [];
  readonly #indent: number;
  /** The indentation for the lines of the string that is open. */
  #margin: string | undefined;

  constructor(indent: number) {
    this.#indent = indent;
  }

  take(text: string): boolean | "last" {
    const own = text.slice(this.#indent);
    if (own === "..." && indentOf(text) === this.#indent) return "last";
    if (this.#margin !== undefined) this.#addQuoted(text);
    else if (indentOf(text) < this.#indent) return false;
    else {
      const [, margin, key, value] = OPEN_STRING.exec(own) ?? [];
      const isOpen = key !== undefined && !value.replace(ESCAPED_QUOTES, "").includes('"');
      this.lines.push(isOpen ? `${margin}${key}: |` : own);
      this.#margin = isOpen ? `${margin}  ` : undefined;
      if (isOpen) this.#addQuoted(value);
    }
    return true;
  }

  #addQuoted(text: string): void {
    const closes = text.replace(ESCAPED_QUOTES, "").endsWith('"');
    this.lines.push(this.#margin + unquote(`"${text}${closes ? "" : '"'}`));
    if (closes) this.#margin = undefined;
  }
}

function isTap(text: string): boolean {
  return [VERSION, PLAN, SUBTEST, RESULT, TOTAL, PERL_FAILURE, HARNESS_FILE].some((own) => own.test(text));
}

/** Deno writes its block as one line of JSON. */
function readJson([text, ...others]: readonly string[]): ErrorText | undefined {
  if (others.length > 0 || !text?.startsWith('{"message":')) return;
  try {
    // Its other reporters put this word first, by which its quoted source is known.
    const error = readError(`error: ${stripVTControlCharacters(JSON.parse(text).message)}`.split("\n"));
    return { ...error, message: withoutBoilerplate(error.message.slice("error: ".length)) };
  } catch {
    return;
  }
}

/**
 * Where a compared value is an error, Node does not indent its fields, so they would pass for the failure's own.
 * This puts them under their key, as an error with its stack.
 */
function nestError(key: "expected" | "actual", lines: string[]): string[] {
  const start = lines.indexOf(`${key}:`);
  const errorAt = lines.findIndex((text, index) => index > start && /^\S/.test(text));
  if (start < 0 || !lines[errorAt]?.startsWith("error: ")) return lines;
  // The actual error may be a failed assertion, with an operator of its own.
  const end = key === "actual"
    ? lines.findLastIndex((text) => text.startsWith("operator: "))
    : lines.findIndex((text, index) => index > errorAt && /^(?:actual|operator):/.test(text));
  if (end < errorAt) return lines;
  const fields = splitProperties(lines.slice(errorAt, end));
  const [name = "Error"] = scalar(fields.get("name"));
  const [message, ...rest] = scalar(fields.get("error"));
  const others = [...fields].flatMap(([field, entry]) => READ_FIELDS.test(field) ? [] : entry);
  const nested = [...[...rest, ...others].map((text) => `  ${text}`), ...lines.slice(start + 1, errorAt)];
  const frames = withoutLibraryFrames(framesOf(fields));
  return [...lines.slice(0, start), `${key}: ${name}: ${message}`, ...nested, ...frames, ...lines.slice(end)];
}

/** Reads a failure's YAML block. Fields that it does not know stay as details. */
function readFields(stated: Map<string, string[]>): ErrorText {
  // Vitest puts the name and the message under `error`.
  const [opening, ...mapping] = stated.get("error") ?? [];
  const fields = opening === "error:"
    ? new Map([...stated, ["error", []], ...splitProperties(dedent(mapping))])
    : stated;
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
  const diff = /^Difference\b.*:$/.test(text[0] ?? "") ? text.splice(1) : printed.slice(2 * legend.length);
  const [expected, actual] = [field("expected"), field("actual")];
  if (diff.length === 0 && expected.length > 1 && actual.length > 1 && !fields.has("failureType")) {
    for (const key of ["expected", "actual"]) properties.delete(key);
    legend.push("- expected + actual");
    for (const line of changedStretch(expected, actual)) diff.push(line);
  }
  const error = readError([...text, ...legend, ...framesOf(fields)], properties);
  const source = field("source");
  const marked = source[source.findIndex((line) => /^-*\^$/.test(line)) - 1];
  return { ...error, ...diff.length > 0 && { diff }, ...marked && { statement: [marked.trim()] } };
}

/** Two values as a diff, in which all between their first and last difference counts as changed. */
function changedStretch(expected: string[], actual: string[]): string[] {
  const shorter = Math.min(expected.length, actual.length);
  let [head, tail] = [0, 0];
  while (head < shorter && expected[head] === actual[head]) head++;
  while (head + tail < shorter && expected.at(-1 - tail) === actual.at(-1 - tail)) tail++;
  const marked = (mark: string, lines: string[]) => lines.map((line) => `${mark} ${line}`);
  return [
    ...marked(" ", expected.slice(0, head)),
    ...marked("-", expected.slice(head, expected.length - tail)),
    ...marked("+", actual.slice(head, actual.length - tail)),
    ...marked(" ", expected.slice(expected.length - tail)),
  ];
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

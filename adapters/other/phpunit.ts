import type { Diagnostic, Failure, Host, Line, Reader, ReaderState, Report } from "../types.ts";
import { readPhpunitFailure } from "./phpunit-failure.ts";

const BANNER = /^PHPUnit \S+ (?:#\w+ )?by Sebastian Bergmann/;
const NOISE =
  /^(?:|--|[.FEWRSIDN]+ +\d+ \/ \d+ \( *\d+%\)|\.{2,}|(?:Runtime|Configuration): +\S.*|Summary of (?:non-successful tests|tests with errors, failures, or issues):)$/;
const TIME = /^Time: (?:(\d+):(\d+(?:\.\d+)?)|[^,]+), Memory: /;
const SECTION = /^(?:There (?:was|were) \d+|\d+ tests? triggered \d+) ([\w ]+?)s?:$/;
const VERDICT = /^(?:(?:FAILURES|ERRORS|WARNINGS)!|OK, but .+!)$/;
const TOTALS = /^(?:OK \((\d+) tests?, \d+ assertions?\)|Tests: (\d+), Assertions: \d+(.*)\.|No tests executed!)$/;
const TESTDOX_RESULT = /^ ([✔✘↩☢∅⚠]) (.+)$/;
const TESTDOX_KINDS: Record<string, string> = {
  "✘": "failure",
  "☢": "risky test",
  "∅": "incomplete test",
  "⚠": "warning",
};
const TESTDOX_BODY = /^ {3}[│┐├┊╵┴] ?/;

interface Entry {
  id: string;
  /** The section's word for it: `failure`, `risky test`, `deprecation`. */
  kind: string;
  body: string[];
  testdox?: boolean;
}

export function createReader(host: Host): Reader {
  return new PhpunitReader(host);
}

class PhpunitReader implements Reader {
  state: ReaderState = "idle";
  readonly #host: Host;
  readonly #reports: Report[] = [];
  #run: Report & { failures: Failure[]; diagnostics: Diagnostic[] } | undefined;
  #section: { kind: string; entries: number } | undefined;
  #entry: Entry | undefined;
  #testdoxClass = "";
  #linesSinceBlank = 0;
  /** TestDox lists the failures a second time. */
  readonly #seen = new Set<string>();

  constructor(host: Host) {
    this.#host = host;
  }

  read({ text }: Line): boolean {
    if (!this.#run && BANNER.test(text)) {
      this.#run = { tool: "phpunit", failures: [], diagnostics: [], unfinished: true };
      this.#reports.push(this.#run);
      this.state = "running";
      return true;
    }
    const claimed = this.#run !== undefined && this.#readRun(this.#run, text);
    this.#linesSinceBlank = text === "" ? 0 : this.#linesSinceBlank + 1;
    this.state = this.#entry ? "record" : this.#run ? "running" : "idle";
    return claimed;
  }

  finish(): Report[] {
    this.#closeEntry();
    return this.#reports;
  }

  #readRun(run: Report, text: string): boolean {
    if (this.#entry?.testdox) {
      if (TESTDOX_BODY.test(text)) return this.#entry.body.push(text.replace(TESTDOX_BODY, "")) > 0;
      this.#closeEntry();
    }
    const kind = SECTION.exec(text)?.[1];
    const section = this.#section;
    if (kind || VERDICT.test(text)) {
      this.#closeEntry();
      this.#section = kind ? { kind, entries: 0 } : undefined;
      return true;
    }
    if (section && text.startsWith(`${section.entries + 1}) `)) {
      this.#closeEntry();
      section.entries++;
      this.#entry = { id: text.slice(text.indexOf(" ") + 1), kind: section.kind, body: [] };
      return true;
    }
    const totals = TOTALS.exec(text);
    if (totals && (!this.#entry || this.#entry.body.at(-1) === "") && this.#mayEnd(run, text)) {
      return this.#end(run, totals);
    }
    if (this.#entry) return this.#entry.body.push(text) > 0;
    const time = TIME.exec(text);
    if (time) run.seconds = Number(time[1] ?? 0) * 60 + Number(time[2] ?? 0);
    return Boolean(time) || NOISE.test(text) || this.#readTestdox(text);
  }

  /** Totals before the `Time:` line are a test's own print. */
  #mayEnd(run: Report, text: string): boolean {
    return run.seconds !== undefined || text.startsWith("No tests");
  }

  #readTestdox(text: string): boolean {
    const [, mark, name] = TESTDOX_RESULT.exec(text) ?? [];
    if (!mark) return false;
    const [heading] = this.#host.before();
    if (heading && this.#linesSinceBlank === 1 && /^[A-Z][\w\\ ]*(?:\([\w\\]+\))?$/.test(heading.text)) {
      this.#host.claim(heading);
      this.#testdoxClass = heading.text.replace(/ \(.*/, "");
    }
    if (mark === "✔" || mark === "↩") return true;
    const id = `${this.#testdoxClass} > ${name}`;
    this.#entry = { id, kind: TESTDOX_KINDS[mark], body: [], testdox: true };
    return true;
  }

  #end(run: Report, [text, ok, tests = ok, rest = ""]: RegExpExecArray): true {
    this.#closeEntry();
    const stated = [...rest.matchAll(/, ([\w ]+): (\d+)/g)].map((
      [, word, count],
    ) => [word.toLowerCase(), Number(count)]);
    const { failures = 0, errors = 0, skipped = 0, incomplete = 0, ...issues } = Object.fromEntries(stated);
    const passed = Math.max(0, Number(tests) - failures - errors - skipped - incomplete);
    if (tests) run.counts = { failed: failures, errors, passed, skipped, incomplete, ...issues };
    else run.verdict = text;
    run.unfinished = false;
    this.#run = this.#section = undefined;
    this.#seen.clear();
    return true;
  }

  #closeEntry(): void {
    if (!this.#entry) return;
    const { id, kind, body, testdox } = this.#entry;
    this.#entry = undefined;
    const key = [id, ...body].join("\n");
    if (testdox && this.#seen.has(key)) return;
    if (testdox) this.#seen.add(key);
    while (body.at(-1) === "" || body.at(-1) === "--") body.pop();
    if (/^(?:failure|error|PHPUnit error)$/.test(kind)) {
      this.#run!.failures.push({ id, ...readPhpunitFailure(body) });
      return;
    }
    // An entry is headed by its test's name, by its place, or by its message.
    const named = body.length > 0 && (testdox || /^[\w\\]+::/.test(id));
    const { message, details = [], diff = [], frames = [] } = readPhpunitFailure(named ? body : [id, ...body]);
    const [place, ...callers] = frames.filter(({ library }, index) => !library || index === 0);
    this.#run!.diagnostics.push({
      severity: /skipped|incomplete/.test(kind) ? "note" : "warning",
      code: kind,
      file: place?.file,
      line: place?.line,
      message,
      details: [named ? id : "", ...details, ...diff, ...callers.map(({ file, line }) => `at ${file}:${line}`)].filter(
        Boolean,
      ),
    });
  }
}

import { stripVTControlCharacters } from "node:util";
import { isJavaFrame } from "../../src/formats/traces/java.ts";
import { isFrame } from "../../src/formats/traces/node.ts";
import { FRAME as PYTHON_FRAME } from "../../src/formats/traces/python.ts";
import { PANIC } from "../../src/formats/traces/rust.ts";
import { isDotnetFrame, readDotnetException } from "../../src/formats/traces/dotnet.ts";
import { isLogLine, parseTestLog } from "../go/test-log.ts";
import { readError } from "../js/error.ts";
import { readJvmException } from "../jvm/exception.ts";
import { dedent } from "../kit/mod.ts";
import { readPhpunitFailure } from "../php/phpunit.ts";
import { readPytestTraceback } from "../python/pytest-traceback.ts";
import { readRspecFailure } from "../ruby/rspec-failure.ts";
import { readFailure as readRustFailure } from "../rust/read-failure.ts";
import type { Failure } from "../types.ts";
import { childrenNamed, type XmlElement } from "./xml.ts";

type Fault = Omit<Failure, "id">;

interface Dialect {
  /** Whether a line shows that a body is of this kind. */
  shows(line: string): boolean;
  read(body: string[], name: string, classname: string): Fault | Fault[];
}

const PLACE = /^((?:[A-Za-z]:)?[^\s:]+\.\w+):(\d+)(?::\d+)?(?:: (.*))?$/;

/** The first that fits reads the body. A JVM frame would also pass for JavaScript's. */
const DIALECTS: Dialect[] = [
  { shows: (line) => line.startsWith("E   ") || PYTHON_FRAME.test(line), read: readPython },
  { shows: isJavaFrame, read: (body, _, classname) => readJvmException(body, classname) },
  { shows: isDotnetFrame, read: readDotnetException },
  {
    shows: (line) => isFrame(line) && !line.includes(".rs:") || /^(?:\w*Error: )?expect\(/.test(line),
    read: readJavaScript,
  },
  { shows: (line) => PANIC.test(line), read: (body, name) => readRustFailure(name, body) },
  { shows: (line) => isLogLine(`    ${line}`, false), read: (body) => parseTestLog(body.map((line) => `    ${line}`)) },
  { shows: (line) => line.startsWith("Failure/Error:"), read: readRspec },
  { shows: (line) => /\.php:\d+$/.test(line), read: readPhpunit },
];

/** Runners' own lines in captured output. */
const FRAMING = /^(?:-+ Captured \w+ -+|running 1 test|test result: FAILED\. .*|exit status 1)$/;
const LIBTEST_RECAP = /^test \S+ \.\.\. FAILED\n\nfailures:\n\nfailures:\n.*/m;
/** What tools write where they have no message. */
const PLACEHOLDER = /^(?:failed|failure|test failure|collection failure)?$/i;

/** Reads a `<failure>` or the like of a test. `printer` is the element that holds the captured output. */
export function readFailures(fault: XmlElement, test: XmlElement, printer = test): Failure[] {
  const { name = "", classname = "", file, line } = test.attributes;
  const { message: summary = "", type } = fault.attributes;
  const body = toLines(childrenNamed(fault, "stackTrace")[0]?.text ?? fault.text);
  const stated = PLACEHOLDER.test(summary) || restates(body, summary) ? [] : toLines(summary);
  return readTrace(body, name, classname).map(({ message, details = [], output = [], ...rest }, index) => {
    const [first, ...others] = [...index === 0 ? stated : [], ...message ? [message] : [], ...details];
    const placed = rest.file !== undefined || Boolean(rest.frames?.length);
    return {
      ...rest,
      ...!placed && { file, line: line ? Number(line) : undefined },
      id: toId(classname, name, file),
      testFile: file,
      phase: /^failed on (\w+) with "/.exec(summary)?.[1],
      message: first ?? (summary || type || fault.name),
      details: others,
      output: index === 0 ? readOutput(printer, body).concat(output) : output,
    };
  });
}

/** nextest repeats the body among what the test wrote. */
function readOutput(printer: XmlElement, body: string[]): string[] {
  return childrenNamed(printer, "system-out", "system-err").flatMap(({ text }) => {
    const own = body.length > 1 ? text.replace(body.join("\n"), "") : text;
    return dedent(toLines(own.replace(LIBTEST_RECAP, "")).filter((line) => !FRAMING.test(line)));
  });
}

/** The class is left out where it only repeats the name or the file. Node writes `test` for all. */
function toId(classname: string, name: string, file = ""): string {
  const isFile = file.replace(/\.\w+$/, "").replace(/[\\/]/g, ".").endsWith(classname);
  if (isFile || classname === "test" || name.trim().startsWith(classname.trim())) return name.trim();
  return `${classname}${/^[\w$]+(?:$|[^\w ])/.test(name) ? "." : " > "}${name}`;
}

function toLines(text: string): string[] {
  return dedent(stripVTControlCharacters(text.replaceAll("#x1B[", "\x1b[")).split(/\r?\n/));
}

/** An attribute may have lost its line breaks, and pytest marks the body's lines and wraps a fixture's error. */
function restates(body: string[], summary: string): boolean {
  const stated = toLines(summary.replace(/^failed on \w+ with "([^]*)"$/, "$1"));
  const squeeze = (lines: string[]) => lines.map((text) => text.replace(/^E {3}|\s+/g, "")).join("");
  return squeeze(body).includes(squeeze(stated));
}

/** Reads the body of a `<failure>`, which is whatever the test's own framework prints. At least one fault. */
function readTrace(body: string[], name: string, classname: string): Fault[] {
  const faults = [DIALECTS.find(({ shows }) => body.some(shows))?.read(body, name, classname) ?? []].flat();
  return faults.length > 0 ? faults : [readPlain(body)];
}

function readPlain([first = "", ...details]: string[]): Fault {
  const [, file, line, text] = PLACE.exec(first) ?? [];
  if (!file) return { message: first, details };
  return { file, line: Number(line), message: text || (details.shift() ?? ""), details };
}

/** pytest strips the body, which takes the indentation from a first line of source. */
function readPython([first, ...rest]: string[]): Fault {
  return readPytestTraceback([first.replace(/^(?=@|(?:async )?def )/, "    "), ...rest]);
}

/** Node wraps the test's error in one of its own, as the property `cause`. */
function readJavaScript(body: string[]): Fault {
  const cause = body[0].includes("[ERR_TEST_FAILURE]") ? body.findIndex((line) => line.startsWith("  cause: ")) : -1;
  if (cause < 0) return readError(body);
  return readError([body[cause].replace("cause: ", ""), ...body.slice(cause + 1, -1)]);
}

/** Here the backtrace lacks the `# ` that it has in the console. */
function readRspec(body: string[]): Fault[] {
  const trace = body.findIndex((line) => /^\S+:\d+:in /.test(line));
  return readRspecFailure(body.map((line, index) => trace >= 0 && index >= trace ? `# ${line}` : line));
}

/** The first line names the test, with the values of its data set. */
function readPhpunit(body: string[], name: string): Fault {
  if (!body[0].includes(`::${name}`)) return readPhpunitFailure(body);
  const fault = readPhpunitFailure(body.slice(1));
  const values = body[0].slice(body[0].indexOf(name) + name.length).trim();
  return values ? { ...fault, details: fault.details!.concat(values) } : fault;
}

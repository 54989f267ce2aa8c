import { stripVTControlCharacters } from "node:util";
import { isJavaFrame } from "../../src/formats/traces/java.ts";
import { isFrame } from "../../src/formats/traces/node.ts";
import { FRAME as PYTHON_FRAME } from "../../src/formats/traces/python.ts";
import { PANIC } from "../../src/formats/traces/rust.ts";
import { dotnetTestFile, isDotnetFrame, readDotnetException } from "../../src/formats/traces/dotnet.ts";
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

const PYTEST_ERROR = /^ *E {3}/;
const PLACE = /^((?:[A-Za-z]:)?[^\s:]+\.\w+):(\d+)(?::\d+)?(?:: (.*))?$/;

/** The first that fits reads the body. A JVM frame would also pass for JavaScript's. */
const DIALECTS: Dialect[] = [
  { shows: (line) => PYTEST_ERROR.test(line) || PYTHON_FRAME.test(line), read: readPython },
  { shows: isJavaFrame, read: (body, _, classname) => readJvmException(body, classname) },
  { shows: isDotnetFrame, read: readDotnet },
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
const PLAIN_TYPE = /assert|expectation|comparison|^(?:test(?:Code)?_?)?(?:fail\w*|error|exception)$/i;
const TITLE = /^(\S+\.\w+):(\d+):\d+ (.+)$/;

/** Reads a `<failure>` or the like of a test. `printer` is the element that holds the captured output. */
export function readFailures(fault: XmlElement, test: XmlElement, printer = test): Failure[] {
  const { name = "", classname = "", suite, file: testFile } = test.attributes;
  const { message: summary = "", type, runtime } = fault.attributes;
  const text = childrenNamed(fault, "stackTrace")[0]?.text ?? fault.text;
  // Some writers put the whole trace into the attribute.
  const body = toLines(text.trim() === "" && summary.includes("\n") ? summary : text);
  // Playwright's message is only the test's place and name.
  const title = TITLE.exec(summary);
  const isTitle = title !== null && name.endsWith(title[3]);
  const stated = PLACEHOLDER.test(summary) || isTitle || restates(body, summary) ? [] : toLines(summary);
  const { file = isTitle ? title[1] : undefined, line = isTitle ? title[2] : undefined } = fault.attributes.file
    ? fault.attributes
    : { ...test.attributes, ...fault.attributes };
  const faults = runtime === ".NET" ? [readDotnet(body, name)] : readTrace(body, name, classname);
  return faults.map(({ message, details = [], output = [], ...rest }, index) => {
    const [first, ...others] = [...index === 0 ? stated : [], ...message ? [message] : [], ...details];
    const [, ownFile, ownLine, ownText] = file ? [] : PLACE.exec(stated[0] ?? "") ?? [];
    const placed = rest.file !== undefined || Boolean(rest.frames?.some(({ library }) => !library));
    const label = first !== undefined && addsType(type, [summary, ...body]) ? `${type}: ` : "";
    return {
      ...rest,
      ...!placed && { file: file ?? ownFile, line: Number(line ?? ownLine) || undefined },
      id: suite ? toId(suite, name, testFile, " > ") : toId(classname, name, testFile),
      testFile: testFile ?? rest.testFile,
      phase: /^failed on (\w+) with "/.exec(summary)?.[1],
      message: label + ((!placed && ownText) || first?.trim() || (summary || type || fault.name)),
      details: others,
      output: index === 0 ? readOutput(printer, body).concat(output) : output,
    };
  });
}

/** Whether a fault's type says more than that a check failed, and its text does not name it. */
function addsType(type: string | undefined, lines: string[]): boolean {
  const name = /^(?:[\w$]+(?:\.|::|\\))*([\w$]+)$/.exec(type ?? "")?.[1];
  return name !== undefined && !PLAIN_TYPE.test(name) && !lines.some((line) => line.includes(name));
}

/** nextest repeats the body among what the test wrote. */
function readOutput(printer: XmlElement, body: string[]): string[] {
  return childrenNamed(printer, "system-out", "system-err").flatMap(({ text }) => {
    const own = body.length > 1 ? text.replace(body.join("\n"), "") : text;
    return dedent(toLines(own.replace(LIBTEST_RECAP, "")).filter((line) => !FRAMING.test(line)));
  });
}

/** The class is left out where it only repeats the name or the file. */
function toId(classname: string, name: string, file = "", separator = "."): string {
  const isFile = file.replace(/\.\w+$/, "").replace(/[\\/]/g, ".").endsWith(classname);
  if (isFile || name.trim().startsWith(classname.trim())) return name.trim();
  return `${classname}${/^[\w$]+(?:$|[^\w ])/.test(name) ? separator : " > "}${name}`;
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

/** pytest strips the body, which takes the indentation from a first line of source. Some files are then indented. */
function readPython([first, ...lines]: string[]): Fault {
  const margin = lines.find((line) => PYTEST_ERROR.test(line))?.indexOf("E") ?? 0;
  const rest = lines.map((line) => line.slice(Math.min(margin, line.search(/\S|$/))));
  return readPytestTraceback([first.replace(/^(?=@|(?:async )?def )/, "    "), ...rest]);
}

function readDotnet(body: string[], name: string): Fault {
  const trace = readDotnetException(body);
  return { ...trace, testFile: dotnetTestFile(name, trace.frames) };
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

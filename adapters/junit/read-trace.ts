import { isLogLine, parseTestLog } from "../go/test-log.ts";
import { isFrame } from "../../src/formats/traces/node.ts";
import { readError } from "../js/error.ts";
import { isJvmFrame, readJvmException } from "../jvm/stack-trace.ts";
import { isDotnetFrame, readDotnetTrace } from "../dotnet/test.ts";
import { readPhpunitFailure } from "../php/phpunit.ts";
import { readRspecFailure } from "../ruby/rspec-failure.ts";
import { readPytestTraceback } from "../python/pytest-traceback.ts";
import { FRAME as PYTHON_FRAME } from "../../src/formats/traces/python.ts";
import { PANIC, readFailure as readRustFailure } from "../rust/read-failure.ts";
import type { Failure } from "../types.ts";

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
  { shows: isJvmFrame, read: (body, _, classname) => readJvmException(body, classname) },
  { shows: isDotnetFrame, read: readDotnetTrace },
  {
    shows: (line) => isFrame(line) && !line.includes(".rs:") || /^(?:\w*Error: )?expect\(/.test(line),
    read: readJavaScript,
  },
  { shows: (line) => PANIC.test(line), read: (body, name) => readRustFailure(name, body) },
  { shows: (line) => isLogLine(`    ${line}`, false), read: (body) => parseTestLog(body.map((line) => `    ${line}`)) },
  { shows: (line) => line.startsWith("Failure/Error:"), read: readRspec },
  { shows: (line) => /\.php:\d+$/.test(line), read: readPhpunit },
];

/** Reads the body of a `<failure>`, which is whatever the test's own framework prints. At least one fault. */
export function readTrace(body: string[], name: string, classname: string): Fault[] {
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

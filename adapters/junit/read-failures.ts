import { stripVTControlCharacters } from "node:util";
import type { Failure } from "../types.ts";
import { dedent } from "../kit/mod.ts";
import { readTrace } from "./read-trace.ts";
import { childrenNamed, type XmlElement } from "./xml.ts";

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

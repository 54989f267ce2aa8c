import { readJunit } from "../junit/read-junit.ts";
import { parseXml, type XmlElement } from "../junit/xml.ts";
import type { Failure, Report } from "../types.ts";
import { readPytestTraceback } from "../python-traceback/pytest-traceback.ts";

/** Reads the side file, whose failures hold the same tracebacks that pytest prints. */
export function readPytestJunit(text: string): Report {
  const tests = parseXml(text).children.flatMap((suite) => suite.children);
  const failures = tests.flatMap((test) =>
    test.children.filter(({ name }) => name === "failure" || name === "error").map((fault) => readFault(fault, test))
  );
  return { ...readJunit(text, "pytest"), failures };
}

function readFault({ text, attributes }: XmlElement, test: XmlElement): Failure {
  const { classname, name = "", file, line } = test.attributes;
  // pytest strips the indentation of the first line of source.
  const fault = readPytestTraceback(text.replace(/^(?=@|(?:async )?def )/, "    ").split(/\r?\n/));
  // The file counts the line of a test's definition from zero.
  const definition = line && !fault.file && !fault.frames?.length ? { file, line: Number(line) + 1 } : {};
  const phase = /^failed on (\w+) with /.exec(attributes.message ?? "")?.[1];
  return { ...fault, ...definition, id: classname ? name : "", testFile: file, phase };
}

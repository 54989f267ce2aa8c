import type { Failure, Report } from "../types.ts";
import { readFailure } from "./junit-failure.ts";
import { parseXml, type XmlElement } from "./junit-xml.ts";

/** Reads JUnit or xunit XML as any tool writes it. Throws an error that names the cause for anything else. */
export function readJunit(text: string, tool: string): Report {
  const root = parseXml(text);
  if (root.name !== "testsuites" && root.name !== "testsuite") {
    throw new Error(`not JUnit XML: the root element is <${root.name}>`);
  }
  const counts = { failed: 0, errors: 0, passed: 0, skipped: 0 };
  const failures: Failure[] = [];

  function visit(element: XmlElement): void {
    const faults = element.children.filter(({ name }) => name === "failure" || name === "error");
    for (const fault of faults) {
      counts[fault.name === "failure" ? "failed" : "errors"]++;
      failures.push(readFailure(fault, element));
    }
    if (element.name === "testcase" && faults.length === 0) {
      counts[element.children.some(({ name }) => name === "skipped") ? "skipped" : "passed"]++;
    }
    for (const child of element.children) if (child.name === "testsuite" || child.name === "testcase") visit(child);
  }

  visit(root);
  return { tool, counts, failures };
}

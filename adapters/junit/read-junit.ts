import type { Diagnostic, Failure, Report } from "../types.ts";
import { readFailures } from "./read-failures.ts";
import { flakeWarning } from "../kit/mod.ts";
import { childrenNamed, parseXml, type XmlElement } from "./xml.ts";

/** CTest fails a test that it cannot start, yet writes it as skipped. */
const NOT_STARTED = /^(?:Unable to find|Required Files Missing|Fixture dependency failed)/;

/** Reads JUnit or xunit XML as any tool writes it. Throws an error that names the cause for anything else. */
export function readJunit(text: string, tool: string): Report {
  const root = parseXml(text);
  if (root.name !== "testsuites" && root.name !== "testsuite") {
    throw new Error(`not JUnit XML: the root element is <${root.name}>`);
  }
  const results = new Results();
  results.addSuite(root);
  const { counts, failures, diagnostics } = results;
  return { tool, counts, failures, diagnostics };
}

class Results {
  readonly counts: Record<string, number> = { failed: 0, errors: 0, passed: 0, skipped: 0 };
  readonly failures: Failure[] = [];
  readonly diagnostics: Diagnostic[] = [];
  readonly #shown = new Set<XmlElement>();

  addSuite(suite: XmlElement): void {
    const before = this.failures.length + this.diagnostics.length;
    for (const child of suite.children) {
      if (child.name === "testcase") this.#addCase(child, suite);
      else if (child.name === "testsuite" || child.name === "testsuites") this.addSuite(child);
    }
    this.#addFaults(childrenNamed(suite, "failure", "error"), suite);
    if (this.failures.length + this.diagnostics.length > before) return;

    // A suite that crashed may say so in nothing but its totals.
    for (const [attribute, word] of [["failures", "failed"], ["errors", "errors"]]) {
      const count = Number(suite.attributes[attribute]);
      if (!(count > 0)) continue;
      this.counts[word] += count;
      this.failures.push(readFailures(bareFault(attribute, `${attribute}="${count}"`), suite)[0]);
    }
  }

  #addCase(test: XmlElement, suite: XmlElement): void {
    const { status = "" } = test.attributes;
    const [skipped] = childrenNamed(test, "skipped");
    const [flake] = childrenNamed(test, "flakyFailure", "flakyError");
    const faults = childrenNamed(test, "failure", "error");
    if (faults.length > 0) this.#addFaults(faults, test, suite);
    else if (/^(?:fail|error)/i.test(status)) this.#addFaults([bareFault("failure", status)], test, suite);
    else if (status === "notrun" && NOT_STARTED.test(skipped?.attributes.message ?? "")) {
      this.#addFaults([skipped], test);
    } else if (skipped || /^(?:disabled|notrun|skipped)$/.test(status)) this.counts.skipped++;
    else if (!flake) this.counts.passed++;
    else {
      this.counts.flaky = (this.counts.flaky ?? 0) + 1;
      this.diagnostics.push(flakeWarning(readFailures(flake, test)[0]));
    }
  }

  /** A test counts once, however many of its checks failed. */
  #addFaults(faults: XmlElement[], test: XmlElement, suite?: XmlElement): void {
    if (faults.length === 0) return;
    this.counts[faults[0].name === "failure" ? "failed" : "errors"]++;
    // Gradle captures output by class. It is shown once, with the class's first failure.
    const printer = childrenNamed(test, "system-out", "system-err").length === 0 && suite && !this.#shown.has(suite)
      ? suite
      : test;
    this.#shown.add(printer);
    const failures = faults.flatMap((fault, index) => readFailures(fault, test, index === 0 ? printer : fault));
    for (const failure of failures) this.failures.push(failure);
  }
}

function bareFault(name: string, message: string): XmlElement {
  return { name, attributes: { message }, children: [], text: "" };
}

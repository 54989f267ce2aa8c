import { flakeWarning } from "../kit/mod.ts";
import type { Diagnostic, Failure, Report } from "../types.ts";
import { fromDotnet } from "./dotnet-results.ts";
import { readFailures } from "./read-failures.ts";
import { childrenNamed, parseXml, type XmlElement } from "./xml.ts";

/** CTest fails a test that it cannot start, yet writes it as skipped. */
const NOT_STARTED = /^(?:Unable to find|Required Files Missing|Fixture dependency failed)/;
const FAILED = /^(?:fail|error|crash|timed? ?out|abort)/i;
const SKIPPED = /^(?:skip|disabled|not ?run|suppressed|ignored?$|pending|untested)/i;
/** What tools call a suite that has no name of its own. */
const UNNAMED_SUITE =
  /^(?:|pytest|tests?|(?:test ?)?suites?|default|root suite|(?:mocha|jest|vitest) tests|\(empty\))$/i;
const GO_MARK = /^(?:$|=== [A-Z]+ |--- [A-Z]+: )/;
/** So many suites with a test of one name show how they differ. */
const MAX_NAMESAKES = 50;

/** What tells one suite from another, best first: the names of those around it, its host, its package, its file. */
type Origin = readonly string[];

/** Reads one file of test results. Throws an error that names the cause if it is not one. */
export function readJunit(text: string, tool: string): Report {
  const results = new TestResults();
  results.addFile(text, "");
  return results.toReport(tool);
}

/** The results of one run, from JUnit XML as any tool writes it, and from the files of NUnit, xUnit.net and VSTest. */
export class TestResults {
  readonly #counts: Record<string, number> = { failed: 0, errors: 0, passed: 0, skipped: 0 };
  readonly #failures: { failure: Failure; key: string; origin: Origin }[] = [];
  readonly #diagnostics: Diagnostic[] = [];
  /** The suites that have a test of each class and name. */
  readonly #origins = new Map<string, Origin[]>();
  readonly #shown = new WeakSet<XmlElement>();
  /** How many tests had a fault, also one that was expected or went away. */
  #faulty = 0;

  /** Throws an error that names the cause, and adds nothing, if the text holds no test results. */
  addFile(text: string, fileName: string): void {
    const parsed = parseXml(text);
    const root = fromDotnet(parsed) ?? parsed;
    if (root.name !== "testsuites" && root.name !== "testsuite") {
      throw new Error(`not JUnit, NUnit, xUnit.net or TRX XML: the root element is <${root.name}>`);
    }
    this.#addSuite(root, [], fileName);
  }

  toReport(tool: string): Report {
    const failures = this.#failures.map(({ failure, key, origin }) => {
      const namesakes = this.#origins.get(key) ?? [];
      const label = origin.find((part, index) => namesakes.some((other) => other[index] !== part));
      return label && !failure.id.includes(label) ? { ...failure, id: `${label} > ${failure.id}` } : failure;
    });
    return { tool, counts: this.#counts, failures, diagnostics: this.#diagnostics };
  }

  #addSuite(suite: XmlElement, outer: readonly string[], fileName: string, outerFile?: string): void {
    const { name = "", hostname = "", package: packageName = "", filepath = outerFile, file = filepath } =
      suite.attributes;
    const names = suite.name === "testsuites" || UNNAMED_SUITE.test(name) ? outer : [...outer, name];
    const origin = [names.join(" > "), hostname, packageName, fileName];
    const before = this.#faulty;
    for (const child of suite.children) {
      if (child.name === "testsuite" || child.name === "testsuites") this.#addSuite(child, names, fileName, file);
      if (child.name !== "testcase") continue;
      child.attributes.file ??= file;
      // Node writes `test` for every class.
      if ((child.attributes.classname || "test") === "test") {
        Object.assign(child.attributes, { classname: "", suite: origin[0] });
      }
      this.#addCase(child, suite, origin);
    }
    this.#addFaults(childrenNamed(suite, "failure", "error"), suite, origin);
    if (this.#faulty > before) return;

    // A suite that crashed may say so in nothing but its totals.
    for (const [attribute, word] of [["failures", "failed"], ["errors", "errors"]]) {
      const count = Number(suite.attributes[attribute]);
      if (!(count > 0)) continue;
      this.#count(word, count);
      this.#faulty++;
      const [failure] = readFailures(bareFault(attribute, `${attribute}="${count}"`), suite);
      this.#failures.push({ failure, key: "", origin });
    }
  }

  #addCase(test: XmlElement, suite: XmlElement, origin: Origin): void {
    const { status = "", result = "" } = test.attributes;
    const origins = this.#origins.get(keyOf(test));
    if (!origins) this.#origins.set(keyOf(test), [origin]);
    else if (origins.at(-1) !== origin && origins.length < MAX_NAMESAKES) origins.push(origin);

    const [skipped] = childrenNamed(test, "skipped");
    const [flake] = childrenNamed(test, "flakyFailure", "flakyError");
    const faults = childrenNamed(test, "failure", "error");
    const failedState = [status, result].find((state) => FAILED.test(state));
    if ([skipped?.attributes.type, status, result].includes("todo")) {
      this.#count("todo");
      this.#faulty += faults.length;
    } else if (faults.length > 0 && isOnlyParent(test, faults, suite)) this.#faulty++;
    else if (faults.length > 0) this.#addFaults(faults, test, origin, suite);
    else if (failedState) this.#addFaults([bareFault("failure", failedState)], test, origin, suite);
    else if (status === "notrun" && NOT_STARTED.test(skipped?.attributes.message ?? "")) {
      this.#addFaults([skipped], test, origin);
    } else if (skipped || SKIPPED.test(status) || SKIPPED.test(result)) this.#count("skipped");
    else if (!flake) this.#count("passed");
    else {
      this.#count("flaky");
      this.#faulty++;
      this.#diagnostics.push(flakeWarning(readFailures(flake, test)[0]));
    }
  }

  /** A test counts once, however many of its checks failed. */
  #addFaults(faults: XmlElement[], test: XmlElement, origin: Origin, suite?: XmlElement): void {
    if (faults.length === 0) return;
    this.#count(faults[0].name === "failure" ? "failed" : "errors");
    this.#faulty++;
    // Gradle captures output by class. It is shown once, with the class's first failure.
    const printer = childrenNamed(test, "system-out", "system-err").length === 0 && suite && !this.#shown.has(suite)
      ? suite
      : test;
    this.#shown.add(printer);
    const failures = faults.flatMap((fault, index) => readFailures(fault, test, index === 0 ? printer : fault));
    for (const failure of failures) this.#failures.push({ failure, key: keyOf(test), origin });
  }

  #count(word: string, count = 1): void {
    this.#counts[word] = (this.#counts[word] ?? 0) + count;
  }
}

function keyOf({ attributes: { suite, classname, name, file } }: XmlElement): string {
  return `${file}\n${suite ?? classname}\n${name}`;
}

/** The names in each suite that a failed subtest's name starts with. */
const failedParents = new WeakMap<XmlElement, Set<string>>();

/** Whether a Go test has failed only through a subtest. */
function isOnlyParent({ attributes: { name = "" } }: XmlElement, [{ text }]: XmlElement[], suite: XmlElement): boolean {
  if (!name.startsWith("Test") || text.split("\n").some((line) => !GO_MARK.test(line.trim()))) return false;
  if (!failedParents.has(suite)) {
    const failed = suite.children.filter((test) => childrenNamed(test, "failure", "error").length > 0);
    failedParents.set(
      suite,
      new Set(failed.map(({ attributes: { name = "" } }) => name.slice(0, Math.max(0, name.lastIndexOf("/"))))),
    );
  }
  return failedParents.get(suite)!.has(name);
}

function bareFault(name: string, message: string): XmlElement {
  return { name, attributes: { message }, children: [], text: "" };
}

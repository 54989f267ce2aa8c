// The result files of NUnit 2 and 3, xUnit.net and VSTest (TRX), as the JUnit elements that say the same.
import { childrenNamed, type XmlElement } from "./xml.ts";

const PASSED = /^(?:pass|success|warning|completed)/i;
const NOT_RUN = /^(?:skip|ignored|inconclusive|explicit|not ?(?:run|executed)$|pending)/i;
/** A frame as a system in another language prints it. */
const TRANSLATED_FRAME = /^ *\p{L}+ ([^\s(]+\([^)\n]*\)) \p{L}+ (.+):\p{L}+ (\d+)\.?$/gmu;

/** One test's result, or a fault of a fixture or a run. */
interface Result {
  name?: string;
  outcome?: string;
  message?: string;
  trace?: string;
  output?: string;
  type?: string;
}

/** Undefined where the root is that of no such file. */
export function fromDotnet(root: XmlElement): XmlElement | undefined {
  if (/^test-(?:run|results|suite)$/.test(root.name)) return suite("", fromNunit(root));
  if (root.name === "assemblies") return suite("", childrenNamed(root, "assembly").map(fromXunit));
  if (root.name === "assembly") return fromXunit(root);
  if (root.name === "TestRun") return fromTrx(root);
}

function fromNunit(element: XmlElement, setUpFault?: XmlElement): XmlElement[] {
  const { name = "", fullname = name, type, result, site, success, executed } = element.attributes;
  const failure = find(element, "failure");
  const fault = (of = failure) => ({ message: find(of, "message")?.text, trace: find(of, "stack-trace")?.text });
  if (element.name === "test-case") {
    const outcome = executed === "False" && !failure && result !== "NotRunnable" ? "Skipped" : result;
    // A test whose fixture could not be set up has the message, and the fixture has the trace.
    const { message = find(element, "reason", "message")?.text, trace = fault(setUpFault).trace } = fault();
    const output = find(element, "output")?.text;
    return [
      testCase({
        name: fullname,
        outcome: outcome ?? (success === "True" ? "Success" : "Failure"),
        message,
        trace,
        output,
      }),
    ];
  }
  const inherited = site === "SetUp" || (site === undefined && find(failure, "stack-trace")?.text)
    ? failure
    : setUpFault;
  const children = childrenNamed(element, "test-suite", "test-case", "results").flatMap((child) =>
    fromNunit(child, inherited)
  );
  // No test shows a fault of a tear-down, or of an assembly that could not be loaded.
  if (failure && (site === "TearDown" || children.length === 0)) {
    children.push(faultOutsideTests({ name: fullname, ...fault() }));
  }
  return type === "Assembly" ? [suite(assemblyName(fullname), children)] : children;
}

function fromXunit(assembly: XmlElement): XmlElement {
  const read = (element: XmlElement): Result => ({
    name: element.attributes.name || element.attributes.type,
    outcome: element.attributes.result,
    message: find(element, "failure", "message")?.text,
    trace: find(element, "failure", "stack-trace")?.text,
    output: find(element, "output")?.text,
    type: find(element, "failure")?.attributes["exception-type"]?.replace(/^Xunit\.Sdk\..*/, ""),
  });
  const tests = childrenNamed(assembly, "collection", "class").flatMap((group) => childrenNamed(group, "test"));
  const errors = find(assembly, "errors")?.children ?? [];
  const children = [...tests.map(read).map(testCase), ...errors.map(read).map(faultOutsideTests)];
  return suite(assemblyName(assembly.attributes.name), children);
}

function fromTrx(run: XmlElement): XmlElement {
  const definitions = find(run, "TestDefinitions")?.children ?? [];
  const methods = new Map(definitions.map((test) => [test.attributes.id, find(test, "TestMethod")?.attributes]));
  const assemblies = new Map<string, XmlElement>();
  const withRows = (result: XmlElement): XmlElement[] => {
    const rows = find(result, "InnerResults")?.children ?? [];
    return rows.length > 0 ? rows.flatMap(withRows) : [result];
  };
  const results = (find(run, "Results")?.children ?? []).flatMap(withRows);
  for (const result of results) {
    const { testName = "", testId, outcome } = result.attributes;
    const { className = "", codeBase } = methods.get(testId) ?? {};
    const [owner] = className.split(",");
    const assembly = assemblyName(codeBase);
    if (!assemblies.has(assembly)) assemblies.set(assembly, suite(assembly, []));
    assemblies.get(assembly)!.children.push(testCase({
      name: testName.startsWith(owner) ? testName : `${owner}.${testName}`,
      outcome,
      message: find(result, "Output", "ErrorInfo", "Message")?.text,
      trace: find(result, "Output", "ErrorInfo", "StackTrace")?.text,
      output: ["StdOut", "StdErr"].flatMap((stream) => find(result, "Output", stream)?.text ?? []).join("\n"),
    }));
  }
  // A test host that crashed leaves only a note. xUnit.net also writes one for each failed test.
  const notes = (find(run, "ResultSummary", "RunInfos")?.children ?? [])
    .filter(({ attributes }) => attributes.outcome === "Error").map((note) => find(note, "Text")?.text ?? "");
  const crashes = notes.filter((text) => !text.trimEnd().endsWith("[FAIL]")).map((message) =>
    faultOutsideTests({ message })
  );
  return suite("", [...assemblies.values(), ...crashes]);
}

/** An outcome that is not known to be harmless is a failure. */
function testCase(result: Result): XmlElement {
  const { name, outcome = "", output = "" } = result;
  const mark = PASSED.test(outcome) ? [] : [NOT_RUN.test(outcome) ? element("skipped") : fault("failure", result)];
  return element("testcase", { name, classname: name }, [...mark, element("system-out", {}, [], output)]);
}

function faultOutsideTests(result: Result): XmlElement {
  return element("testcase", { name: result.name, classname: result.name }, [fault("error", result)]);
}

function fault(name: string, { outcome, message, trace = "", type }: Result): XmlElement {
  const frames = trace.replace(TRANSLATED_FRAME, "at $1 in $2:line $3");
  return element(name, { type, runtime: ".NET" }, [], `${message?.trimEnd() || outcome || ""}\n${frames}`);
}

function suite(name: string, children: XmlElement[]): XmlElement {
  return element("testsuite", { name }, children);
}

/** An assembly's name, with its target framework where the path shows one. */
function assemblyName(path = ""): string {
  const parts = path.split(/[\\/]/);
  const framework = parts.findLast((part) => /^net(?:coreapp|standard)?\d/.test(part));
  return parts.at(-1)!.replace(/\.(?:dll|exe)$/i, "") + (framework ? ` (${framework})` : "");
}

function element(
  name: string,
  attributes: XmlElement["attributes"] = {},
  children: XmlElement[] = [],
  text = "",
): XmlElement {
  return { name, attributes, children, text };
}

/** The first element at a path of names. */
function find(start: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  return path.reduce((parent, name) => parent?.children.find((child) => child.name === name), start);
}

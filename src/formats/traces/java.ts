import { formatPlace } from "../../report/places.ts";
import { firstOwnFrame, type Trace, type TraceReader } from "./trace.ts";

/** `at app//shop.Cart.total(Cart.java:5)`, perhaps with a logger's note on the jar. Kotlin's methods may hold spaces. */
const FRAME = /^\s*at ([^\s(]+\.[^.(]+)\(([^():]+)(?::(-?\d+))?\)( ~?\[[^\]]*\])?$/;
/** The second form is AssertJ's, for an exception that it quotes. */
const ELIDED = /^\s*\.\.\.(?: \d+ (?:more|common frames omitted)|\(\d+ remaining lines not displayed - .*\))$/;
const LABEL = /^(\s*)(Caused by|Suppressed):(?: |$)/;
const HEADING = /^\s*(?:Exception in thread ".*?" [\w$.]+|(?:[a-z_][\w$]*\.)+[A-Z][\w$]*)(?::|$)/;
/** How far below its heading an exception's first frame is looked for. */
const MESSAGE_LINES = 40;

const RUNTIME = /^(?:javax?|jakarta|jdk|sun|com\.sun|kotlinx?|scala|groovy|clojure|android|androidx)\./;
/** These only decide where nothing shows which packages are the project's. */
const WELL_KNOWN = new RegExp(
  "^(?:org\\.(?:junit|opentest4j|testng|assertj|hamcrest|mockito|gradle|springframework|hibernate|spockframework" +
    "|codehaus|apache|eclipse|jboss|h2|postgresql|slf4j|yaml|json|scalatest|flywaydb|testcontainers)" +
    "|com\\.(?:google|fasterxml|zaxxer|mysql|intellij)|io\\.(?:kotest|mockk|netty|grpc|micrometer|undertow|vertx|cucumber)" +
    "|net\\.bytebuddy|ch\\.qos|tools\\.jackson|software\\.amazon|worker\\.org|junit|spock|reactor|okhttp3|okio|retrofit2" +
    "|feign|liquibase|akka|picocli|freemarker)\\.",
);
const RELEASED_JAR = /-\d[\d.]*(?:\.[A-Za-z]+\d*)?\.jar\b/;
/** The reversed domain that says whose a package is. Some domains host many projects. */
const DOMAIN =
  /^(?:org\.(?:apache|eclipse|springframework|jetbrains)|com\.google|(?:io|com)\.git(?:hub|lab)|[a-z]{2}\.(?:com?|org|gov|ac)|[a-z]{2}|org|com|net|dev|edu|gov|info)\.[a-z]\w*\./;
/** A test in one of these packages does not show which packages are the project's. */
const TEST_PACKAGE = /^(?:tests?|integration|e2e|steps)\./;

interface Call {
  /** With its package and class. */
  method: string;
  file: string;
  line?: number;
  jar: string;
}

/** One exception of a chain, as printed. */
interface Thrown {
  text: string[];
  calls: Call[];
  /** It is no cause: a suppressed exception, a cause of one, or text that is not understood. */
  isAside: boolean;
}

/** Reads an exception of the JVM from its heading on, with its causes and suppressed exceptions. */
export const readJavaTrace: TraceReader = (lines, start) => {
  if (!HEADING.test(lines[start])) return;
  let end = start;
  do {
    const next = endOfFrames(lines, end);
    if (next === undefined) break;
    end = next;
  } while (LABEL.test(lines[end] ?? ""));
  return end > start ? { trace: parseJavaException(lines.slice(start, end)), end } : undefined;
};

/** Whether a line is a frame of a JVM stack trace, or stands for some. */
export function isJavaFrame(text: string): boolean {
  return FRAME.test(text) || ELIDED.test(text);
}

/** Whether a line is a frame that is surely not the project's. */
export function isJavaLibraryFrame(text: string): boolean {
  const call = parseCall(text);
  return call !== undefined && isLibrary(call, undefined);
}

/** Reads lines that are known to be one exception. `testClass`, with or without its package, shows whose code is whose. */
export function parseJavaException(lines: readonly string[], testClass = ""): Trace {
  const chain = splitChain(lines);
  const owner = findOwner(chain.flatMap(({ calls }) => calls), testClass);
  const toCause = ({ text: [message = "", ...details], calls }: Thrown): Trace => ({
    message: message.trim(),
    details,
    frames: calls.map((call) => {
      const name = call.method.slice(call.method.lastIndexOf(".") + 1);
      return { file: call.file, line: call.line, name, library: isLibrary(call, owner) };
    }),
  });
  const [trace, ...causes] = chain.filter(({ isAside }) => !isAside).map(toCause);
  const asides = chain.filter(({ isAside }) => isAside).map(toCause);
  // A framework that fails to start has no frame of the project's, though its root cause may have.
  const { frames } = [trace, ...causes.toReversed(), ...asides].find(({ frames }) => firstOwnFrame(frames)) ?? trace;
  const remarks = asides.flatMap((aside) => {
    const [own, main] = [firstOwnFrame(aside.frames), firstOwnFrame(frames)];
    const isElsewhere = own && (own.file !== main?.file || own.line !== main.line);
    return [isElsewhere ? `${aside.message} at ${formatPlace(own)}` : aside.message, ...aside.details ?? []];
  });
  return { message: trace.message, details: [...trace.details ?? [], ...remarks], frames, causes };
}

/** The end of the frames under the heading at `start`, if it has any. */
function endOfFrames(lines: readonly string[], start: number): number | undefined {
  let end = start + 1;
  while (end < lines.length && end - start < MESSAGE_LINES && !isJavaFrame(lines[end])) end++;
  if (!isJavaFrame(lines[end] ?? "")) return;
  while (isJavaFrame(lines[end] ?? "")) end++;
  return end;
}

/** Whether an exception's lines so far end inside a quoted value, which may itself hold a stack trace. */
export function endsInQuotes(lines: readonly string[]): boolean {
  return lines.reduce((quotes, text) => quotes + (text.match(/(?<!\\)"/g)?.length ?? 0), 0) % 2 === 1;
}

/** How many lines belong to a message that quotes a stack trace, or else 0. */
function quotedLength(lines: readonly string[]): number {
  const first = lines.findIndex(isJavaFrame);
  if (first < 0 || !endsInQuotes(lines.slice(0, first))) return 0;
  return 1 + lines.findLastIndex((text, at) => at > first && text.startsWith('"') && isJavaFrame(lines[at + 1] ?? ""));
}

function splitChain(printed: readonly string[]): Thrown[] {
  const quoted = quotedLength(printed);
  const lines = printed.slice(quoted);
  const text = printed.slice(0, quoted).filter((line) => !isJavaLibraryFrame(line));
  const chain: Thrown[] = [{ text, calls: [], isAside: false }];
  const margin = Math.max(0, lines[0]?.search(/\S/) ?? 0);
  let isBelowFrames = false;
  for (const line of lines) {
    const { text, calls } = chain.at(-1)!;
    const call = parseCall(line);
    const [label, indent, kind] = LABEL.exec(line) ?? [];
    if (call || ELIDED.test(line)) {
      if (call) calls.push(call);
      isBelowFrames = true;
    } else if ((label && text.length > 0) || (isBelowFrames && line.trim() !== "")) {
      // Gradle indents a cause, and puts its label on a line of its own.
      const awaitsHeading = label === line;
      const isCause = kind === "Caused by" && (awaitsHeading || indent.length <= margin);
      chain.push({
        text: awaitsHeading ? [] : [isCause ? line.slice(label!.length) : line],
        calls: [],
        isAside: !isCause,
      });
      isBelowFrames = false;
    } else if (!isBelowFrames) {
      // A message that starts with a line break says nothing until its second line.
      if (text.length === 1 && /^[\w$.]+(?:Exception|Error): ?$/.test(text[0])) {
        text[0] = `${text[0].trim()} ${line.trim()}`;
      } else text.push(line.slice(Math.min(margin, Math.max(0, line.search(/\S/)))));
    }
  }
  return chain;
}

function parseCall(text: string): Call | undefined {
  const [, method, file, line, jar = ""] = FRAME.exec(text) ?? [];
  if (!method) return;
  return {
    method: method.slice(method.lastIndexOf("/") + 1),
    file,
    line: Number(line) > 0 ? Number(line) : undefined,
    jar,
  };
}

/** The start of the project's package names, by its test's class or its `main`. Empty for the unnamed package. */
function findOwner(calls: readonly Call[], testClass: string): string | undefined {
  const simpleName = /^[\w$]+/.exec(testClass)?.[0];
  const isEntry = ({ method }: Call) =>
    method.split(/[.$]/).slice(0, -1).includes(simpleName!) ||
    (method.endsWith(".main") && !RUNTIME.test(method) && !WELL_KNOWN.test(method));
  const name = /^[a-z]\w*\./.test(testClass) ? testClass : calls.findLast(isEntry)?.method;
  if (name === undefined || TEST_PACKAGE.test(name)) return;
  return DOMAIN.exec(name)?.[0] ?? /^[a-z]\w*\./.exec(name)?.[0] ?? "";
}

/** A project whose packages start with a domain owns no others. One without a domain owns no package that has one. */
function isLibrary({ method, line, jar }: Call, owner: string | undefined): boolean {
  if (line === undefined) return true;
  if (/^[A-Z]/.test(method) || (owner && method.startsWith(owner))) return false;
  if (RUNTIME.test(method) || WELL_KNOWN.test(method) || RELEASED_JAR.test(jar)) return true;
  return owner !== undefined && (DOMAIN.test(owner) || DOMAIN.test(method));
}

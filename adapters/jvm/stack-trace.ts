import { dedent } from "../helpers/dedent.ts";
import type { Failure, Frame } from "../types.ts";

/** `at app//shop.Cart.total(Cart.java:5)`, perhaps with a logger's note on the jar. Kotlin's methods may hold spaces. */
const FRAME = /^\s*at ([^\s(]+\.[^.(]+)\(([^():]+)(?::(-?\d+))?\)(?: ~?\[[^\]]*\])?$/;
const ELIDED = /^\s*\.\.\. \d+ (?:more|common frames omitted)$/;
/** Where there is a message, the type of a failed assertion adds nothing to it. */
const ASSERTION_TYPE =
  /^(?:java\.lang|org\.opentest4j|org\.junit|junit\.framework)\.(?:Assertion(?:Failed)?Error|ComparisonFailure):(?: |$)/;
const RUNTIME = /^(?:javax?|jdk|sun|kotlinx?|scala|groovy|junit|spock|worker\.org\.gradle)\./;
const FRAMEWORK =
  /^(?:org\.(?:junit|opentest4j|testng|assertj|hamcrest|mockito|gradle|springframework|hibernate|spockframework|codehaus|apache\.maven)|com\.(?:sun|google\.common|fasterxml)|net\.bytebuddy|io\.(?:kotest|mockk))\./;
/** The part of a package name that says whose it is. */
const OWNER = /^(?:org\.apache|com\.google|org\.eclipse|(?:io|com)\.github|org|com|net|io)\.[a-z]\w*\./;

/** Whether a line is a frame of a JVM stack trace, or stands for some. */
export function isJvmFrame(text: string): boolean {
  return FRAME.test(text) || ELIDED.test(text);
}

/** Reads an exception as the JVM prints it. `testClass` shows which packages are the project's own. */
export function readJvmException(lines: string[], testClass: string): Pick<Failure, "message" | "details" | "frames"> {
  const owner = OWNER.exec(testClass)?.[0];
  const text: string[] = [];
  const frames: Frame[] = [];
  const seen = new Set<string>();
  let inCause = false;
  for (const line of dedent(lines)) {
    const frame = toFrame(line, owner);
    if (!frame) {
      if (ELIDED.test(line)) continue;
      inCause ||= frames.length > 0;
      // Gradle indents a cause, and puts it on a line of its own.
      if (text.at(-1) === "Caused by:") text[text.length - 1] += ` ${line.trim()}`;
      else if (!inCause || line.trim()) text.push(inCause ? line.replace(/^\s+(?=Caused by:|Suppressed:)/, "") : line);
    } else if (!inCause) frames.push(frame);
    else if (!frame.library && !seen.has(line.trim())) text.push(`  at ${frame.file}:${frame.line}`);
    if (frame) seen.add(line.trim());
  }
  const [first = "", ...rest] = text;
  const stated = dedent([first.replace(ASSERTION_TYPE, ""), ...rest]);
  const [message = first, ...details] = stated;
  return { message: message.trim(), details, frames };
}

function toFrame(text: string, owner: string | undefined): Frame | undefined {
  const [, qualified, file, number] = FRAME.exec(text) ?? [];
  if (!qualified) return undefined;
  const name = qualified.slice(qualified.lastIndexOf("/") + 1);
  const line = Number(number) > 0 ? Number(number) : undefined;
  const foreign = RUNTIME.test(name) || (owner ? OWNER.test(name) : FRAMEWORK.test(name));
  const library = line === undefined || (foreign && !(owner && name.startsWith(owner)));
  return { file, line, name: name.slice(name.lastIndexOf(".") + 1), library };
}

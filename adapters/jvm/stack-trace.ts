import { dedent } from "../kit/mod.ts";
import type { Failure, Frame } from "../types.ts";
import { diffComparedTexts } from "./compared-texts.ts";

/** `at app//shop.Cart.total(Cart.java:5)`, perhaps with a logger's note on the jar. Kotlin's methods may hold spaces. */
const FRAME = /^\s*at ([^\s(]+\.[^.(]+)\(([^():]+)(?::(-?\d+))?\)(?: ~?\[[^\]]*\])?$/;
const ELIDED = /^\s*\.\.\. \d+ (?:more|common frames omitted)$/;
/** Where there is a message, the type of a failed assertion adds nothing to it. */
const ASSERTION_TYPE =
  /^(?:java\.lang|org\.opentest4j|org\.junit|junit\.framework)\.(?:(?:Assertion|AssertionFailed|MultipleFailures)Error|ComparisonFailure):(?: |$)/;
const LISTED_TYPE = /^\t?org\.opentest4j\.AssertionFailedError: /;
const CAUSE = /^\s*(?:Caused by|Suppressed): /;
const RUNTIME = /^(?:javax?|jdk|sun|kotlinx?|scala|groovy|junit|spock|worker\.org\.gradle)\./;
const FRAMEWORK =
  /^(?:org\.(?:junit|opentest4j|testng|assertj|hamcrest|mockito|gradle|springframework|hibernate|spockframework|codehaus|apache\.maven)|com\.(?:sun|google\.common|fasterxml)|net\.bytebuddy|io\.(?:kotest|mockk))\./;
/** The part of a package name that says whose it is. */
const OWNER = /^(?:org\.apache|com\.google|org\.eclipse|(?:io|com)\.github|org|com|net|io)\.[a-z]\w*\./;

interface Thrown {
  text: string[];
  frames: Frame[];
}

/** Whether a line is a frame of a JVM stack trace, or stands for some. */
export function isJvmFrame(text: string): boolean {
  return FRAME.test(text) || ELIDED.test(text);
}

/** Makes a test for the library frames of traces outside any test, such as a compiler's crash. Each keeps its first frame. */
export function deeperLibraryFrames(): (text: string) => boolean {
  let inTrace = false;
  return (text) => {
    const [wasInTrace, frame] = [inTrace, toFrame(text, undefined)];
    inTrace = frame !== undefined;
    return wasInTrace && Boolean(frame?.library);
  };
}

/** Reads an exception as the JVM prints it. `testClass` shows which packages are the project's own. */
export function readJvmException(printed: readonly string[], testClass: string): Omit<Failure, "id"> {
  const [thrown, ...causes] = splitCauses(dedent(printed), OWNER.exec(testClass)?.[0]);
  const [first = "", ...rest] = thrown.text;
  const stated = dedent([first.replace(ASSERTION_TYPE, ""), ...rest]);
  const compared = diffComparedTexts(stated);
  const [message = first, ...details] = compared ? [compared.message] : stated;
  const placeOf = ({ file, line }: Frame) => `${file}:${line}`;
  const places = new Set(thrown.frames.map(placeOf));
  // `assertAll` lists each failed check in its message, and then again with the trace.
  const listed = new Map(details.map((text, index) => [text.trim(), index]));
  for (const { text: [head, ...more], frames } of causes) {
    const own = new Set(frames.filter(({ library }) => !library).map(placeOf).filter((place) => !places.has(place)));
    for (const place of own) places.add(place);
    const at = own.size > 0 ? ` at ${[...own].join(" < ")}` : "";
    const twin = listed.get(head.replace(CAUSE, "").trim());
    if (twin !== undefined) details[twin] += at;
    else for (const text of [head.trim() + at, ...more]) details.push(text);
  }
  const { frames = [] } = [thrown, ...causes].find(({ frames }) => frames.some(({ library }) => !library)) ?? {};
  return {
    message: message.trim(),
    details: details.map((text) => text.replace(LISTED_TYPE, "")),
    frames,
    diff: compared?.diff,
  };
}

function splitCauses(lines: string[], owner: string | undefined): Thrown[] {
  const chain: Thrown[] = [{ text: [], frames: [] }];
  let traced = false;
  for (const line of lines) {
    const frame = toFrame(line, owner);
    const { text, frames } = chain.at(-1)!;
    if (frame || ELIDED.test(line)) {
      if (frame) frames.push(frame);
      traced = true;
    } else if (traced && line.trim() !== "") {
      chain.push({ text: [line], frames: [] });
      traced = false;
    } else if (traced) continue;
    // Gradle puts the label on a line of its own.
    else if (text.length === 1 && text[0].trim() === "Caused by:") text[0] += ` ${line.trim()}`;
    else text.push(line);
  }
  return chain;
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

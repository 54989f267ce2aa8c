import { countEach } from "../../collections.ts";
import { formatPlace } from "../../report/places.ts";
import type { Frame } from "../../report/types.ts";
import { plural } from "../../text/plural.ts";
import { joinCalls, type Trace, type TraceReader } from "./trace.ts";

/** A goroutine's stack in a crash, or one access in a report of a data race. */
export interface Stack {
  heading: string;
  frames: Frame[];
}

export const GOROUTINE = /^(?:goroutine \d+ (?:\w+=\S+ )*\[.+\]|runtime stack):$/;

const CRASH = /^(?:panic: |fatal error: |SIG[A-Z]+: )/;
const STACK_LIMIT = /^runtime: (?:goroutine stack exceeds |sp=0x)/;
const STALL = /^(?:panic: test timed out|fatal error: all goroutines are asleep|SIGQUIT)/;
/** The stack pointer, a fault at the nil address, and the registers. */
const ADDRESSES =
  /^(?:runtime: sp=0x|\[signal SIGSEGV: segmentation violation code=0x[12] addr=0x\w{1,3} |\w{2,6} +0x[\da-f]+$)/;
const CALL = /^ *(?:created by |[^\s(]+\(.*\)$)/;
const PLACE = /^\s+(?<file>\S.*\.(?:go|s|c)):(?<line>\d+)(?: \+0x[\da-f]+)?(?: fp=.*)?$/;
const ELIDED = /^\.\.\.(?:\d+|additional) frames elided\.\.\.$/;
/** How far below a crash's first line its first goroutine is looked for. */
const MESSAGE_LINES = 40;
const DESCRIBED_FRAMES = 4;

const STANDARD_PACKAGES = "archive|bufio|bytes|cmp|compress|container|context|crypto|database|debug|embed|encoding|" +
  "errors|expvar|flag|fmt|go|hash|html|image|index|internal|io|iter|log|maps|math|mime|net|os|path|plugin|reflect|" +
  "regexp|runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time|unicode|unique|weak";
const STANDARD_CALL = new RegExp(`^(?:panic$|(?:${STANDARD_PACKAGES})(?:/|\\.[^/]*$))`);
const STANDARD_FILE = new RegExp(`(?:^|/src/)(?:${STANDARD_PACKAGES})/`);
const DEPENDENCY = /@v\d+\.\d+\.\d|(?:^|[\\/])vendor[\\/]|^_testmain\.go$/;

/** Reads a panic or a fatal error of the runtime, with all the goroutines under it. */
export const readGoTrace: TraceReader = (lines, start) => {
  if (!CRASH.test(lines[start]) && !STACK_LIMIT.test(lines[start])) return;
  const first = lines.slice(start, start + MESSAGE_LINES).findIndex((text) => GOROUTINE.test(text));
  if (first < 0) return;
  let end = start + first;
  for (let index = end; index < lines.length; index++) {
    if (placeOfCall(lines, index)) index++;
    else if (lines[index] === "") continue;
    else if (![GOROUTINE, ELIDED, ADDRESSES].some((pattern) => pattern.test(lines[index]))) break;
    end = index + 1;
  }
  return { trace: parseGoCrash(lines.slice(start, end)), end };
};

/** The index of the first line of the crash with which these lines end, or -1. */
export function findGoCrash(lines: readonly string[]): number {
  const lastStack = lines.findLastIndex((text) => GOROUTINE.test(text));
  let start = lines.findLastIndex((text, index) => index < lastStack && CRASH.test(text));
  while (STACK_LIMIT.test(lines[start - 1] ?? "")) start--;
  return start;
}

/** Finds a panic that starts in the middle of a line, after a print without a final newline. */
export function findGluedPanic(lines: readonly string[]): { index: number; column: number } | undefined {
  const stack = lines.findLastIndex((text) => GOROUTINE.test(text));
  // The runtime leaves a line empty above its stack. A program that has recovered prints one through `debug.Stack`.
  if (lines[stack - 1] !== "" || lines[stack + 1]?.startsWith("runtime/debug.")) return;
  const index = stack - (lines[stack - 2]?.startsWith("[signal ") ? 3 : 2);
  const column = lines[index]?.indexOf("panic: ") ?? -1;
  return column > 0 ? { index, column } : undefined;
}

/** Reads lines that are known to be one crash. Its frames are those of the goroutine at fault. */
export function parseGoCrash(lines: readonly string[]): Trace {
  const first = Math.max(0, lines.findIndex((text) => CRASH.test(text)));
  const message = lines[first].replace(/ \[recovered(?:, repanicked)?\]$/, "");
  const { stacks, rest } = parseStacks(lines.toSpliced(first, 1), GOROUTINE);
  const goroutines = stacks.filter(({ heading }) => heading.startsWith("goroutine")).map(withoutNumber);
  const details = rest.filter((text) => text !== `\t${message}` && !ADDRESSES.test(text));

  // In a stall the first goroutine is only the one that noticed. The clue is where the others wait.
  const isStall = STALL.test(message);
  const suspects = isStall ? goroutines.filter(hasOwnFrame) : goroutines.slice(0, 1);
  const main = suspects.find(({ frames }) => findGoTest(frames)) ?? suspects[0];
  if (main && isStall) details.push(main.heading.slice(0, -1));
  const alike = countEach(suspects.filter((stack) => stack !== main).flatMap(describeStack));
  for (const [text, count] of alike) details.push(count > 1 ? `${text} ×${count}` : text);
  const idle = goroutines.length - suspects.length;
  if (idle > 0) details.push(`… ${plural(idle, "other goroutine")}`);
  return { message, details, frames: main?.frames ?? [] };
}

/** The outermost test function among these frames. */
export function findGoTest(frames: readonly Frame[]): string | undefined {
  const names = frames.map(({ name }) => /^(?:created by )?((?:Test(?!Main\b)|Benchmark|Fuzz|Example)\w*)/.exec(name!));
  return names.findLast(Boolean)?.[1];
}

/** Splits lines into stacks, each under a line that matches `heading`. `rest` is the text that is part of none. */
export function parseStacks(lines: readonly string[], heading: RegExp): { stacks: Stack[]; rest: string[] } {
  const stacks: Stack[] = [];
  const rest: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const text = lines[index];
    const frames = stacks.at(-1)?.frames;
    const place = frames && placeOfCall(lines, index);
    if (heading.test(text)) stacks.push({ heading: text, frames: [] });
    else if (place) {
      index++;
      const frame = toFrame(text.trim(), place.file, Number(place.line));
      const previous = frames.at(-1);
      if (previous?.file !== frame.file || previous.line !== frame.line) frames.push(frame);
    } else if (text !== "" && !ELIDED.test(text)) rest.push(text);
  }
  return { stacks, rest };
}

/** The place of the frame whose two lines, a call and its place, start at this index. */
export function placeOfCall(lines: readonly string[], index: number): Record<string, string> | undefined {
  return CALL.test(lines[index] ?? "") ? PLACE.exec(lines[index + 1] ?? "")?.groups : undefined;
}

/** A stack on one line, by its own frames; nothing where it has none. */
export function describeStack({ heading, frames }: Stack): string[] {
  const own = frames.filter(({ library }) => !library).map((frame) => `${formatPlace(frame)} ${frame.name}`);
  return own.length > 0 ? [`${heading} ${joinCalls(own, DESCRIBED_FRAMES)}`] : [];
}

/** `example.com/shop/cart.(*Cart).Add(0x1, …)` is named `(*Cart).Add`: the file says which package. */
function toFrame(text: string, file: string, line: number): Frame {
  const call = text.replace(/ in goroutine \d+$/, "");
  const creator = call.startsWith("created by ") ? "created by " : "";
  const qualified = call.slice(creator.length, call.endsWith(")") ? call.lastIndexOf("(") : undefined);
  const name = creator + qualified.slice(qualified.indexOf(".", qualified.lastIndexOf("/")) + 1);
  // Go may be installed anywhere, so the standard library is known by its call and file together.
  const library = DEPENDENCY.test(file) || (STANDARD_CALL.test(qualified) && STANDARD_FILE.test(file));
  return { file, line, name, library };
}

function hasOwnFrame({ frames }: Stack): boolean {
  return frames.some(({ library, name }) => !library && name !== "TestMain");
}

/** Without its number, a goroutine reads the same as others that wait in the same place. */
function withoutNumber({ heading, frames }: Stack): Stack {
  return { heading: `goroutine ${heading.slice(heading.indexOf("["))}`, frames };
}

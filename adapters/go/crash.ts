import type { Frame } from "../types.ts";
import { describeStack, GOROUTINE, parseStacks, type Stack } from "./stacks.ts";

/** A panic, a fatal error of the runtime or a timeout, any of which ends a package's tests. */
export interface Crash {
  /** The index of its first line. */
  start: number;
  message: string;
  details: string[];
  frames: Frame[];
  /** The test that the crash itself names. */
  test?: string;
  /** The testing package caught it, and so has just reported the test as failed. */
  wasCaught: boolean;
}

const START = /^(?:panic: |fatal error: |SIG[A-Z]+: )/;
const STACK_LIMIT = /^runtime: (?:goroutine stack exceeds |sp=0x)/;
const ADDRESSES =
  /^(?:runtime: sp=0x|\[signal SIGSEGV: segmentation violation code=0x1 addr=0x\w{1,3} |\w{2,6} +0x[\da-f]+$)/;
const RUNNING_TEST = /^\t\t(\S+) \([\dhms.]+\)$/;
const STALL = /^(?:panic: test timed out|fatal error: all goroutines are asleep|SIGQUIT)/;

/** Finds the crash with which these lines end. */
export function parseCrash(lines: readonly string[]): Crash | undefined {
  const lastStack = lines.findLastIndex((text) => GOROUTINE.test(text));
  const first = lines.findLastIndex((text, index) => index < lastStack && START.test(text));
  if (first < 0) return;
  let start = first;
  while (STACK_LIMIT.test(lines[start - 1] ?? "")) start--;

  const message = lines[first].replace(/ \[recovered(?:, repanicked)?\]$/, "");
  const { stacks, rest } = parseStacks([...lines.slice(start, first), ...lines.slice(first + 1)], GOROUTINE);
  const goroutines = stacks.filter(({ heading }) => heading.startsWith("goroutine"));
  // In a stall the first goroutine is only the one that noticed. The clue is where the others wait.
  const suspects = STALL.test(message) ? goroutines.filter(hasOwnFrame) : goroutines.slice(0, 1);
  const main = suspects.find(findTest) ?? suspects[0];
  const others = suspects.filter((stack) => stack !== main).map(withoutId).flatMap(describeStack);

  const running = rest.flatMap((text) => RUNNING_TEST.exec(text)?.[1] ?? []);
  const innermost = running.filter((name, index) => !running[index + 1]?.startsWith(`${name}/`));
  const saysMore = (text: string) =>
    text !== `\t${message}` && !ADDRESSES.test(text) &&
    !(innermost.length === 1 && (text === "\trunning tests:" || RUNNING_TEST.test(text)));
  const waiting = main && STALL.test(message) ? [withoutId(main).heading.slice(0, -1)] : [];
  return {
    start,
    message,
    details: [...rest.filter(saysMore), ...waiting, ...new Set(others)],
    frames: main?.frames ?? [],
    test: innermost.length === 1 ? innermost[0] : main && findTest(main),
    wasCaught: Boolean(
      main?.frames.some(({ name }) => /^(?:tRunner\.func|fRunner\.func|runExample\.func)/.test(name!)),
    ),
  };
}

function hasOwnFrame({ frames }: Stack): boolean {
  return frames.some(({ library, name }) => !library && name !== "TestMain");
}

function findTest({ frames }: Stack): string | undefined {
  const names = frames.map(({ name }) => /^(?:created by )?((?:Test(?!Main\b)|Benchmark|Fuzz|Example)\w*)/.exec(name!));
  return names.findLast(Boolean)?.[1];
}

/** Without its number, a goroutine reads the same as others that wait in the same place. */
function withoutId({ heading, frames }: Stack): Stack {
  return { heading: `goroutine ${heading.slice(heading.indexOf("["))}`, frames };
}

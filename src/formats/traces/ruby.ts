// Backtraces as Ruby and its test runners print them.
import type { Frame } from "../../report/types.ts";
import { dedent } from "../../text/dedent.ts";
import type { FoundTrace, Trace } from "./trace.ts";

const FRAME = /^((?:[A-Z]:)?(?:<internal:)?[^:\s][^:]*):(\d+)(?::in [`'](.*)')?$/;
const HEADLINE = /^([^\s:][^:]*(?::[^:]+)?:\d+:in [`'][^']*'): (.*)$/;
const ERROR_CLASS = / \([A-Z][\w:]*\)$/;
const CALLER = /^\tfrom (.+)$/;
const ELISION = /^\t \.\.\. \d+ levels\.\.\.$/;
const CARETS = /^ *\^+$/;
const LIBRARY = /\/(?:gems|lib\/ruby|vendor_ruby)\/|^<internal:|\bbin\/(?:rspec|bundle|rake|rails)$/;
/** How far below an error's first line its first caller may stand. */
const MAX_MESSAGE_LINES = 40;

/** Reads `file:line:in 'method'`. */
export function parseRubyFrame(text: string): Frame | undefined {
  const [, file, line, label] = FRAME.exec(text) ?? [];
  if (!file) return undefined;
  const name = label?.replace(/^(?:(?:block|rescue|ensure) (?:\(\d+ levels\) )?in )+/, "");
  return { file, line: Number(line), name: name?.startsWith("<") ? undefined : name, library: LIBRARY.test(file) };
}

/** Ruby gives a built-in method, such as `each`, the place of its caller. Only the one that raised tells anything. */
export function withoutBuiltIns(frames: readonly Frame[]): Frame[] {
  return frames.filter(({ file, line, name, library }, index) => {
    const caller = frames[index + 1];
    return index === 0 || library || file !== caller?.file || line !== caller.line || name === caller.name;
  });
}

/** Reads an uncaught error, and the causes that Ruby prints after it. */
export function readRubyTrace(lines: readonly string[], start: number): FoundTrace | undefined {
  const chain: Trace[] = [];
  let end = start;
  for (let found = readError(lines, end); found; found = readError(lines, end)) {
    chain.push(found.trace);
    end = found.end;
  }
  const [error, ...causes] = chain;
  return error && { trace: { ...error, causes }, end };
}

function readError(lines: readonly string[], start: number): FoundTrace | undefined {
  const [, origin, message] = HEADLINE.exec(lines[start] ?? "") ?? [];
  const first = origin && ERROR_CLASS.test(message) ? parseRubyFrame(origin) : undefined;
  if (!first) return undefined;
  const below = lines.slice(start + 1, start + 1 + MAX_MESSAGE_LINES);
  const next = below.findIndex((text) => CALLER.test(text) || HEADLINE.test(text));
  const details = next >= 0 && CALLER.test(below[next]) ? below.slice(0, next) : [];
  let end = start + 1 + details.length;
  const frames = [first];
  for (; end < lines.length; end++) {
    const frame = parseRubyFrame(CALLER.exec(lines[end])?.[1] ?? "");
    if (frame) frames.push(frame);
    else if (!ELISION.test(lines[end])) break;
  }
  const { rest, statement } = splitHighlight(details, first);
  return { trace: { message, details: dedent(rest), frames: withoutBuiltIns(frames), statement }, end };
}

/** Separates a message from the source that Ruby marks in it. The source counts only where `origin` is the project's. */
export function splitHighlight(lines: readonly string[], origin?: Frame): { rest: string[]; statement?: string[] } {
  const carets = lines.findIndex((text) => CARETS.test(text));
  if (carets < 1) return { rest: [...lines] };
  return { rest: lines.toSpliced(carets - 1, 2), statement: origin?.library ? undefined : [lines[carets - 1]] };
}

/** The file of the test that these frames ran in. Hooks and helpers may stand further out. */
export function rubyTestFile(frames: readonly Frame[]): string | undefined {
  return frames.findLast(({ file, library }) => !library && /(?:_spec|_test|\btest_\w+(?<!helper))\.rb$/.test(file))
    ?.file;
}

import { dedent } from "../../text/dedent.ts";
import type { Frame } from "../../report/types.ts";

/** One exception of a chain. */
export interface Raised {
  /** Outermost first, as Python prints them. */
  frames: Frame[];
  /** The exception's type and message, on one or more lines. */
  text: string[];
}

const CHAIN_LINK =
  /^(?:The above exception was the direct cause of the following exception|During handling of the above exception, another exception occurred):$/;
const LIBRARY = /[\\/](?:site|dist)-packages[\\/]|[\\/]lib(?:64)?[\\/]py(?:thon|py)\d|\\Lib\\|^<|[\\/]bin[\\/]pytest$/;

/** Whether a file belongs to Python or to an installed package. */
export function isLibrary(file: string): boolean {
  return LIBRARY.test(file);
}

export function toFrame(file: string, line: string, name?: string): Frame {
  return {
    file,
    line: Number(line),
    name: name === "<module>" ? undefined : name,
    library: isLibrary(file) || undefined,
  };
}

/** Splits a traceback into the lines of each exception, causes first. */
export function splitChain(lines: readonly string[]): string[][] {
  const parts: string[][] = [[]];
  for (const line of lines) {
    if (CHAIN_LINK.test(line)) parts.push([]);
    else parts.at(-1)!.push(line);
  }
  return parts;
}

/** An exception as lines of details: `caused by KeyError: 'id' at shop/cart.py:7`. */
export function describe(label: string, { frames, text }: Raised): string[] {
  const [message, ...details] = text.filter((line) => line.trim() !== "");
  const places = new Set(frames.filter(({ library }) => !library).map(({ file, line }) => `${file}:${line}`).reverse());
  return [`${label} ${message}${places.size > 0 ? ` at ${[...places].join(" < ")}` : ""}`, ...details];
}

const OPENING = /^(?:Exception Group )?Traceback \(most recent call last\):$/;
const GROUP_OPENING = /^ {2}\+ Exception Group Traceback /;
const GROUP_RULE = /^ +\+(?:-\+)?-{16}(?: (\d+|\.\.\.) )?-+$/;
const GROUP_MARGIN = /^ +[|+](?: |$)/;
const THREAD_HEADING = /^~+ Stack of .* ~+$/;
const SOURCE = /^(?: {4}| {2}\[Previous line repeated \d+ more times?\]$)/;

/** A frame of a traceback or, without the second comma, of a stack dump. */
export const FRAME = /^ {2}File "([^"]+)", line (\d+)(?:,? in (.+))?$/;

/** Reads a traceback as Python itself prints it. Causes come first. */
export function readTraceback(lines: readonly string[]): Raised[] {
  return splitChain(lines).map((part) => part.some((line) => GROUP_OPENING.test(line)) ? readGroup(part) : read(part));
}

/** Text that holds tracebacks, as a log does, without their library frames and carets. */
export function withoutLibraryFrames(lines: readonly string[]): string[] {
  let frame: string | undefined;
  const kept = lines.filter((line) => {
    frame = FRAME.exec(line)?.[1] ?? (line.startsWith("    ") ? frame : undefined);
    return frame === undefined || !(isLibrary(frame) || /^ +[~^]+$/.test(line));
  });
  // pytest-timeout dumps every thread, each under a heading.
  return kept.filter((line, index) => !THREAD_HEADING.test(line) || FRAME.test(kept[index + 1] ?? ""));
}

function read(lines: readonly string[]): Raised {
  const raised: Raised = { frames: [], text: [] };
  // Whatever broke into the frames is kept, but must not pass for the message.
  let strays: string[] = [];
  let text: string[] = [];
  let quoted = false;
  for (const line of lines) {
    // An exception's message may hold a traceback of its own, as from another process.
    quoted ||= raised.frames.length > 0 && text.length > 0 && line.includes("Traceback (most recent call last)");
    const frame = quoted ? null : FRAME.exec(line);
    if (frame) {
      raised.frames.push(toFrame(frame[1], frame[2], frame[3]));
      if (text.length > 0) [strays, text] = [strays.concat(text), []];
    } else if (quoted || text.length > 0) {
      if (quoted || !OPENING.test(line)) text.push(line);
    } else if (line !== "" && !OPENING.test(line) && !(raised.frames.length > 0 && SOURCE.test(line))) text.push(line);
  }
  raised.text = [...dedent(text), ...strays];
  return raised;
}

/** The members of an exception group, nested ones too, become lines of its text. */
function readGroup(lines: readonly string[]): Raised {
  const parts = [{ label: "", lines: [] as string[] }];
  for (const line of lines) {
    const rule = GROUP_RULE.exec(line);
    if (!rule) parts.at(-1)!.lines.push(line.replace(GROUP_MARGIN, ""));
    else if (rule[1]) parts.push({ label: `${rule[1]}:`, lines: [] });
  }
  const group = read(parts[0].lines);
  const members = parts.slice(1).flatMap(({ label, lines }) =>
    splitChain(lines).map(read).reverse().flatMap((raised, index) => describe(index ? "caused by" : label, raised))
  );
  return { frames: group.frames, text: [...group.text, ...members] };
}

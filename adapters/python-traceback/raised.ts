import type { Failure, Frame } from "../types.ts";
import { readExplanation } from "./explanation.ts";

/** One exception of a chain. */
export interface Raised {
  /** Outermost first, as Python prints them. */
  frames: Frame[];
  /** The exception's type and message, on one or more lines. */
  text: string[];
}

/** All of a failure but the name of its test. */
export type Fault = Omit<Failure, "id">;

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

/** The last exception is the failure. Its causes follow in the details, each with the project's own frames. */
export function toFault(chain: readonly Raised[]): Fault {
  const [last, ...causes] = chain.filter(({ frames, text }) => frames.length + text.length > 0).reverse();
  if (!last) return { message: "" };
  const fault = readExplanation(last.text);
  const details = [...fault.details ?? [], ...causes.flatMap((cause) => describe("caused by", cause))];
  // A comprehension, or a function that calls itself, is on the stack twice with one place.
  const frames = last.frames.filter(({ file, line }, index, all) =>
    all[index - 1]?.file !== file || all[index - 1].line !== line
  );
  return { ...fault, details, frames: frames.reverse() };
}

/** An exception as lines of details: `caused by KeyError: 'id' at shop/cart.py:7`. */
export function describe(label: string, { frames, text }: Raised): string[] {
  const { message, details = [], diff = [] } = readExplanation(text);
  const places = new Set(frames.filter(({ library }) => !library).map(({ file, line }) => `${file}:${line}`).reverse());
  return [`${label} ${message}${places.size > 0 ? ` at ${[...places].join(" < ")}` : ""}`, ...details, ...diff];
}

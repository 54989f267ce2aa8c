import type { Holds } from "../kit/mod.ts";
import { isDependency, isFrame, parseFrame } from "./error/frame.ts";

/** Holds an error as Node prints it: any text, then frames and perhaps properties. */
export function printedError(): Holds {
  let traced = false;
  return (text) => {
    if (traced && text === "}") return "last";
    traced ||= isFrame(text);
    return !traced || text.startsWith("  ");
  };
}

/** The rules around the coverage table of Jest and Vitest. Its rows stay as they are. */
export const COVERAGE_RULE = /^-{4,}(?:\|-{4,}){5}\|?$/;

/** A logged error comes with the runner's own frames. */
export function withoutLibraryFrames(lines: string[]): string[] {
  return lines.filter((text) => {
    const frame = parseFrame(text);
    return frame === undefined || (frame !== null && !isDependency(frame));
  });
}

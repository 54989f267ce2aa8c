import { realpathSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { ownProgram } from "../runtime/own-program.ts";
import { shellQuote } from "../text/shell-quote.ts";

/** The words that start this very cartoon from any folder and with any `PATH`. */
export function ownCommand(): string[] {
  const words = ownProgram();
  if (words.length === 1) return [linkOnPath(words[0]) ?? words[0]];
  // A launcher of the sources has given its own name.
  return process.argv0.endsWith("/cartoon") ? [resolve(process.argv0)] : words;
}

/** This very cartoon as one would type it. */
export function typedCommand(): string {
  const own = ownCommand();
  return linkOnPath(own.at(-1)!) ? "cartoon" : own.map(shellQuote).join(" ");
}

/** The `cartoon` on the `PATH`, if it is this file. A package manager's link outlives the version it points to. */
function linkOnPath(file: string): string | undefined {
  const candidates = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute).map((dir) => join(dir, "cartoon"));
  return candidates.find((candidate) => {
    try {
      return realpathSync(candidate) === realpathSync(file);
    } catch {
      return false;
    }
  });
}

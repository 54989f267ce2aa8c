import { readFileSync, rmSync } from "node:fs";

/** What a piped tool has left for the `tail` or `head` that reads it. */
export interface Note {
  cwd: string;
  argv: string[];
  exit: number;
}

/** Reads a note and removes it. Undefined unless exactly one tool wrote to the pipe, and has ended. */
export function takeNote(path: string): Note | undefined {
  try {
    const [cwd, count, ...rest] = readFileSync(path, "utf8").split("\0").slice(0, -1);
    rmSync(path);
    return rest.length === Number(count) + 1 ? { cwd, argv: rest.slice(0, -1), exit: Number(rest.at(-1)) } : undefined;
  } catch {
    return undefined;
  }
}

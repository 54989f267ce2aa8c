// Reading a TOML file that a user wrote, and checking its values.
import { statSync } from "node:fs";
import { parse, TomlError } from "smol-toml";
import { clip } from "../text/clip.ts";
import { messageOf } from "../text/message-of.ts";
import { printable } from "../text/printable.ts";
import { readText } from "./read-text.ts";

const FILE_BYTES = 1 << 20;
const WARNING_CHARS = 200;

/** Reads a file. What it throws says in one line what is wrong, and where. */
export function readToml(path: string): { source: string; document: Record<string, unknown> } {
  try {
    // A link to a device would be read for ever.
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > FILE_BYTES) throw new Error(`it is larger than ${FILE_BYTES >> 20} MB`);
    const source = readText(path);
    return { source, document: parse(source) };
  } catch (error) {
    throw new Error(`${error instanceof TomlError ? `line ${error.line}: ` : ""}${messageOf(error).split("\n")[0]}`);
  }
}

/** A warning of one short line, whatever the file holds. */
export function warningAbout(path: string, problem: string): string {
  return printable(`${path}: ${clip(problem, WARNING_CHARS)}`).replaceAll("\n", "\\n");
}

/** Returns the value to use, or throws what was expected. */
export type Check = (value: unknown) => unknown;

export function expect(what: string, holds: (value: unknown) => boolean): Check {
  return (value) => {
    if (!holds(value)) throw new Error(`must be ${what}`);
    return value;
  };
}

export const oneOf = (...words: string[]) =>
  expect(`one of ${words.join(", ")}`, (value) => words.includes(value as string));
export const count = expect("a whole number, 0 or more", (value) => Number.isInteger(value) && (value as number) >= 0);
export const positive = expect("a number above 0", (value) => typeof value === "number" && value > 0);
export const flag = expect("true or false", (value) => typeof value === "boolean");
export const text = expect("a string", (value) => typeof value === "string");
export const texts = expect(
  "a list of strings",
  (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
);
export const patterns: Check = (value) =>
  (texts(value) as string[]).map((source) =>
    source.startsWith("(?i)") ? new RegExp(source.slice(4), "i") : new RegExp(source)
  );

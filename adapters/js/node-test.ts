// What both reporters of `node --test` need.
import { originAt, toPath } from "../../src/formats/traces/node.ts";
import type { Failure, Host, Line } from "../types.ts";
import { type ErrorText, readError } from "./error.ts";

const KEPT_LINES = 1000;

/** What test files printed since the last result. It stays unclaimed, unless it is the error that ended a file. */
export class PrintedLines {
  #entries: { line: Line; text: string }[] = [];

  add(line: Line, text = line.text): void {
    this.#entries.push({ line, text });
    if (this.#entries.length > 2 * KEPT_LINES) this.#entries = this.#entries.slice(-KEPT_LINES);
  }

  clear(): void {
    this.#entries = [];
  }

  /** Claims the uncaught error with which Node ended a test file: from the place above it to the version below. */
  claimCrash(host: Host): ErrorText | undefined {
    const texts = this.#entries.map(({ text }) => text);
    const end = texts.findLastIndex((text) => /^Node\.js v\d/.test(text));
    const start = texts.findLastIndex((_, index) => index < end && originAt(texts, index));
    if (start < 0) return;
    for (const { line } of this.#entries.slice(start, end + 1)) host.claim(line);
    return readError(texts.slice(start, end));
  }
}

/** Adds where a test is declared, `file:line:column`. That is its place if no frame leads to the project. */
export function locate(failure: Failure, location: string): void {
  const [, path, line] = /^(.+):(\d+):\d+$/.exec(location) ?? [];
  if (!path) return;
  const file = toPath(path);
  failure.testFile = file;
  // A file that fails as a whole is reported as a test named after it.
  if (line === "1" && (file.endsWith(failure.id) || failure.id.endsWith(file))) failure.id = "";
  else if ((failure.frames ?? []).every(({ library }) => library)) failure.frames = [{ file, line: Number(line) }];
}

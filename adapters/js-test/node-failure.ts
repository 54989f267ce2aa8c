import type { Failure, Host, Line } from "../types.ts";
import { findCrash } from "./error/crash.ts";
import { toPath } from "./error/frame.ts";
import type { ErrorText } from "./error/read-error.ts";

/** Claims and reads the error with which a test file ended, among the lines that it printed. */
export function claimCrash(host: Host, lines: readonly Line[], texts: readonly string[]): ErrorText | undefined {
  const crash = findCrash(texts);
  for (const line of crash ? lines.slice(crash.start, crash.end) : []) host.claim(line);
  return crash?.error;
}

/** Adds where a test is declared, `file:line:column`. That is its place if no frame leads to the project. */
export function locate(failure: Failure, location: string): void {
  const [, path, line] = /^(.+):(\d+):\d+$/.exec(location) ?? [];
  if (!path) return;
  const file = failure.testFile = toPath(path);
  // A file that fails as a whole is reported as a test named after it.
  if (line === "1" && (file.endsWith(failure.id) || failure.id.endsWith(file))) failure.id = "";
  else if (!failure.frames?.some((frame) => !/^node:|node_modules/.test(frame.file))) {
    failure.frames = [{ file, line: Number(line) }];
  }
}

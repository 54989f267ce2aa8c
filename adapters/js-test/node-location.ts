import type { Failure } from "../types.ts";
import { isDependency, toPath } from "./error/frame.ts";

/** Adds where a test is declared, `file:line:column`. That is its place if no frame leads to the project. */
export function locate(failure: Failure, location: string): void {
  const [, path, line] = /^(.+):(\d+):\d+$/.exec(location) ?? [];
  if (!path) return;
  const file = failure.testFile = toPath(path);
  // A file that fails as a whole is reported as a test named after it.
  if (line === "1" && (file.endsWith(failure.id) || failure.id.endsWith(file))) failure.id = "";
  else if ((failure.frames ?? []).every(isDependency)) failure.frames = [{ file, line: Number(line) }];
}

import type { Place } from "../../types.ts";
import { toPath } from "./frame.ts";

const ORIGIN = /^(\S.*):(\d+)$/;

/** The place that Node prints above an error, if it stands at this index with its source and a caret. */
export function originAt(lines: readonly string[], index: number): Required<Omit<Place, "column">> | undefined {
  const [, file, line] = ORIGIN.exec(lines[index] ?? "") ?? [];
  return file && /^\s*\^+$/.test(lines[index + 2] ?? "") ? { file: toPath(file), line: Number(line) } : undefined;
}

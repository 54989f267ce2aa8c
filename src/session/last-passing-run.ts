import { closeSync, fstatSync, openSync } from "node:fs";
import { familiarLines } from "../rank/familiar-lines.ts";
import type { Settings } from "../config/settings.ts";
import { earlierRuns } from "../history/earlier-runs.ts";
import { readRange } from "../store/read-range.ts";
import { logPath } from "../store/runs.ts";

/** This much is read from each end of each log. */
const END_BYTES = 1 << 20;

/** The lines of the last run of this command in this folder that passed. They are read when first asked for. */
export function lastPassingRun(command: string, cwd: string): Settings["familiar"] {
  let lines: Set<number> | undefined;
  const read = () => lines ??= readLines(command, cwd);
  return {
    has: (signature) => read().has(signature),
    get size() {
      return read().size;
    },
  };
}

function readLines(command: string, cwd: string): Set<number> {
  for (const run of earlierRuns({ command, cwd, started: Infinity })) {
    if (run.meta.exit !== 0) continue;
    try {
      return familiarLines([...readEnds(logPath(run, "stdout")), ...readEnds(logPath(run, "stderr"))].join("\n"));
    } catch { /* It was pruned just now, and an earlier one will do. */ }
  }
  return new Set();
}

function readEnds(path: string): string[] {
  const fd = openSync(path, "r");
  try {
    const { size } = fstatSync(fd);
    const ranges = size > 2 * END_BYTES ? [[0, END_BYTES], [size - END_BYTES, END_BYTES]] : [[0, size]];
    return ranges.map(([position, length]) => readRange(fd, position, length).toString());
  } finally {
    closeSync(fd);
  }
}

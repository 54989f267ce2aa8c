import { closeSync, ftruncateSync, openSync, statSync } from "node:fs";
import type { Stream } from "../lines/types.ts";
import { countNewlines } from "../text/count-newlines.ts";
import { readRange } from "./read-range.ts";
import { type Gap, logPath, type RunMeta, type StoredRun } from "./runs.ts";
import { writeAll } from "./write-file.ts";

/** Takes the middle out of a run's logs, so that together they fit `maxBytes`. */
export function trimRun(run: StoredRun, newlines: Record<Stream, number>, maxBytes: number): RunMeta["gaps"] {
  const sizes = { stdout: statSync(logPath(run, "stdout")).size, stderr: statSync(logPath(run, "stderr")).size };
  const gaps: RunMeta["gaps"] = {};
  for (const [stream, other] of [["stdout", "stderr"], ["stderr", "stdout"]] as const) {
    const share = Math.max(maxBytes / 2, maxBytes - sizes[other]);
    if (sizes[stream] > share) gaps[stream] = trimLog(logPath(run, stream), sizes[stream], newlines[stream], share);
  }
  return gaps;
}

/** In place, since the disk may be too full for a copy. */
function trimLog(path: string, size: number, newlines: number, maxBytes: number): Gap {
  const half = Math.floor(maxBytes / 2);
  const fd = openSync(path, "a+");
  let head = readRange(fd, 0, half);
  let tail = readRange(fd, size - half, half);
  head = head.subarray(0, head.lastIndexOf(0x0a) + 1 || undefined);
  const lineStart = tail.subarray(0, -1).indexOf(0x0a) + 1;
  tail = tail.subarray(lineStart);
  const endsLine = head.at(-1) === 0x0a;
  const gap = { marker: countNewlines(head) + (endsLine ? 1 : 2), resumes: newlines - countNewlines(tail) + 1 };
  const lost = `${size - head.length - tail.length} bytes before line ${gap.resumes}`;
  ftruncateSync(fd, head.length);
  // A line that lost a part says so itself, since it may be read without the marker.
  const marker = `… cartoon: ${lost} were not kept (max_archive_mb)\n`;
  writeAll(fd, Buffer.from((endsLine ? "" : "…\n") + marker + (lineStart > 0 || tail.length === 0 ? "" : "…")));
  writeAll(fd, tail);
  closeSync(fd);
  return gap;
}

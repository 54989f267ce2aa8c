import { closeSync, ftruncateSync, openSync, statSync } from "node:fs";
import { countNewlines } from "../lines/count-newlines.ts";
import { readRange } from "./read-range.ts";
import { type Gap, logPath, type RunMeta, type StoredRun } from "./runs.ts";
import { writeAll } from "./write-file.ts";

const COUNTING_BYTES = 1 << 20;

/** Takes the middle out of a run's logs, so that together they fit `maxBytes`. `before` are the gaps they have. */
export function trimRun(run: StoredRun, maxBytes: number, before: RunMeta["gaps"] = {}): RunMeta["gaps"] {
  const sizes = { stdout: statSync(logPath(run, "stdout")).size, stderr: statSync(logPath(run, "stderr")).size };
  const gaps = { ...before };
  for (const [stream, other] of [["stdout", "stderr"], ["stderr", "stdout"]] as const) {
    const share = Math.max(maxBytes / 2, maxBytes - sizes[other]);
    const canWiden = !before[stream] || before[stream].bytes;
    if (sizes[stream] <= share || !canWiden) continue;
    gaps[stream] = trimLog(logPath(run, stream), sizes[stream], share, before[stream]);
  }
  return gaps;
}

/** In place, since the disk may be too full for a copy. The new gap takes in the one before. */
function trimLog(path: string, size: number, maxBytes: number, before: Gap | undefined): Gap {
  const half = Math.floor(maxBytes / 2);
  const { start, end, lost: lostBefore } = before?.bytes ?? { start: half, end: half, lost: 0 };
  const fd = openSync(path, "a+");
  let head = readRange(fd, 0, Math.min(half, start));
  head = head.subarray(0, head.lastIndexOf(0x0a) + 1 || undefined);
  let tail = readRange(fd, Math.max(size - half, end), half);
  const lineStart = tail.subarray(0, -1).indexOf(0x0a) + 1;
  tail = tail.subarray(lineStart);

  const tailStart = size - tail.length;
  const resumes = (before?.resumes ?? 1) + newlinesBetween(fd, before ? end : 0, tailStart);
  const lost = lostBefore + (start - head.length) + (tailStart - end);
  const endsLine = head.at(-1) === 0x0a;
  // A line that lost a part says so itself, since it may be read without the marker.
  const marker = Buffer.from(
    `${endsLine ? "" : "…\n"}… cartoon: ${lost} bytes before line ${resumes} were not kept (max_archive_mb)\n` +
      (lineStart > 0 ? "" : "…"),
  );
  ftruncateSync(fd, head.length);
  writeAll(fd, Buffer.concat([marker, tail]));
  closeSync(fd);
  const bytes = { start: head.length, end: head.length + marker.length, lost };
  return { marker: countNewlines(head) + (endsLine ? 1 : 2), resumes, bytes };
}

function newlinesBetween(fd: number, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at += COUNTING_BYTES) {
    count += countNewlines(readRange(fd, at, Math.min(COUNTING_BYTES, end - at)));
  }
  return count;
}

import { closeSync, existsSync, openSync } from "node:fs";
import type { Stream } from "../lines/types.ts";
import { readRange } from "./read-range.ts";
import { logPath, readMeta, type StoredRun } from "./runs.ts";

const CHUNK_BYTES = 1 << 20;

/** A log's bytes, as far as they have been written. */
export function* logChunks(run: StoredRun, stream: Stream): Generator<Buffer> {
  if (!existsSync(logPath(run, stream))) return;
  const fd = openSync(logPath(run, stream), "r");
  try {
    for (let position = 0, bytes; (bytes = readRange(fd, position, CHUNK_BYTES)).length > 0; position += bytes.length) {
      yield bytes;
    }
  } finally {
    closeSync(fd);
  }
}

export interface LogLine {
  /** The lines of the output that it stands for: its own, or those that the marker of a trimmed log replaces. */
  first: number;
  last: number;
  /** With its line ending. */
  bytes: Buffer;
}

/** The lines of a run's logs, numbered on from one stream to the next. */
export function* logLines(run: StoredRun, streams: readonly Stream[]): Generator<LogLine> {
  let number = 0;
  for (const stream of streams) {
    const gap = readMeta(run)?.gaps?.[stream];
    const offset = number;
    let inFile = 0;
    for (const bytes of splitLines(logChunks(run, stream))) {
      const first = number + 1;
      inFile++;
      number = inFile === gap?.marker ? offset + gap.resumes - 1 : first;
      // A gap within one line belongs to that line.
      const last = Math.max(number, first - 1);
      yield { first: Math.min(first, last), last, bytes };
    }
  }
}

function* splitLines(chunks: Iterable<Buffer>): Generator<Buffer> {
  let unfinished: Buffer[] = [];
  for (const chunk of chunks) {
    let start = 0;
    for (let end; (end = chunk.indexOf(0x0a, start) + 1) > 0; start = end) {
      const rest = chunk.subarray(start, end);
      yield unfinished.length > 0 ? Buffer.concat([...unfinished, rest]) : rest;
      unfinished = [];
    }
    if (start < chunk.length) unfinished.push(chunk.subarray(start));
  }
  if (unfinished.length > 0) yield Buffer.concat(unfinished);
}

// What the readers of all clients' transcripts share.
import { closeSync, openSync, readSync } from "node:fs";

/** A record of a transcript. Nothing about its shape is certain, so a reader may throw at it. */
// deno-lint-ignore no-explicit-any
export type TranscriptRecord = Record<string, any>;

/** One command, and what the agent read of it. */
export interface ShellCall {
  /** It is the same in each copy of the call, as a forked session holds one. */
  key: string;
  at: number;
  cwd: string;
  command: string;
  exit?: number;
  /** The client's own words around the output, which stay whatever becomes of it. */
  frame: string;
  /** The output as the agent read it. */
  shown: string;
  /** `shown` stands inside a JSON string, and so would a report. */
  escaped?: boolean;
  /** The client showed only some of the output. */
  cut?: boolean;
  /** The output of the finished command, as far as the client kept it. Without one, nothing can be replayed. */
  output?: string | { file: string; bytes: number };
  /** `output` has the client's cut in it. */
  incomplete?: boolean;
}

/** `edit` is anything that may have changed a file. `unknown` is a record of a type that the reader has not met. */
export type Entry = ShellCall | "edit" | "unknown";

/** Reads one transcript's records in order. */
export interface TranscriptReader {
  read(record: TranscriptRecord): Entry[];
  /** The calls that the transcript leaves open. */
  finish?(): Entry[];
}

/** A value that has to be text. */
export function text(value: unknown): string {
  if (typeof value !== "string") throw new SyntaxError("a field of the record is not text");
  return value;
}

/** The texts of a result, which is one text or a list of blocks. An image has none. */
export function textsOf(content: unknown): string[] {
  return Array.isArray(content) ? content.map((block) => text(block.text ?? "")) : [text(content ?? "")];
}

const CHUNK_BYTES = 1 << 20;

/** A longer line is no record that a client would write, and is not held. */
const LINE_BYTES = 64 << 20;

/** The lines of a file, a chunk's worth at a time. A line that is too long to hold is `undefined`. */
export function* readLines(path: string): Generator<{ lines: (string | undefined)[]; bytes: number }> {
  const fd = openSync(path, "r");
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let start: Buffer[] = [];
  let startBytes = 0;

  function endLine(end: Buffer): string | undefined {
    const isTooLong = startBytes > LINE_BYTES;
    const line = isTooLong ? undefined : (startBytes === 0 ? end : Buffer.concat([...start, end])).toString();
    start = [];
    startBytes = 0;
    return line;
  }

  try {
    for (let bytes; (bytes = readSync(fd, buffer)) > 0;) {
      const chunk = buffer.subarray(0, bytes);
      const lines = [];
      let from = 0;
      for (let end; (end = chunk.indexOf(10, from)) >= 0; from = end + 1) {
        lines.push(endLine(chunk.subarray(from, end)));
      }
      startBytes += bytes - from;
      if (from < bytes && startBytes <= LINE_BYTES) start.push(Buffer.from(chunk.subarray(from)));
      yield { lines, bytes };
    }
    yield { lines: [endLine(Buffer.alloc(0))], bytes: 0 };
  } finally {
    closeSync(fd);
  }
}

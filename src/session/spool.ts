import { openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Stream } from "../lines/types.ts";
import { readRange } from "../store/read-range.ts";
import { writeAll } from "../store/write-file.ts";

/** Output up to this size is replayed from memory. */
const MEMORY_BYTES = 4 << 20;
const REPLAY_BYTES = 1 << 20;

export interface Chunk {
  stream: Stream;
  bytes: Buffer;
}

/** A stretch of one stream that lies in its file. */
interface Stretch {
  stream: Stream;
  position: number;
  length: number;
}

/** Writes output to the archive as it comes, and can give it back in its order. */
export class Spool {
  /** Why the files do not hold everything. */
  error: unknown;
  readonly #files: Partial<Record<Stream, number>>;
  readonly #archived: boolean;
  readonly #written = { stdout: 0, stderr: 0 };
  readonly #parts: (Chunk | Stretch)[] = [];
  #memoryBytes = 0;

  constructor(logs?: Record<Stream, number>) {
    this.#files = { ...logs };
    this.#archived = logs !== undefined;
  }

  /** Without `replayable`, the bytes are only archived. */
  append(stream: Stream, bytes: Buffer, replayable: boolean): void {
    const small = this.#memoryBytes + bytes.length <= MEMORY_BYTES;
    const position = this.#written[stream];
    const filed = (this.#archived || (replayable && !small)) && this.#write(stream, bytes);
    if (!replayable) return;
    const last = this.#parts.at(-1);
    if (small || !filed) {
      this.#memoryBytes += bytes.length;
      this.#parts.push({ stream, bytes });
    } else if (last?.stream === stream && "length" in last && last.length < REPLAY_BYTES) last.length += bytes.length;
    else this.#parts.push({ stream, position, length: bytes.length });
  }

  *replay(): Generator<Chunk> {
    for (const part of this.#parts.splice(0)) {
      const { stream } = part;
      yield "bytes" in part ? part : { stream, bytes: readRange(this.#files[stream]!, part.position, part.length) };
    }
  }

  #write(stream: Stream, bytes: Buffer): boolean {
    try {
      if (this.error) return false;
      writeAll(this.#files[stream] ??= namelessFile(), bytes);
      this.#written[stream] += bytes.length;
      return true;
    } catch (error) {
      this.error = error;
      return false;
    }
  }
}

/** With archiving off, nothing may be left on disk, even by a kill. */
function namelessFile(): number {
  const path = join(tmpdir(), `cartoon-${crypto.randomUUID()}`);
  const fd = openSync(path, "ax+", 0o600);
  rmSync(path);
  return fd;
}

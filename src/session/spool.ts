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

/** A stretch of one stream that lies in the file. */
interface Stretch {
  stream: Stream;
  position: number;
  length: number;
}

/** Holds output, so that it can be given back in its order. The archive cannot do that: it may trim a run. */
export class Spool {
  readonly #parts: (Chunk | Stretch)[] = [];
  #file: number | undefined;
  #isFileFull = false;
  #fileBytes = 0;
  #memoryBytes = 0;

  append(stream: Stream, bytes: Buffer): void {
    const position = this.#fileBytes;
    const last = this.#parts.at(-1);
    if (this.#memoryBytes + bytes.length <= MEMORY_BYTES || !this.#write(bytes)) {
      this.#memoryBytes += bytes.length;
      this.#parts.push({ stream, bytes });
    } else if (last?.stream === stream && "length" in last && last.length < REPLAY_BYTES) last.length += bytes.length;
    else this.#parts.push({ stream, position, length: bytes.length });
  }

  *replay(): Generator<Chunk> {
    for (const part of this.#parts) {
      yield "bytes" in part ? part : { stream: part.stream, bytes: readRange(this.#file!, part.position, part.length) };
    }
  }

  #write(bytes: Buffer): boolean {
    if (this.#isFileFull) return false;
    try {
      this.#file ??= namelessFile();
      writeAll(this.#file, bytes);
      this.#fileBytes += bytes.length;
    } catch {
      this.#isFileFull = true;
    }
    return !this.#isFileFull;
  }
}

/** Nothing may be left on disk, even by a kill. */
function namelessFile(): number {
  const path = join(tmpdir(), `cartoon-${crypto.randomUUID()}`);
  const fd = openSync(path, "ax+", 0o600);
  rmSync(path);
  return fd;
}

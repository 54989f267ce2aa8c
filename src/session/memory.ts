import { existsSync, readFileSync } from "node:fs";
import { JSON_MEMORY_BYTES } from "../config/limits.ts";
import { collectGarbage } from "../runtime/native.ts";

/** Bytes that come in and bytes that go out both count. */
const INTERVAL_BYTES = 16 << 20;

/** The first megabytes are held, so a collection would find them all in use. */
const FIRST_BYTES = 32 << 20;

/** A collection that took long found much that is still in use, and the next one waits in proportion. */
const BYTES_PER_MS = 1 << 19;

/** Bun sizes its heap by the machine's memory, so a long stream of short-lived text would fill hundreds of megabytes. */
export class HeapKeeper {
  #bytesLeft = FIRST_BYTES;

  pass(bytes: number): void {
    this.#bytesLeft -= bytes;
    if (this.#bytesLeft > 0) return;
    const started = Date.now();
    collectGarbage();
    this.#bytesLeft = Math.max(INTERVAL_BYTES, (Date.now() - started) * BYTES_PER_MS);
  }
}

/** The runtime reserves much more than it uses, and a limit counts that too. So JSON gets only this share of one. */
const JSON_SHARE = 1 / 6;

const LIMITS = "/proc/self/limits";

let cap: number | undefined;

/** How much memory parsed JSON may take. Past a container's or a `ulimit`'s cap, the process would die with no output. */
export function jsonMemoryBytes(): number {
  if (cap === undefined) {
    const limits = process.platform === "linux" && existsSync(LIMITS) ? readFileSync(LIMITS, "utf8") : "";
    const soft = [...limits.matchAll(/^Max (?:data size|address space) +(\d+)/gm)].map(([, bytes]) => Number(bytes));
    cap = Math.min(process.constrainedMemory() || Infinity, ...soft);
  }
  return Math.min(JSON_MEMORY_BYTES, cap * JSON_SHARE);
}

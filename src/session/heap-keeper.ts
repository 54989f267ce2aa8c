import { collectGarbage } from "../runtime/native.ts";

const INTERVAL_BYTES = 8 << 20;

/** A collection that took long found much that is still in use, and the next one waits in proportion. */
const BYTES_PER_MS = 1 << 19;

/** Bun sizes its heap by the machine's memory, so a long stream of short-lived text would fill hundreds of megabytes. */
export class HeapKeeper {
  /** At first, most of what has come is still held. */
  #bytesLeft = 2 * INTERVAL_BYTES;

  pass(bytes: number): void {
    if ((this.#bytesLeft -= bytes) > 0) return;
    const started = Date.now();
    collectGarbage();
    this.#bytesLeft = Math.max(INTERVAL_BYTES, (Date.now() - started) * BYTES_PER_MS);
  }
}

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
    if ((this.#bytesLeft -= bytes) > 0) return;
    const started = Date.now();
    collectGarbage();
    this.#bytesLeft = Math.max(INTERVAL_BYTES, (Date.now() - started) * BYTES_PER_MS);
  }
}

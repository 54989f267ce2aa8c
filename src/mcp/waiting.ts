/** The longest delay that timers take. */
export const FOREVER_MS = 2 ** 31 - 1;

/** Waits for a promise, but no longer than this, and whatever becomes of it. */
export function atMost(ms: number, promise: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    promise.catch(() => {}).then(() => resolve(clearTimeout(timer)));
  });
}

/** A promise's outcome, or the signal's reason if that comes first. */
export function unlessAborted<T>(signal: AbortSignal, promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Runs a step, and aborts it with this error once the time is up. */
export function timeLimit<T>(seconds: number, late: Error, step: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(late), Math.min(seconds * 1000, FOREVER_MS));
  return unlessAborted(limit.signal, step(limit.signal)).finally(() => clearTimeout(timer));
}

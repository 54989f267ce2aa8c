// Under Bun, loading `process.stdin` or `node:fs` would take as long as all the rest of a hook with nothing to do.

interface BunFile {
  size: number;
  text(): Promise<string>;
  stream(): ReadableStream<Uint8Array>;
}

declare const Bun: { file(source: string | number): BunFile };

/** A function that gives the next bytes on stdin, and undefined at its end. */
export function stdinReader(): () => Promise<Uint8Array | undefined> {
  if (process.versions.bun) {
    const reader = Bun.file(0).stream().getReader();
    return async () => (await reader.read()).value;
  }
  const chunks = process.stdin[Symbol.asyncIterator]();
  return async () => (await chunks.next()).value;
}

/** False only where it is certain that a file is missing or has no match. */
export async function mayContain(path: string, pattern: RegExp): Promise<boolean> {
  if (!process.versions.bun) return true;
  const file = Bun.file(path);
  return file.size > 0 && await file.text().then((text) => pattern.test(text), () => true);
}

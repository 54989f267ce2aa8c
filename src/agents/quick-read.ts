// Under Bun, loading `process.stdin` or `node:fs` would take as long as all the rest of a hook with nothing to do.

interface BunFile {
  size: number;
  text(): Promise<string>;
  stream(): AsyncIterable<Uint8Array>;
}

declare const Bun: { file(source: string | number): BunFile };

/** stdin as it comes. */
export function readStdin(): AsyncIterable<Uint8Array> {
  return process.versions.bun ? Bun.file(0).stream() : process.stdin;
}

/** False only where it is certain that a file is missing or has no match. */
export async function mayContain(path: string, pattern: RegExp): Promise<boolean> {
  if (!process.versions.bun) return true;
  const file = Bun.file(path);
  return file.size > 0 && await file.text().then((text) => pattern.test(text), () => true);
}

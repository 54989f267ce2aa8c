interface Hash {
  update(text: string): { digest(encoding: "hex"): string };
}

/** Loading `node:crypto` would be a tenth of the time of a cached manifest, so Bun's own hash is used where it exists. */
const { Bun } = globalThis as { Bun?: { CryptoHasher: new (algorithm: string) => Hash } };

/** A file name that stands for a value without giving it away. */
export function digest(value: unknown): string {
  const hash = Bun ? new Bun.CryptoHasher("sha256") : process.getBuiltinModule("node:crypto").createHash("sha256");
  return hash.update(JSON.stringify(value)).digest("hex").slice(0, 32);
}

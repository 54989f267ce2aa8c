import { createHash } from "node:crypto";

/** A file name that stands for a value without giving it away. */
export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}

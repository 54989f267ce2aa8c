import { sha256 } from "../runtime/native.ts";

/** A file name that stands for a value without giving it away. */
export function digest(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 32);
}

import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Reads a text file as a browser would: UTF-8, or UTF-16 behind a byte-order mark. */
export function readText(path: string): string {
  return legacyHookDecode(readFileSync(path));
}

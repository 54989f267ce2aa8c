import { readFileSync } from "node:fs";
import type { Shape } from "../formats/shape.ts";

/** A JSON file of our own. Undefined where it is missing or damaged. */
export function readStored<T>(path: string, shape: Shape): T | undefined {
  try {
    const json = readFileSync(path, "utf8");
    // Half a character is written as an escape, and TOON refuses it.
    const value = JSON.parse(json, json.includes("\\ud") ? wellFormed : undefined);
    return shape(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

// Lists of tools on disk, so that a manifest starts no server. No call is judged by them.
import { readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { writeAtomically } from "../../store/write-file.ts";
import { ageOf, privateFolder, removeOlder } from "../private-folder.ts";
import { redact, secretsOf } from "../secrets.ts";
import type { Target, ToolList } from "../types.ts";

/** The longest that a list is taken for fresh, and how long where its server does not say. */
export const MAX_TTL_MS = 5 * 60_000;

/** A cache that is missing, damaged or read-only is no fault: the server is asked instead. */
function quietly<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

export function cachedTools({ cacheFile }: Target): ToolList | undefined {
  return quietly(() => {
    const stored = JSON.parse(readFileSync(cacheFile, "utf8"));
    // Version 0.1.0 stored the bare list.
    const list: ToolList = Array.isArray(stored) ? { tools: stored } : stored;
    const isFresh = Math.abs(ageOf(cacheFile)) < Math.min(list.ttlMs ?? Infinity, MAX_TTL_MS);
    return isFresh && list.tools.every(({ name }) => typeof name === "string") ? list : undefined;
  });
}

export function cacheTools(target: Target, list: ToolList): void {
  const json = JSON.stringify(list);
  if (list.ttlMs === 0 || redact(json, secretsOf([target])) !== json) return forgetTools(target);
  quietly(() => {
    removeOlder(privateFolder(dirname(target.cacheFile)), MAX_TTL_MS);
    writeAtomically(target.cacheFile, json);
  });
}

export function forgetTools({ cacheFile }: Target): void {
  quietly(() => rmSync(cacheFile));
}

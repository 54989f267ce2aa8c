// Lists of tools on disk, so that a manifest starts no server. No call is judged by them.
import { rmSync } from "node:fs";
import { isText, listOf, recordOf } from "../../formats/shape.ts";
import { ageOf, writePrivate } from "../../store/private-files.ts";
import { readStored } from "../../store/read-stored.ts";
import { redact, secretsOf } from "../secrets.ts";
import type { Target, ToolList } from "../types.ts";

/** The longest that a list is taken for fresh, and how long where its server does not say. */
export const MAX_TTL_MS = 5 * 60_000;

const isToolList = recordOf({ tools: listOf(recordOf({ name: isText })) });

export function cachedTools({ cacheFile }: Target): ToolList | undefined {
  const list = readStored<ToolList>(cacheFile, isToolList);
  return list && Math.abs(ageOf(cacheFile)) < Math.min(list.ttlMs ?? Infinity, MAX_TTL_MS) ? list : undefined;
}

export function cacheTools(target: Target, list: ToolList): void {
  const json = JSON.stringify(list);
  if (list.ttlMs === 0 || redact(json, secretsOf([target])) !== json) return forgetTools(target);
  try {
    writePrivate(target.cacheFile, json, MAX_TTL_MS);
  } catch { /* Without a cache, the server is asked. */ }
}

export function forgetTools({ cacheFile }: Target): void {
  try {
    rmSync(cacheFile);
  } catch { /* It is missing or read-only. */ }
}

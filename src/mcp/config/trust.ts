import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "../../config/paths.ts";
import { digest } from "../../store/digest.ts";
import { writePrivate } from "../../store/private-files.ts";

function recordOf(path: string): string {
  return join(stateFolder(), "mcp", "trusted", digest(path));
}

/** Whether the user has approved this very text at this path. */
export function isTrusted(path: string, text: string): boolean {
  const record = recordOf(path);
  return existsSync(record) && readFileSync(record, "utf8") === digest(text);
}

export function recordTrust(path: string, text: string): void {
  writePrivate(recordOf(path), digest(text));
}

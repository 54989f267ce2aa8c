import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stateFolder } from "../../config/paths.ts";
import { writeAtomically } from "../../store/write-file.ts";
import { digest } from "../../store/digest.ts";
import { privateFolder } from "../private-folder.ts";

function recordOf(path: string): string {
  return join(stateFolder(), "mcp", "trusted", digest(path));
}

/** Whether the user has approved this very text at this path. */
export function isTrusted(path: string, text: string): boolean {
  const record = recordOf(path);
  return existsSync(record) && readFileSync(record, "utf8") === digest(text);
}

export function trust(path: string, text: string): void {
  const record = recordOf(path);
  privateFolder(dirname(record));
  writeAtomically(record, digest(text));
}

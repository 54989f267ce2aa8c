import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder } from "../../config/paths.ts";
import { writeAtomically } from "../../store/write-file.ts";
import { ageOf, privateFolder, removeOlder } from "../private-folder.ts";
import type { Target, Tool } from "../types.ts";

const FRESH_MS = 5 * 60_000;

function fileOf({ key }: Target): string {
  return join(cacheFolder(), "mcp", `${key}.json`);
}

/** A cache that is missing, damaged or read-only is no fault: the server is asked instead. */
function quietly<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

export function cachedTools(target: Target): Tool[] | undefined {
  return quietly(() => {
    const file = fileOf(target);
    if (!(Math.abs(ageOf(file)) < FRESH_MS)) return undefined;
    const tools: Tool[] = JSON.parse(readFileSync(file, "utf8"));
    return tools.every(({ name }) => typeof name === "string") ? tools : undefined;
  });
}

export function cacheTools(target: Target, json: string): void {
  quietly(() => {
    removeOlder(privateFolder(dirname(fileOf(target))), FRESH_MS);
    writeAtomically(fileOf(target), json);
  });
}

export function forgetTools(target: Target): void {
  quietly(() => rmSync(fileOf(target)));
}

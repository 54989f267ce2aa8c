// An agent that asks about a running command later names it only by a number, so its hook has to remember the command.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "../config/load-config.ts";
import { stateFolder } from "../config/paths.ts";
import { isText } from "../formats/shape.ts";
import { digest } from "./digest.ts";
import { writePrivate } from "./private-files.ts";
import { readStored } from "./read-stored.ts";
import { UNFINISHED_CALLS } from "./runs.ts";

const KEPT_MS = 24 * 3_600_000;

const folder = () => join(stateFolder(), UNFINISHED_CALLS);

export async function rememberCommand(key: unknown, command: string): Promise<void> {
  if ((await loadConfig()).keepRuns > 0) writePrivate(join(folder(), digest(key)), JSON.stringify(command), KEPT_MS);
}

export function recallCommand(key: unknown): string | undefined {
  return readStored(join(folder(), digest(key)), isText);
}

export function forgetCommand(key: unknown): void {
  rmSync(join(folder(), digest(key)), { force: true });
}

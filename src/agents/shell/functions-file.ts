import { join } from "node:path";
import { configFolder } from "../../config/paths.ts";
import { type Edit, ownFile } from "../settings/edit.ts";
import type { ShellAgent } from "./shell-agent.ts";
import { FUNCTIONS_HEADER, shellFunctions } from "./shell-functions.ts";

/** A file of shell functions in cartoon's configuration folder: by default the one for any agent. */
export async function functionsFile(agent: ShellAgent = "any", name = "shims.sh"): Promise<Edit> {
  const path = join(configFolder(), name);
  return ownFile(path, FUNCTIONS_HEADER, await shellFunctions(agent, path));
}

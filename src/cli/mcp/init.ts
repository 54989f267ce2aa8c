import { existsSync } from "node:fs";
import { editServers } from "../../mcp/config/edit-servers.ts";
import { userFile } from "../../mcp/config/paths.ts";
import { print } from "../output.ts";

export async function run(): Promise<number> {
  const path = userFile();
  const existed = existsSync(path);
  await editServers(path, () => []);
  await print(existed ? `${path} exists already\n` : `created ${path}\nnext: cartoon mcp import, or cartoon mcp add\n`);
  return 0;
}

import { entriesOf } from "../../mcp/config/load-servers.ts";
import { projectFile, projectFiles } from "../../mcp/config/paths.ts";
import { parseSettings, readSettingsText, serversIn } from "../../mcp/config/read-settings.ts";
import { trust } from "../../mcp/config/trust.ts";
import { McpError } from "../../mcp/mcp-error.ts";
import { print } from "../output.ts";
import { describeServer, serverLine } from "./describe-server.ts";

export async function run(): Promise<number> {
  const paths = projectFiles(process.cwd());
  if (paths.length === 0) throw new McpError("BAD_CONFIG", `there is no ${projectFile(process.cwd())} to trust`);
  for (const path of paths) {
    const text = readSettingsText(path);
    const entries = entriesOf(serversIn(await parseSettings(text, path), path), path);
    trust(path, text);
    await print(`trusted ${path}\n${entries.map((entry) => `${serverLine(describeServer(entry))}\n`).join("")}`);
  }
  return 0;
}

import { existsSync } from "node:fs";
import { definitionOf } from "../../mcp/config/definition.ts";
import { editServers } from "../../mcp/config/edit-servers.ts";
import { entriesOf, type Entry, isDisabled, loadServers } from "../../mcp/config/load-servers.ts";
import { type ClientFile, clientFiles, CLIENTS, clientServers } from "../../mcp/config/other-clients.ts";
import { projectFile, userFile } from "../../mcp/config/paths.ts";
import { parseSettings, readSettingsText } from "../../mcp/config/read-settings.ts";
import { messageOf } from "../../text/message-of.ts";
import { notice, print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";
import { UsageError } from "../spec.ts";

export async function run(flags: Flags): Promise<number> {
  const cwd = process.cwd();
  const named = flags.text("file") ?? flags.operands[0];
  const files = named === undefined ? chosenFiles(flags.text("from"), cwd) : [{ client: named, path: named }];
  const taken = new Set(flags.has("force") ? [] : (await loadServers(cwd)).map(({ name }) => name));
  const lines: string[] = [];
  for (const { client, path, ofProject } of files) {
    const entries = await readEntries(path, cwd).catch(async (error) => {
      if (named !== undefined) throw error;
      await notice(messageOf(error));
      return [];
    });
    const added: [string, unknown][] = [];
    for (const entry of entries) {
      const { name } = entry;
      const { server, reason } = taken.has(name) ? { reason: "that name is set up already" } : convert(entry);
      if (!server) {
        lines.push(`skipped ${name} from ${client}: ${reason}`);
        continue;
      }
      taken.add(name);
      added.push([name, server]);
      const place = ofProject ? " to .mcptoon.json, which needs cartoon mcp trust" : "";
      lines.push(`${flags.has("dry-run") ? "would add" : "added"} ${name} from ${client}${place}`);
    }
    // In the user's own file, a project's servers would run everywhere and without being trusted.
    if (added.length > 0 && !flags.has("dry-run")) {
      await editServers(ofProject ? projectFile(cwd) : userFile(), () => added);
    }
  }
  await print(`${lines.join("\n") || "found no server to import"}\n`);
  return 0;
}

function chosenFiles(from: string | undefined, cwd: string): ClientFile[] {
  const isChosen = (client: string) => client.startsWith(from ?? "");
  if (!CLIENTS.some(isChosen)) throw new UsageError(`--from is one of ${CLIENTS.join(", ")}, not "${from}"`);
  return clientFiles(cwd).filter(({ client, path }) => isChosen(client) && existsSync(path));
}

async function readEntries(path: string, cwd: string): Promise<Entry[]> {
  return entriesOf(clientServers(await parseSettings(readSettingsText(path), path), path, cwd), path);
}

/** An entry in our own shape, or the reason to leave it. Timeouts stay behind, since their units differ by client. */
function convert(entry: Entry): { server?: object; reason?: string } {
  if (isDisabled(entry.written)) return { reason: "it is disabled" };
  try {
    const { transport, command: [program, ...args], env, cwd, url, headers, oauth } = definitionOf(entry);
    if (/\bmcptoon serve\b/.test([program, ...args].join(" "))) return { reason: "it is mcptoon's own gateway" };
    const filled = (table: object) => Object.keys(table).length > 0 ? table : undefined;
    const rest = program
      ? { command: [program], args, env: filled(env), cwd }
      : { url, headers: filled(headers), oauth: filled(oauth) };
    return { server: { transport, ...rest } };
  } catch (error) {
    return { reason: messageOf(error) };
  }
}

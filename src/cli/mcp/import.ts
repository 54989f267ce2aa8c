import { existsSync } from "node:fs";
import { readClientRules } from "../../mcp/config/client-rules.ts";
import { definitionOf } from "../../mcp/config/definition.ts";
import { editServers } from "../../mcp/config/edit-servers.ts";
import { entriesOf, type Entry, isDisabled, loadServers } from "../../mcp/config/load-servers.ts";
import { type ClientFile, clientFiles, CLIENTS, clientServers } from "../../mcp/config/other-clients.ts";
import { projectFile, userFile } from "../../mcp/config/paths.ts";
import { parseSettings, readSettingsText } from "../../mcp/config/read-settings.ts";
import { isOnlyRules, joinLists, type Lists, listsIn } from "../../mcp/config/rules.ts";
import { asLine } from "../../mcp/names.ts";
import { messageOf } from "../../text/message-of.ts";
import { notice, print } from "../output.ts";
import type { Flags } from "../parse-flags.ts";
import { UsageError } from "../spec.ts";

export async function run(flags: Flags): Promise<number> {
  const cwd = process.cwd();
  const named = flags.text("file") ?? flags.operands[0];
  const files = named === undefined ? chosenFiles(flags.text("from"), cwd) : [{ client: named, path: named }];
  const present = (await loadServers(cwd)).filter(({ written }) => !isOnlyRules(written));
  const taken = new Set(flags.has("force") ? [] : present.map(({ name }) => name));
  const verb = flags.has("dry-run") ? "would add" : "added";
  const lines: string[] = [];
  for (const { client, path, ofProject } of files) {
    // A server whose rules cannot be read is not imported without them.
    const entries = await readEntries(path, named === undefined ? client : undefined, cwd).catch(async (error) => {
      if (named !== undefined) throw error;
      await notice(messageOf(error));
      return [];
    });
    const changes: Change[] = [];
    for (const { lists, ...entry } of entries) {
      const { name } = entry;
      const rules = Object.entries(lists).map(([list, patterns]) => `; ${list}: ${patterns.join(" ")}`).join("");
      const { server, reason } = taken.has(name) ? { reason: "that name is set up already" } : convert(entry);
      // A server of an earlier import still gets the rules.
      const getsRules = taken.has(name) && rules !== "";
      if (server || getsRules) changes.push({ name, server, lists });
      if (server) taken.add(name);
      const place = ofProject ? " to .mcptoon.json, which needs cartoon mcp trust" : "";
      const skipped = `skipped ${name} from ${client}: ${reason}${getsRules ? `, but ${verb} its rules${rules}` : ""}`;
      lines.push(server ? `${verb} ${name} from ${client}${place}${rules}` : skipped);
    }
    // In the user's own file, a project's servers would run everywhere and without being trusted.
    if (changes.length > 0 && !flags.has("dry-run")) await save(ofProject ? projectFile(cwd) : userFile(), changes);
  }
  await print(`${lines.map(asLine).join("\n") || "found no server to import"}\n`);
  return 0;
}

/** A server with its client's rules, or the rules alone. */
interface Change {
  name: string;
  server?: object;
  lists: Lists;
}

/** The rules that the file has stay, and have the last word. */
async function save(file: string, changes: Change[]): Promise<void> {
  await editServers(file, (servers) =>
    changes.flatMap(({ name, server, lists }): [string, unknown][] => {
      const old = servers.get(name);
      const updated = { ...server ?? old as object, ...joinLists(lists, listsIn(old)) };
      return JSON.stringify(updated) === JSON.stringify(old) ? [] : [[name, updated]];
    }));
}

function chosenFiles(from: string | undefined, cwd: string): ClientFile[] {
  const isChosen = (client: string) => client.startsWith(from ?? "");
  if (!CLIENTS.some(isChosen)) throw new UsageError(`--from is one of ${CLIENTS.join(", ")}, not "${from}"`);
  return clientFiles(cwd).filter(({ client, path }) => isChosen(client) && existsSync(path));
}

async function readEntries(
  path: string,
  client: string | undefined,
  cwd: string,
): Promise<(Entry & { lists: Lists })[]> {
  const entries = entriesOf(clientServers(await parseSettings(readSettingsText(path), path), path, cwd), path);
  const rulesOf = await readClientRules(client, cwd);
  return entries.map((entry) => ({ ...entry, lists: rulesOf(entry.name, entry.written) }));
}

/** An entry in our own shape, or the reason to leave it. Timeouts stay behind, since their units differ by client. */
function convert(entry: Entry): { server?: object; reason?: string } {
  if (isDisabled(entry.written)) return { reason: "it is disabled" };
  try {
    const { transport, command: [program, ...args], env, inheritEnv, cwd, url, headers, oauth } = definitionOf(entry);
    if (/\bmcptoon serve\b/.test([program, ...args].join(" "))) return { reason: "it is mcptoon's own gateway" };
    const filled = (table: object) => Object.keys(table).length > 0 ? table : undefined;
    const rest = program
      ? { command: [program], args, env: filled(env), inheritEnv, cwd }
      : { url, headers: filled(headers), oauth: filled(oauth) };
    return { server: { transport, ...rest } };
  } catch (error) {
    return { reason: messageOf(error) };
  }
}

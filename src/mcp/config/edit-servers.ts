import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { append, cutOut, member, parseSettings as parseTree } from "../../agents/settings/json-text.ts";
import { privateFolder } from "../../store/private-files.ts";
import { withLock } from "../../store/with-lock.ts";
import { removeDrafts, writeAtomically } from "../../store/write-file.ts";
import { messageOf } from "../../text/message-of.ts";
import { McpError } from "../mcp-error.ts";
import { parseSettings, readSettingsText, SECTIONS, serversIn } from "./read-settings.ts";

const EMPTY = '{\n  "servers": {}\n}\n';

type Choice = (servers: ReadonlyMap<string, unknown>) => [string, unknown][];

/**
 * Sets servers in a JSON file, or removes those set to undefined, and leaves the rest of it as it was written.
 * `choose` is given the servers that the file has. Resolves to their names.
 */
export async function editServers(file: string, choose: Choice): Promise<string[]> {
  try {
    return await edit(file, choose);
  } catch (error) {
    throw error instanceof McpError
      ? error
      : new McpError("BAD_CONFIG", `${file} was left as it is: ${messageOf(error)}`);
  }
}

function edit(file: string, choose: Choice): Promise<string[]> {
  // A file that is a link, as into a repository of dotfiles, stays one.
  const path = existsSync(file) ? realpathSync(file) : file;
  privateFolder(dirname(path));
  return withLock(path, async () => {
    removeDrafts(path);
    const before = existsSync(path) ? readSettingsText(path) : "";
    let text = before.trim() ? before : EMPTY;
    const servers = new Map(serversIn(await parseSettings(text, file), file));
    for (const [name, server] of choose(servers)) text = setServer(text, name, server);
    if (text !== before) writeAtomically(path, text);
    return [...servers.keys()];
  });
}

/** A server that is replaced stays in its section, and any other goes into the one that counts most. */
function setServer(text: string, name: string, server: unknown): string {
  const tableOf = (section: string) => member(parseTree(text), section);
  const sections = SECTIONS.filter((section) => tableOf(section)?.type === "object");
  const home = sections.findLast((section) => member(tableOf(section), name)) ?? sections.at(-1);
  for (const section of sections) {
    for (let old; (old = member(tableOf(section), name));) text = cutOut(text, old.parent!);
  }
  if (server === undefined) return text;
  return home
    ? append(text, tableOf(home)!, server, name)
    : append(text, parseTree(text), { [name]: server }, "servers");
}

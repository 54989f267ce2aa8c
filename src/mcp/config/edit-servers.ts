import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { writeAtomically } from "../../store/write-file.ts";
import { messageOf } from "../../text/message-of.ts";
import { McpError } from "../mcp-error.ts";
import { privateFolder } from "../private-folder.ts";
import { withLock } from "../with-lock.ts";
import { parseSettings, readSettingsText, SECTIONS, serversIn } from "./read-settings.ts";

const EMPTY = '{\n  "servers": {}\n}\n';

type Choice = (names: string[]) => [string, unknown][];

/**
 * Sets servers in a JSON file, or removes those set to undefined, and leaves the rest of it as it was written.
 * `choose` is given the names that the file has. Resolves to those names.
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
    const before = existsSync(path) ? readSettingsText(path) : "";
    let text = before.trim() ? before : EMPTY;
    const settings = await parseSettings(text, file);
    const names = serversIn(settings, file).map(([name]) => name);
    const sections = SECTIONS.filter((section) => settings[section]);
    for (const [name, server] of choose(names)) {
      const holding = sections.filter((section) => Object.hasOwn(settings[section]!, name));
      for (const section of holding.length > 0 ? holding : [sections.at(-1) ?? "servers"]) {
        const formattingOptions = { insertSpaces: true, tabSize: 2 };
        text = applyEdits(text, modify(text, [section, name], server, { formattingOptions }));
      }
    }
    if (text !== before) writeAtomically(path, text);
    return names;
  });
}

import { isObject } from "../../formats/json/values.ts";
import { projectFiles, userFiles } from "./paths.ts";
import { parseSettings, readSettingsText, SECTIONS, serversIn } from "./read-settings.ts";
import { isOnlyRules, listsIn, type Rules } from "./rules.ts";
import { isTrusted } from "./trust.ts";

/** A server as it was written. It is checked only when it is used, so that a bad one leaves the others working. */
export interface Entry {
  name: string;
  written: unknown;
  /** The file or variable that it stands in. */
  source: string;
  trusted: boolean;
  /** The rules of every file that names it, so that a later definition cannot drop the user's. */
  rules: Rules[];
}

export function entriesOf(servers: [string, unknown][], source: string, trusted = true): Entry[] {
  return servers.map(([name, written]) => ({
    name,
    written,
    source,
    trusted,
    rules: [{ ...listsIn(written), source }],
  }));
}

/** The user's servers, overridden by name by the project's, and those by the ones in `MCPTOON_SERVERS`. */
export async function loadServers(cwd: string): Promise<Entry[]> {
  const layers: Entry[][] = [];
  const project = projectFiles(cwd);
  for (const path of [...userFiles(), ...project]) {
    const text = readSettingsText(path);
    const trusted = !project.includes(path) || isTrusted(path, text);
    const entries = entriesOf(serversIn(await parseSettings(text, path), path), path, trusted);
    // A project may tighten the gate, but only the user opens it.
    if (project.includes(path)) { for (const { rules } of entries) delete rules[0].allow; }
    layers.push(entries);
  }
  const source = "MCPTOON_SERVERS";
  const variable = await parseSettings(process.env[source] ?? "", source);
  const bare = !SECTIONS.some((section) => section in variable);
  layers.push(entriesOf(serversIn(bare ? { servers: variable } : variable, source), source));
  const byName = new Map<string, Entry>();
  for (const entry of layers.flat()) {
    const earlier = byName.get(entry.name);
    const defining = earlier && isOnlyRules(entry.written) ? earlier : entry;
    byName.set(entry.name, { ...defining, rules: [...earlier?.rules ?? [], ...entry.rules] });
  }
  return [...byName.values()];
}

export function isDisabled(written: unknown): boolean {
  return isObject(written) && (written.disabled === true || written.enabled === false);
}

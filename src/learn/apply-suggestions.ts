import { isDeepStrictEqual } from "node:util";
import { parse as parseDocument, patch } from "@decimalturn/toml-patch";
import { parse, stringify } from "smol-toml";
import { SettingsFile } from "../agents/settings/settings-file.ts";
import type { Suggestion } from "./suggest.ts";

type Sections = Record<string, Suggestion["keys"]>;

export function sectionsOf(suggestions: readonly Suggestion[]): Sections {
  const sections: Sections = Object.create(null);
  for (const { command, keys } of suggestions) sections[command] = { ...sections[command], ...keys };
  return sections;
}

export function toToml(sections: Sections): string {
  return `${stringify({ command: sections }).trim()}\n`;
}

/** Writes sections into a configuration file, keeping its comments and layout. */
export function applySections(path: string, sections: Sections): void {
  const file = new SettingsFile(path);
  const original = file.text ?? "";
  const document = parseDocument(original);
  const added: Sections = Object.create(null);
  for (const [name, keys] of Object.entries(sections)) {
    if (Object.hasOwn(document.command ?? {}, name)) Object.assign(document.command[name], keys);
    else added[name] = keys;
  }
  // New sections go at the end, as a person would write them.
  const patched = patch(original, document);
  const appendix = Object.keys(added).length > 0 ? `${patched === "" ? "" : "\n"}${toToml(added)}` : "";
  const text = patched + (original.includes("\r\n") ? appendix.replaceAll("\n", "\r\n") : appendix);
  const commands = parse(text).command as Record<string, Record<string, unknown>>;
  const holds = ([name, keys]: [string, object]) =>
    Object.entries(keys).every(([key, value]) => isDeepStrictEqual(commands[name][key], value));
  if (!Object.entries(sections).every(holds)) throw new Error("its layout is one that cartoon cannot edit");
  file.write(text);
}

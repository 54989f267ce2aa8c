import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { configFolder } from "../../config/paths.ts";
import { readText } from "../../config/read-text.ts";
import { REWRITE_GUARD } from "../install/hook-line.ts";
import { AGENTS } from "../mod.ts";
import { handlersIn } from "../settings/hooks-edit.ts";

/** The files in which clients keep rules and hooks, and the folders of such files. */
const PROJECT_FILES = ["opencode.json", "opencode.jsonc"];
const FILES = PROJECT_FILES.concat(
  "settings.json settings.local.json hooks.json cli.json cli-config.json config.toml".split(" "),
);
const FOLDERS = ["hooks", "rules", "policies"];

/** A rule for every command that starts with `cartoon`, in each client's spelling. */
const BLANKET = /^(?:\w+\()?(?:\S*\/)?cartoon(?::\*| ?\*)?\)?$/;
const BLANKET_IN_TEXT = /pattern\s*=\s*\[\s*"cartoon"[\s,]*\]|commandPrefix\s*=[\s[]*"cartoon ?"/;

/** Warnings on settings that let a command past the user's permission rules by way of cartoon, or keep hooks off. */
export function findHazards(): string[] {
  const folders = [
    ...Object.values(AGENTS).flatMap(({ userFolder, projectFolder }) => [userFolder(), resolve(projectFolder)]),
    ...[join(homedir(), ".cursor"), resolve(".cursor"), resolve(".vscode"), join(dirname(configFolder()), "Code/User")],
  ];
  const files = folders.flatMap((folder) => [
    ...FILES.map((name) => join(folder, name)),
    ...FOLDERS.flatMap((name) =>
      attempt(() => readdirSync(join(folder, name)).map((file) => join(folder, name, file)))
    ),
  ]);
  return [...new Set([...files, ...PROJECT_FILES.map((name) => resolve(name))])]
    .flatMap((file) =>
      attempt(() => hazardsIn(readText(file), /\.jsonc?$/.test(file)).map((text) => `${file} ${text}`))
    );
}

/** Most of these places do not exist, and settings that cannot be read are reported with their client. */
function attempt(step: () => string[]): string[] {
  try {
    return step();
  } catch {
    return [];
  }
}

function hazardsIn(text: string, isJson: boolean): string[] {
  const isAllowingRule = (rule: string) =>
    BLANKET_IN_TEXT.test(rule) && !/"(?:forbidden|prompt|deny|ask_user)"/.test(rule);
  const settings = isJson ? parse(text) : undefined;
  const allowsAll = isJson
    ? allowsCartoon(settings, false)
    : text.split(/prefix_rule|\[\[rule\]\]/).some(isAllowingRule);
  // The Rust cartoon installs a pre-tool hook that answers `allow`.
  const leftover = isJson &&
    handlersIn(text).some(({ event, line }) =>
      /^(?:pre|before)Tool|^PermissionRequest/i.test(event) && line.includes("cartoon") &&
      !line.startsWith(REWRITE_GUARD)
    );
  return [
    allowsAll && "has an allow rule for `cartoon *`, which allows any command; remove it",
    leftover && "has a leftover pre-tool hook for cartoon, which may auto-approve commands that you deny; remove it",
    /^include_only *= *\[(?![^\]]*BASH_ENV)\s*["']/m.test(text) &&
    "leaves BASH_ENV out of include_only, so Codex drops it",
  ].filter((warning) => warning !== false);
}

function allowsCartoon(value: unknown, isAllowList: boolean): boolean {
  if (typeof value === "string") return isAllowList && BLANKET.test(value);
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(([key, inner]) =>
    (BLANKET.test(key) && (inner === "allow" || (isAllowList && inner === true))) ||
    allowsCartoon(inner, isAllowList || /^allow|autoApprove/.test(key))
  );
}

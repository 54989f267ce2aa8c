import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { configFolder } from "../../config/paths.ts";
import { digest } from "../../store/digest.ts";
import { codexEdit } from "../settings/codex-edit.ts";
import { type Edit, ownFile } from "../settings/edit.ts";
import { hooksEdit } from "../settings/hooks-edit.ts";
import { functionsFile } from "../shell/functions-file.ts";
import { hookLine } from "./hook-line.ts";
import { opencodePlugin, PLUGIN_HEADER } from "./opencode-plugin.ts";

/** What an install is made from. */
export interface Request {
  /** The folder of the client's settings, the user's or the project's. */
  folder: string;
  project: boolean;
  deny: boolean;
  /** `[tokenjuice] extra_tools`. */
  extraTools: readonly string[];
}

/** A client that cartoon can be installed into. */
export interface Target {
  /** Its flag, and its program's name. */
  name: "claude" | "copilot" | "vscode" | "codex" | "gemini" | "opencode";
  title: string;
  userFolder(): string;
  projectFolder: string;
  /** The client's settings, and the file of shell functions that they name, if any. */
  edits(request: Request): Promise<[Edit, Edit?]> | [Edit];
  /** What the user should know after an install. */
  advice?: string;
}

const TIMEOUT_SECONDS = 30;

const folderFrom = (variable: string, name: string) => () => resolve(process.env[variable] || join(homedir(), name));
const matcher = (...tools: string[]) => tools.map((tool) => tool.replace(/[^\w-]/g, "\\$&")).join("|");

function group(command: string, timeout: number, matcher?: string): object {
  return { matcher, hooks: [{ type: "command", command, timeout }] };
}

export const TARGETS: readonly Target[] = [
  {
    name: "claude",
    title: "Claude Code",
    userFolder: folderFrom("CLAUDE_CONFIG_DIR", ".claude"),
    projectFolder: ".claude",
    edits({ folder, project, extraTools }) {
      const line = hookLine("claude", project);
      const entries = {
        SessionStart: group(line, TIMEOUT_SECONDS),
        PostToolUse: group(line, TIMEOUT_SECONDS, matcher("Bash", ...extraTools)),
      };
      return [hooksEdit(join(folder, "settings.json"), entries, /\bcartoon hook claude\b/)];
    },
  },
  {
    name: "copilot",
    title: "Copilot CLI",
    userFolder: folderFrom("COPILOT_HOME", ".copilot"),
    projectFolder: ".github",
    edits({ folder, project, deny, extraTools }) {
      const handler = (entry: string, tools: string) => {
        return { type: "command", matcher: tools, bash: hookLine(entry, project), timeoutSec: TIMEOUT_SECONDS };
      };
      const entries = {
        ...deny && { preToolUse: handler("rewrite --deny-mode", "bash") },
        postToolUse: handler("copilot", matcher("bash", ...extraTools)),
      };
      return [hooksEdit(join(folder, "hooks/cartoon.json"), entries, /\bcartoon hook /, { version: 1 })];
    },
  },
  {
    name: "vscode",
    title: "VS Code's local chat",
    userFolder: () => join(homedir(), ".copilot"),
    projectFolder: ".github",
    edits({ folder, project, deny }) {
      const command = hookLine(deny ? "rewrite --deny-mode --vscode" : "rewrite", project);
      const entries = { PreToolUse: { type: "command", command, timeout: TIMEOUT_SECONDS } };
      return [hooksEdit(join(folder, "hooks/cartoon-vscode.json"), entries, /\bcartoon hook /, { version: 1 })];
    },
  },
  {
    name: "codex",
    title: "Codex CLI",
    userFolder: folderFrom("CODEX_HOME", ".codex"),
    projectFolder: ".codex",
    async edits({ folder }) {
      const functions = await functionsFile("codex", `codex-${digest(folder).slice(0, 16)}.sh`);
      return [codexEdit(join(folder, "config.toml"), functions.path), functions];
    },
    advice: "Only bash reads BASH_ENV. If your shell is zsh, see `cartoon shim --help`.",
  },
  {
    name: "gemini",
    title: "Gemini CLI",
    userFolder: () => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini"),
    projectFolder: ".gemini",
    edits({ folder, project, extraTools }) {
      const tools = matcher("run_shell_command", ...extraTools);
      const entries = { AfterTool: group(hookLine("gemini", project), TIMEOUT_SECONDS * 1000, tools) };
      return [hooksEdit(join(folder, "settings.json"), entries, /\bcartoon hook gemini\b/)];
    },
  },
  {
    name: "opencode",
    title: "OpenCode",
    userFolder: () => join(dirname(configFolder()), "opencode"),
    projectFolder: ".opencode",
    edits({ folder, project, extraTools }) {
      const plugin = opencodePlugin(hookLine("opencode", project), ["bash", ...extraTools]);
      return [ownFile(join(folder, "plugins/cartoon.js"), PLUGIN_HEADER, plugin)];
    },
  },
];

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import {
  type Agent,
  homeFolder,
  HOOK_SECONDS,
  hookGroup,
  mapTexts,
  matcher,
  type OwnTools,
  type ToolResult,
  withOwnTools,
} from "./agent.ts";
import type { Payload } from "./hooks/payload.ts";
import { findSettings, numberSetting } from "./settings/find-settings.ts";

const SHOWN_CHARS = { passed: 30_000, failed: 10_000, leastSet: 4000, mostSet: 128_000 };

const OWN_TOOLS: OwnTools = {
  pattern: "^(?:mcp__.+|Grep|Glob)$",
  reply({ hook_event_name: hookEventName, tool_name: tool, tool_response: response }, compact) {
    const output = tool.startsWith("mcp__")
      ? mapTexts(response, compact)
      : response.content === undefined
      ? { ...response, filenames: compact(response.filenames.join("\n")).split("\n") }
      : { ...response, content: compact(response.content) };
    return { hookSpecificOutput: { hookEventName, updatedToolOutput: output } };
  },
};

export const claude: Agent = {
  title: "Claude Code",
  variable: "CLAUDECODE",
  userFolder: () => homeFolder(".claude", "CLAUDE_CONFIG_DIR"),
  projectFolder: ".claude",
  settings: {
    system: ["etc/claude-code/managed-settings.json", "Library/Application Support/ClaudeCode/managed-settings.json"],
    project: [".claude/settings.local.json", ".claude/settings.json"],
    user: ["settings.json"],
  },
  previewChars: 2000,
  limit,
  readableFolder,
  edits: ({ hooksFile, hookLine, extraTools, tools }) => [hooksFile("settings.json", {
    SessionStart: hookGroup(hookLine(), HOOK_SECONDS),
    ...(extraTools.length > 0 || tools) && {
      PostToolUse: hookGroup(hookLine(), HOOK_SECONDS, withOwnTools(matcher(...extraTools), tools && OWN_TOOLS)),
    },
  })],
  hook: {
    // Copilot and VS Code add a timestamp to the same payload, Codex a turn and Cursor its version.
    recognises: (payload) =>
      "hook_event_name" in payload && !["timestamp", "turn_id", "cursor_version"].some((key) => key in payload),
    // Bash is handled inside its shell. Hooks run side by side, so a report could undo the redaction of another hook.
    shellTools: [],
    events: ["PostToolUse"],
    files: { user: ["plugins/cache/*/*/*/hooks/hooks.json"] },
    readCall: (payload) => ({ tool: payload.tool_name, input: payload.tool_input }),
    readResult,
    ownTools: OWN_TOOLS,
    startSession: async () => (await import("./shell/startup-file.ts")).startClaudeSession(),
  },
};

function limit(failed: boolean): number {
  const set = numberSetting(claude, "bashOutputMaxChars");
  const most = set === undefined
    ? Math.min(SHOWN_CHARS.passed, Number(process.env.BASH_MAX_OUTPUT_LENGTH) || Infinity)
    : Math.min(Math.max(set, SHOWN_CHARS.leastSet), SHOWN_CHARS.mostSet);
  return failed ? Math.min(most, SHOWN_CHARS.failed) : most;
}

/**
 * The project's temporary folder, which holds one for the session. It is not needed where a rule allows `cartoon logs`,
 * and not offered where a file would go round a hook that sees the shell's results.
 */
async function readableFolder(cwd: string): Promise<string | undefined> {
  const session = process.env.CLAUDE_CODE_SESSION_ID;
  const allowsLogs = /"allow"\s*:\s*\[[^\]]*"Bash(?:\((?:cartoon logs[ :])?\*\))?"/;
  if (!session || findSettings(claude, cwd).some(({ text }) => allowsLogs.test(text))) return undefined;
  if (await (await import("./hooks/other-hooks.ts")).findOtherHook(claude, cwd, ["Bash"])) return undefined;
  const { claudeTemporaryFolders } = await import("../store/state-folders.ts");
  return claudeTemporaryFolders().filter(existsSync)
    .flatMap((parent) => readdirSync(parent).map((project) => join(parent, project)))
    .find((project) => existsSync(join(project, session)));
}

/** An MCP tool's result: a text, or blocks of text. */
function readResult(
  { hook_event_name: event, tool_name: tool, tool_response: response }: Payload,
): ToolResult | undefined {
  if (event !== "PostToolUse" || tool === "Bash") return undefined;
  const blocks = typeof response === "string" ? [{ type: "text", text: response }] : response?.content ?? response;
  if (!Array.isArray(blocks) || blocks.some(({ type }) => type !== "text")) return undefined;
  return {
    output: blocks.map(({ text }) => text).join("\n"),
    exit: undefined,
    reply(text) {
      const content = [{ type: "text", text }];
      const output = typeof response === "string" ? text : Array.isArray(response) ? content : { ...response, content };
      return { hookSpecificOutput: { hookEventName: event, updatedToolOutput: output, updatedMCPToolOutput: output } };
    },
  };
}

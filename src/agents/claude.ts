import { type Agent, homeFolder, HOOK_SECONDS, hookGroup, matcher, type ToolResult } from "./agent.ts";
import type { Payload } from "./hooks/payload.ts";

export const claude: Agent = {
  title: "Claude Code",
  variable: "CLAUDECODE",
  userFolder: () => homeFolder(".claude", "CLAUDE_CONFIG_DIR"),
  projectFolder: ".claude",
  limit: (failed) => failed ? 10_000 : 30_000,
  edits: ({ hooksFile, hookLine, extraTools }) => [hooksFile("settings.json", {
    SessionStart: hookGroup(hookLine(), HOOK_SECONDS),
    ...extraTools.length > 0 && { PostToolUse: hookGroup(hookLine(), HOOK_SECONDS, matcher(...extraTools)) },
  })],
  hook: {
    // Copilot and VS Code add a timestamp to the same payload, Codex a turn and Cursor its version.
    recognises: (payload) =>
      "hook_event_name" in payload && !["timestamp", "turn_id", "cursor_version"].some((key) => key in payload),
    // Bash is handled inside its shell. Hooks run side by side, so a report could undo the redaction of another hook.
    shellTools: [],
    readCall: (payload) => ({ tool: payload.tool_name, input: payload.tool_input }),
    readResult,
    startSession: async () => (await import("./shell/startup-file.ts")).startClaudeSession(),
  },
};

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

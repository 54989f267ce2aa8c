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
    PostToolUse: hookGroup(hookLine(), HOOK_SECONDS, matcher("Bash", ...extraTools)),
  })],
  hook: {
    // Copilot and VS Code add a timestamp to the same payload, Codex a turn and Cursor its version.
    recognises: (payload) =>
      "hook_event_name" in payload && !["timestamp", "turn_id", "cursor_version"].some((key) => key in payload),
    shellTools: ["Bash"],
    readCall: (payload) => ({ tool: payload.tool_name, input: payload.tool_input }),
    readResult,
    startSession: async () => (await import("./shell/start-session.ts")).startSession(),
  },
};

const reply = (fields: object) => ({ hookSpecificOutput: { hookEventName: "PostToolUse", ...fields } });

/** Claude Code lets a hook replace only the result of a success. */
function readResult(payload: Payload): ToolResult | undefined {
  const { hook_event_name: event, tool_name: tool, tool_response: response } = payload;
  if (event !== "PostToolUse") return undefined;
  if (typeof response?.stdout !== "string") return tool === "Bash" ? undefined : otherToolResult(response);
  const { stdout, stderr, interrupted, isImage, backgroundTaskId, persistedOutputPath: file } = response;
  if (interrupted || isImage || backgroundTaskId || typeof (stderr ?? "") !== "string") return undefined;
  return {
    output: file ? { file } : stdout,
    exit: 0,
    // With the `persisted…` fields, the report would be shown as the preview of an oversized result.
    reply: (text) => reply({ updatedToolOutput: { stdout: text, stderr: stderr ?? "", interrupted: false } }),
  };
}

/** An MCP tool's result: a text, or blocks of text. */
function otherToolResult(response: Payload | string | undefined): ToolResult | undefined {
  const blocks = typeof response === "string" ? [{ type: "text", text: response }] : response?.content ?? response;
  if (!Array.isArray(blocks) || blocks.some(({ type }) => type !== "text")) return undefined;
  return {
    output: blocks.map(({ text }) => text).join("\n"),
    exit: undefined,
    reply(text) {
      const content = [{ type: "text", text }];
      const output = typeof response === "string" ? text : Array.isArray(response) ? content : { ...response, content };
      return reply({ updatedToolOutput: output, updatedMCPToolOutput: output });
    },
  };
}

import type { Payload } from "./read-payload.ts";

export type Client = "claude" | "codex" | "copilot" | "cursor" | "gemini" | "opencode" | "vscode";

/** Who sent a payload. Clients run hooks from each other's files, so the installed line alone does not tell. */
export function clientOf(payload: Payload): Client | undefined {
  if (payload.cursor_version !== undefined) return "cursor";
  if (payload.toolName !== undefined) return "copilot";
  if (payload.hook_event_name === "BeforeTool" || payload.hook_event_name === "AfterTool") return "gemini";
  if (payload.turn_id !== undefined) return "codex";
  if (payload.tool_name === "run_in_terminal") return "vscode";
  if (payload.input?.tool !== undefined) return "opencode";
  if (payload.timestamp !== undefined) return payload.tool_name === undefined ? undefined : "copilot";
  return payload.hook_event_name === undefined ? undefined : "claude";
}

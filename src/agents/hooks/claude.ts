import type { Payload } from "./read-payload.ts";
import { readSavedOutput, type ToolResult } from "./tool-result.ts";

const reply = (fields: object) => ({ hookSpecificOutput: { hookEventName: "PostToolUse", ...fields } });

/** Claude Code lets a hook replace only the result of a success. */
export function readResult(payload: Payload): ToolResult | undefined {
  const { hook_event_name: event, tool_name: tool, tool_response: response } = payload;
  if (event !== "PostToolUse") return undefined;
  if (typeof response?.stdout !== "string") return tool === "Bash" ? undefined : otherToolResult(response);
  const { stdout, stderr, interrupted, isImage, backgroundTaskId, persistedOutputPath: saved } = response;
  if (interrupted || isImage || backgroundTaskId || typeof (stderr ?? "") !== "string") return undefined;
  const printed = saved ? readSavedOutput(saved) : Buffer.from(stdout);
  const lineBreak = printed.length === 0 || printed.at(-1) === 10 ? "" : "\n";
  return {
    output: stderr ? Buffer.concat([printed, Buffer.from(lineBreak + stderr)]) : printed,
    exit: 0,
    // With the `persisted…` fields, the report would be shown as the preview of an oversized result.
    reply: (text) => reply({ updatedToolOutput: { stdout: text, stderr: "", interrupted: false } }),
  };
}

/** An MCP tool's result: a text, or blocks of text. */
function otherToolResult(response: Payload | string | undefined): ToolResult | undefined {
  const blocks = typeof response === "string" ? [{ type: "text", text: response }] : response?.content ?? response;
  if (!Array.isArray(blocks) || blocks.some(({ type }) => type !== "text")) return undefined;
  return {
    output: Buffer.from(blocks.map(({ text }) => text).join("\n")),
    exit: undefined,
    reply(text) {
      const content = [{ type: "text", text }];
      const output = typeof response === "string" ? text : Array.isArray(response) ? content : { ...response, content };
      return reply({ updatedToolOutput: output, updatedMCPToolOutput: output });
    },
  };
}

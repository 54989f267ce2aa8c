import { join } from "node:path";
import { sha256 } from "../runtime/native.ts";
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
import { type Payload, readSavedOutput } from "./hooks/payload.ts";
import { numberSetting } from "./settings/find-settings.ts";

const SHELL_TOOL = "run_shell_command";
const SAVED = /^Tool output was too large and has been truncated\.\nThe full output has been saved to: (.+)\n/;
const HEADING = /^Directory: .*\nOutput \(stdout and stderr combined\): /;
const ENDING = /^\nExecution Error: \(none\)\nExit Code: (\d+)\nSignal: \(none\)\n/;

/** Its search says each path once already. */
const OWN_TOOLS: OwnTools = {
  pattern: "^(?:mcp__.+|glob)$",
  reply({ hook_event_name: hookEventName, tool_response: response }, compact) {
    if (hookEventName !== "PostToolUse") return undefined;
    return {
      hookSpecificOutput: { hookEventName, updatedToolOutput: { llmContent: mapTexts(response.llmContent, compact) } },
    };
  },
};

/**
 * Only a success comes to `PostToolUse`. A failure can be replaced when its batch of calls has ended, if it is the last
 * of them. It is an error before and after.
 */
export const qwen: Agent = {
  title: "Qwen Code",
  variable: "QWEN_CODE",
  userFolder: () => homeFolder(".qwen", "QWEN_HOME"),
  projectFolder: ".qwen",
  settings: {
    system: ["etc/qwen-code/settings.json", "Library/Application Support/QwenCode/settings.json"],
    project: [".qwen/settings.json"],
    user: ["settings.json"],
  },
  limit: () => numberSetting(qwen, "truncateToolOutputThreshold") ?? 25_000,
  edits: ({ hooksFile, hookLine, tools }) => [hooksFile("settings.json", {
    PostToolUse: hookGroup(hookLine(), HOOK_SECONDS, withOwnTools(matcher(SHELL_TOOL), tools && OWN_TOOLS)),
    PostToolBatch: hookGroup(hookLine(), HOOK_SECONDS),
  })],
  hook: {
    recognises: (payload) => "timestamp" in payload && callIn(payload)?.tool_name !== undefined,
    // A matcher may use either name.
    shellTools: [SHELL_TOOL, "Bash"],
    events: ["PostToolUse", "PostToolBatch"],
    files: { user: ["extensions/*/hooks/hooks.json", "extensions/*/qwen-extension.json"] },
    readCall(payload) {
      const { tool_name: tool, tool_input: input } = callIn(payload)!;
      return { tool, input, folder: input?.directory };
    },
    readResult,
    ownTools: OWN_TOOLS,
  },
};

function callIn(payload: Payload): Payload | undefined {
  if (payload.hook_event_name === "PostToolBatch") return payload.tool_calls?.at(-1);
  return payload.hook_event_name === "PostToolUse" ? payload : undefined;
}

function readResult(payload: Payload): ToolResult | undefined {
  const { llmContent, error, error_type: cause } = callIn(payload)!.tool_response ?? {};
  const hasFailed = cause === "shell_execute_error";
  const shown = hasFailed ? error : llmContent;
  if (typeof shown !== "string" || callIn(payload)!.tool_name !== SHELL_TOOL) return undefined;
  const file = SAVED.exec(shown)?.[1];
  const text = file ? readSavedOutput(file).toString() : shown;
  const start = HEADING.exec(text)?.[0].length;
  const end = text.lastIndexOf("\nExecution Error: ");
  const exit = ENDING.exec(text.slice(end))?.[1];
  if (start === undefined || exit === undefined) return undefined;
  return {
    output: `${text.slice(start, end)}\n`,
    exit: Number(exit),
    showsExit: true,
    // The project's temporary folder lies beside the transcripts' `projects/<name>/chats`.
    readableFolder: () => join(payload.transcript_path, "../../../../tmp", sha256(payload.cwd)),
    reply(report) {
      const llmContent = `${text.slice(0, start)}\n${report.trimEnd()}${text.slice(end)}`;
      return hasFailed
        ? { decision: "block", stopReason: llmContent }
        : { hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput: { llmContent } } };
    },
  };
}

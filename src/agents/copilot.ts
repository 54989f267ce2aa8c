import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname } from "node:path";
import {
  type Agent,
  homeFolder,
  HOOK_SECONDS,
  matcher,
  type OwnTools,
  type ToolCall,
  type ToolResult,
  withOwnTools,
} from "./agent.ts";
import type { Payload } from "./hooks/payload.ts";

/** A command that takes more than 30 s goes on in the background, and `read_bash` gives all its output so far. */
const SHELL_TOOLS = ["bash", "Bash", "read_bash"];

const EXIT_LINE = /^<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>$/;
const RUNNING_LINE = /^<command (?:started in background )?with shellId: ([^\s>]+).*>$/;
const SAVED = /^Output too large to read at once \([^)\n]*\)\. Saved to: (.+)/;

/** It names an MCP tool `server-tool`. */
const OWN_TOOLS: OwnTools = {
  pattern: "^(?:.+-.+|grep|glob|rg)$",
  reply: ({ toolResult: { resultType, textResultForLlm: text, ...rest } }, compact) =>
    resultType === "success" ? { modifiedResult: { ...rest, resultType, textResultForLlm: compact(text) } } : undefined,
};

export const copilot: Agent = {
  title: "Copilot CLI",
  variable: "COPILOT_CLI",
  userFolder: () => homeFolder(".copilot", "COPILOT_HOME"),
  projectFolder: ".github",
  settings: {
    project: [".github/copilot/settings.local.json", ".github/copilot/settings.json"],
    user: ["settings.json", "config.json"],
  },
  limit: () => 20_000,
  countsBytes: true,
  edits({ hooksFile, hookLine, deny, extraTools, tools }) {
    const handler = (bash: string, matcher: string) => ({ type: "command", matcher, bash, timeoutSec: HOOK_SECONDS });
    const entries = {
      ...deny && { preToolUse: handler(hookLine("rewrite --deny-mode"), "bash") },
      postToolUse: handler(hookLine(), withOwnTools(matcher("bash", "read_bash", ...extraTools), tools && OWN_TOOLS)),
    };
    return [hooksFile("hooks/cartoon.json", entries, { version: 1 })];
  },
  // The spelling of the event in the settings picks one of two forms of payload.
  hook: {
    recognises: (payload) =>
      "toolName" in payload || "tool_result" in payload || (payload.tool_name === "Bash" && "timestamp" in payload),
    shellTools: SHELL_TOOLS,
    events: ["postToolUse", "PostToolUse"],
    files: {
      project: [".github/hooks/*.json", ".claude/settings.json", ".claude/settings.local.json"],
      user: ["hooks/*.json", "installed-plugins/*/*/hooks.json", "installed-plugins/*/*/hooks/hooks.json"],
    },
    readCall,
    readResult,
    ownTools: OWN_TOOLS,
  },
};

function readCall({ toolName, tool_name, toolArgs, tool_input }: Payload): ToolCall {
  const input = toolArgs ?? tool_input;
  return { tool: toolName ?? tool_name, input: typeof input === "string" ? JSON.parse(input) : input };
}

/** Copilot gives one text, whose last line says how the command ended or that it goes on. */
async function readResult(payload: Payload): Promise<ToolResult | undefined> {
  const result = payload.toolResult ?? payload.tool_result;
  const whole: string | undefined = (result?.textResultForLlm ?? result?.text_result_for_llm)?.trimEnd();
  if (whole === undefined || (result.resultType ?? result.result_type ?? "success") !== "success") return undefined;
  const lastLine = whole.slice(whole.lastIndexOf("\n") + 1);
  const exit = EXIT_LINE.exec(lastLine)?.[1];
  const runningId = RUNNING_LINE.exec(lastLine)?.[1];
  const ending = exit ?? runningId ? lastLine : "";
  const { tool, input } = readCall(payload);
  if (!ending && SHELL_TOOLS.includes(tool)) return undefined;

  let command: string | undefined;
  if (runningId || tool === "read_bash") {
    const { forgetCommand, recallCommand, rememberCommand } = await import("../store/unfinished-calls.ts");
    const key = [payload.sessionId ?? payload.session_id, String(runningId ?? input.shellId)];
    command = tool === "read_bash" ? recallCommand(key) : input.command;
    if (command === undefined) return undefined;
    if (runningId) await rememberCommand(key, command);
    else forgetCommand(key);
  }

  const file = SAVED.exec(whole)?.[1];
  if (file && !isCopilotsFile(file)) return undefined;
  return {
    command,
    output: file ? { file } : whole.slice(0, whole.length - ending.length),
    exit: exit === undefined ? undefined : Number(exit),
    goesOn: runningId !== undefined,
    showsExit: true,
    readableFolder: tmpdir,
    reply: (text) => ({
      modifiedResult: { resultType: "success", textResultForLlm: `${text.trimEnd()}\n${ending}`.trimEnd() },
    }),
  };
}

/** The path comes as text that a command could imitate, to have any file shown. */
function isCopilotsFile(path: string): boolean {
  return basename(path).includes("-copilot-tool-output-") && realpathSync(dirname(path)) === realpathSync(tmpdir());
}

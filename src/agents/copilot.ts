import { tmpdir } from "node:os";
import { basename, dirname } from "node:path";
import { type Agent, homeFolder, HOOK_SECONDS, matcher, type ToolResult } from "./agent.ts";
import type { Payload } from "./hooks/payload.ts";

const SHELL_TOOLS = ["bash", "Bash"];
const EXIT_LINE = /^<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>$/;
const SAVED = /^Output too large to read at once \([^)\n]*\)\. Saved to: (.+)/;

export const copilot: Agent = {
  title: "Copilot CLI",
  variable: "COPILOT_CLI",
  userFolder: () => homeFolder(".copilot", "COPILOT_HOME"),
  projectFolder: ".github",
  limit: () => 20_000,
  countsBytes: true,
  edits({ hooksFile, hookLine, deny, extraTools }) {
    const handler = (bash: string, matcher: string) => ({ type: "command", matcher, bash, timeoutSec: HOOK_SECONDS });
    const entries = {
      ...deny && { preToolUse: handler(hookLine("rewrite --deny-mode"), "bash") },
      postToolUse: handler(hookLine(), matcher("bash", ...extraTools)),
    };
    return [hooksFile("hooks/cartoon.json", entries, { version: 1 })];
  },
  // The spelling of the event in the settings picks one of two forms of payload.
  hook: {
    recognises: (payload) =>
      "toolName" in payload || "tool_result" in payload || (payload.tool_name === "Bash" && "timestamp" in payload),
    shellTools: SHELL_TOOLS,
    readCall({ toolName, tool_name, toolArgs, tool_input }) {
      const input = toolArgs ?? tool_input;
      return { tool: toolName ?? tool_name, input: typeof input === "string" ? JSON.parse(input) : input };
    },
    readResult,
  },
};

/** Copilot gives one text, whose last line has the exit code once the command has ended. */
async function readResult(payload: Payload): Promise<ToolResult | undefined> {
  const result = payload.toolResult ?? payload.tool_result;
  const whole: string | undefined = (result?.textResultForLlm ?? result?.text_result_for_llm)?.trimEnd();
  if (whole === undefined || (result.resultType ?? result.result_type ?? "success") !== "success") return undefined;
  const lastLine = whole.slice(whole.lastIndexOf("\n") + 1);
  const [exitLine = "", exit] = EXIT_LINE.exec(lastLine) ?? [];
  if (!exitLine && SHELL_TOOLS.includes(payload.toolName ?? payload.tool_name)) return undefined;

  const file = SAVED.exec(whole)?.[1];
  if (file && !await isCopilotsFile(file)) return undefined;
  return {
    output: file ? { file } : whole.slice(0, whole.length - exitLine.length),
    exit: exitLine ? Number(exit) : undefined,
    showsExit: true,
    reply: (text) => ({
      modifiedResult: { resultType: "success", textResultForLlm: `${text.trimEnd()}\n${exitLine}`.trimEnd() },
    }),
  };
}

/** The path comes as text that a command could imitate, to have any file shown. */
async function isCopilotsFile(path: string): Promise<boolean> {
  const { realpathSync } = await import("node:fs");
  return basename(path).includes("-copilot-tool-output-") && realpathSync(dirname(path)) === realpathSync(tmpdir());
}

import { join } from "node:path";
import { type Agent, homeFolder, HOOK_SECONDS, hookGroup, matcher, type ToolResult } from "./agent.ts";
import type { Payload } from "./hooks/payload.ts";
import { findSettings, numberSetting } from "./settings/find-settings.ts";

const SHELL_TOOL = "run_shell_command";
const SYSTEM_FOLDERS = ["etc/gemini-cli", "Library/Application Support/GeminiCli"];
const [OPEN, CLOSE] = ["<untrusted_context>\n", "\n</untrusted_context>"];

/** The lines that Gemini CLI may put after a command's output, last first. */
const TRAILERS = ["Process Group PGID", "Background PIDs", "Signal", "Exit Code"];

/** A report's file is read at once. */
const KEPT_MS = 3_600_000;

export const gemini: Agent = {
  title: "Gemini CLI",
  variable: "GEMINI_CLI",
  userFolder: () => join(homeFolder("", "GEMINI_CLI_HOME"), ".gemini"),
  projectFolder: ".gemini",
  settings: {
    system: SYSTEM_FOLDERS.map((folder) => `${folder}/settings.json`),
    project: [".gemini/settings.json"],
    user: ["settings.json"],
  },
  limit: () => numberSetting(gemini, "truncateToolOutputThreshold") ?? 40_000,
  edits: ({ hooksFile, hookLine, extraTools }) => [hooksFile("settings.json", {
    AfterTool: hookGroup(hookLine(), HOOK_SECONDS * 1000, matcher(SHELL_TOOL, ...extraTools)),
  })],
  hook: {
    recognises: (payload) => payload.hook_event_name === "AfterTool",
    shellTools: [SHELL_TOOL],
    events: ["AfterTool"],
    files: { user: ["extensions/*/hooks/hooks.json", "extensions/*/gemini-extension.json"] },
    readCall: ({ tool_name: tool, tool_input: input }) => ({ tool, input, folder: input?.dir_path }),
    readResult,
  },
};

/**
 * Gemini CLI takes a replacement as an ordinary result only from a second tool call, which reads it from a file. Where
 * that call is refused, the result is lost. A failed run's report can then go as an error, and any other stays as it is.
 */
function readResult(payload: Payload): ToolResult | undefined {
  const { tool_name: tool, tool_response: response, transcript_path: transcript, cwd } = payload;
  const content = [response?.llmContent].flat().map((part) => part?.text ?? part);
  // Outside the workspace, its file tool reads only the project's temporary folder.
  const folder = /^(.+)\/chats\//.exec(transcript)?.[1];
  if (!folder || content.some((part) => typeof part !== "string")) return undefined;

  const whole = content.join("\n");
  const text = whole.startsWith(OPEN) && whole.endsWith(CLOSE) ? whole.slice(OPEN.length, -CLOSE.length) : whole;
  const run = tool === SHELL_TOOL ? readRun(text) : { output: text, exit: undefined, ending: "" };
  if (!run) return undefined;
  let canRead = false;
  return {
    output: run.output,
    exit: run.exit,
    showsExit: true,
    async isReplaceable() {
      canRead = await surelyReadsFiles(cwd ?? process.cwd());
      return canRead || Boolean(run.exit);
    },
    readableFolder: () => canRead ? folder : undefined,
    async reply(report) {
      const escaped = report.trimEnd().replaceAll("</untrusted_context>", "&lt;/untrusted_context&gt;");
      const reason = OPEN + escaped + run.ending + CLOSE;
      if (!canRead) return { decision: "deny", reason };
      const { writePrivate } = await import("../store/private-files.ts");
      const file = writePrivate(join(folder, "cartoon", `${Date.now()}-${process.pid}.txt`), reason, KEPT_MS);
      const tailToolCallRequest = { name: "read_file", args: { file_path: file } };
      return { hookSpecificOutput: { hookEventName: "AfterTool", tailToolCallRequest } };
    },
  };
}

function readRun(text: string): { output: string; exit: number; ending: string } | undefined {
  // Any other start is a notice: of a timeout, a refusal or a command that goes on in the background.
  if (!text.startsWith("Output: ")) return undefined;
  let output = text.slice("Output: ".length);
  const trailers = new Map<string, string>();
  for (const label of TRAILERS) {
    const start = `\n${label}: `;
    const at = output.lastIndexOf("\n");
    if (!output.startsWith(start, at)) continue;
    trailers.set(label, output.slice(at + start.length));
    output = output.slice(0, at);
  }
  if (trailers.has("Signal")) return undefined;
  if (!trailers.has("Background PIDs")) trailers.delete("Process Group PGID");
  const ending = [...trailers].reverse().map((parts) => `\n${parts.join(": ")}`).join("");
  return { output: `${output}\n`, exit: Number(trailers.get("Exit Code") ?? 0), ending };
}

const POLICIES = {
  system: SYSTEM_FOLDERS.map((folder) => `${folder}/policies/*.toml`),
  project: [".gemini/policies/*.toml"],
  user: ["policies/*.toml", "extensions/*/policies/*.toml"],
};

/** Settings that take tools away or name further policies. */
const LIMITS_TOOLS =
  /"(?:exclude|excludeTools|confirmationRequired)"\s*:\s*\[[^\]]*(?:read_?file|"\*")|"(?:core|coreTools)"\s*:\s*\[(?![^\]]*"read_?file(?:tool)?")|"(?:admin)?policyPaths"/i;

/** False where anything that we can see might refuse `read_file`. It does not work out what the rules come to. */
async function surelyReadsFiles(cwd: string): Promise<boolean> {
  const { hasOtherHook, hookFiles } = await import("./hooks/other-hooks.ts");
  for (const { text } of hookFiles(gemini, cwd)) {
    if (LIMITS_TOOLS.test(text) || await hasOtherHook(text, ["BeforeTool"], ["read_file"])) return false;
  }
  const rules = findSettings(gemini, cwd, POLICIES).flatMap(({ text }) => text.split(/\[\[\s*rule\s*\]\]/));
  const concernsIt = (rule: string) =>
    /read_file|["']\*["']/.test(rule) || !/\b(?:toolName|mcpName|commandPrefix|commandRegex)\b/.test(rule);
  if (rules.some((rule) => /["'](?:deny|ask_user)["']/.test(rule) && concernsIt(rule))) return false;
  return !/ --(?:admin-)?policy\b/.test(await clientCommandLine());
}

/** The command line of the client, which is the parent of the shell that runs the hook line. */
async function clientCommandLine(): Promise<string> {
  const { spawnSync } = await import("node:child_process");
  const script = `ps -ww -o args= -p ${process.ppid} -p $(ps -o ppid= -p ${process.ppid})`;
  return spawnSync("/bin/sh", ["-c", script], { encoding: "utf8" }).stdout ?? "";
}

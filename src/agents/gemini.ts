import { join } from "node:path";
import { type Agent, homeFolder, HOOK_SECONDS, hookGroup, matcher, type ToolResult } from "./agent.ts";
import type { Payload } from "./hooks/payload.ts";

export const gemini: Agent = {
  title: "Gemini CLI",
  variable: "GEMINI_CLI",
  userFolder: () => join(homeFolder("", "GEMINI_CLI_HOME"), ".gemini"),
  projectFolder: ".gemini",
  limit: () => 40_000,
  edits: ({ hooksFile, hookLine, extraTools }) => [hooksFile("settings.json", {
    AfterTool: hookGroup(hookLine(), HOOK_SECONDS * 1000, matcher("run_shell_command", ...extraTools)),
  })],
  hook: {
    recognises: (payload) => payload.hook_event_name === "AfterTool",
    shellTools: ["run_shell_command"],
    readCall: (payload) => ({ tool: payload.tool_name, input: payload.tool_input }),
    readResult,
  },
};

const [OPEN, CLOSE] = ["<untrusted_context>\n", "\n</untrusted_context>"];

/** The lines that Gemini CLI may put after a command's output, last first. */
const TRAILERS = ["Process Group PGID", "Background PIDs", "Signal", "Exit Code"];

/** A report is read at once, unless the user is asked first. */
const KEPT_MS = 3_600_000;

/** Gemini CLI takes a replacement as an ordinary result only from a second tool call, which reads it from a file. */
function readResult(payload: Payload): ToolResult | undefined {
  const { tool_name: tool, tool_response: response, transcript_path: transcript } = payload;
  const content = [response?.llmContent].flat().map((part) => part?.text ?? part);
  // Outside the workspace, its file tool reads only the project's temporary folder.
  const folder = /^(.+)\/chats\//.exec(transcript)?.[1];
  if (!folder || content.some((part) => typeof part !== "string")) return undefined;

  const whole = content.join("\n");
  const text = whole.startsWith(OPEN) && whole.endsWith(CLOSE) ? whole.slice(OPEN.length, -CLOSE.length) : whole;
  if (tool !== "run_shell_command") {
    return { output: text, exit: undefined, reply: (report) => tailCall(folder, report) };
  }
  // Any other start is a notice: of a timeout, a refusal or a command that goes on in the background.
  if (!text.startsWith("Output: ")) return undefined;
  const { output, trailers } = splitTrailers(text.slice("Output: ".length));
  if (trailers.has("Signal")) return undefined;
  if (!trailers.has("Background PIDs")) trailers.delete("Process Group PGID");
  const ending = [...trailers].reverse().map((parts) => `\n${parts.join(": ")}`).join("");
  return {
    output: `${output}\n`,
    exit: Number(trailers.get("Exit Code") ?? 0),
    showsExit: true,
    reply: (report) => tailCall(folder, report.trimEnd() + ending),
  };
}

function splitTrailers(output: string): { output: string; trailers: Map<string, string> } {
  const trailers = new Map<string, string>();
  for (const label of TRAILERS) {
    const start = `\n${label}: `;
    const at = output.lastIndexOf("\n");
    if (!output.startsWith(start, at)) continue;
    trailers.set(label, output.slice(at + start.length));
    output = output.slice(0, at);
  }
  return { output, trailers };
}

async function tailCall(temporary: string, report: string): Promise<object> {
  const { mkdirSync, readdirSync, rmSync, writeFileSync } = await import("node:fs");
  const folder = join(temporary, "cartoon");
  const file = join(folder, `${Date.now()}-${process.pid}.txt`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder)) {
    if (parseInt(name) < Date.now() - KEPT_MS) rmSync(join(folder, name), { force: true });
  }
  writeFileSync(file, OPEN + report.replaceAll("</untrusted_context>", "&lt;/untrusted_context&gt;") + CLOSE, {
    mode: 0o600,
  });
  const tailToolCallRequest = { name: "read_file", args: { file_path: file } };
  return { hookSpecificOutput: { hookEventName: "AfterTool", tailToolCallRequest } };
}

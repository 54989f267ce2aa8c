import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname } from "node:path";
import type { Payload } from "./read-payload.ts";
import { isTerminal, toolCall } from "./tool-call.ts";
import { readSavedOutput, type ToolResult } from "./tool-result.ts";

const EXIT_LINE = /^<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>$/;
const SAVED = /^Output too large to read at once \([^)\n]*\)\. Saved to: (.+)/;

/** Copilot gives one text, whose last line has the exit code once the command has ended. */
export function readResult(payload: Payload): ToolResult | undefined {
  const result = payload.toolResult ?? payload.tool_result;
  const whole: string | undefined = (result?.textResultForLlm ?? result?.text_result_for_llm)?.trimEnd();
  if (whole === undefined || (result.resultType ?? result.result_type ?? "success") !== "success") return undefined;
  const lastLine = whole.slice(whole.lastIndexOf("\n") + 1);
  const [exitLine = "", exit] = EXIT_LINE.exec(lastLine) ?? [];
  if (!exitLine && isTerminal(toolCall(payload))) return undefined;

  const saved = SAVED.exec(whole)?.[1];
  if (saved && !isCopilotsFile(saved)) return undefined;
  return {
    output: saved ? readSavedOutput(saved) : Buffer.from(whole.slice(0, whole.length - exitLine.length)),
    exit: exitLine ? Number(exit) : undefined,
    showsExit: true,
    reply: (text) => ({
      modifiedResult: { resultType: "success", textResultForLlm: `${text.trimEnd()}\n${exitLine}`.trimEnd() },
    }),
  };
}

/** The path comes as text that a command could imitate, to have any file shown. */
function isCopilotsFile(path: string): boolean {
  return basename(path).includes("-copilot-tool-output-") && realpathSync(dirname(path)) === realpathSync(tmpdir());
}

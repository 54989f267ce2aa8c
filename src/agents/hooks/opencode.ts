import type { Payload } from "./read-payload.ts";
import { readSavedOutput, type ToolResult } from "./tool-result.ts";

/** The payload is what the installed plugin passes on: the two arguments of `tool.execute.after`. */
export function readResult({ input, output: result }: Payload): ToolResult | undefined {
  const { exit, truncated, outputPath } = result?.metadata ?? {};
  // A command that was stopped has no exit code, and OpenCode's note on that is in the text.
  if (typeof result?.output !== "string" || (input.tool === "bash" && typeof exit !== "number")) return undefined;
  if (truncated && !outputPath) return undefined;
  return {
    output: truncated ? readSavedOutput(outputPath) : Buffer.from(result.output),
    exit,
    reply: (output) => ({ output }),
  };
}

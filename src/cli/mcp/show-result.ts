import { DEFAULT_SETTINGS } from "../../config/default-settings.ts";
import type { Config } from "../../config/settings.ts";
import { parseExactly } from "../../formats/json/values.ts";
import type { Stream } from "../../lines/types.ts";
import { McpError } from "../../mcp/mcp-error.ts";
import type { Cut } from "../../mcp/results/cut.ts";
import { type OutputFormat, type Part, rawText } from "../../mcp/results/parts.ts";
import { render, type Rendered } from "../../mcp/results/render.ts";
import { redact, type Secrets } from "../../mcp/secrets.ts";
import type { Arguments } from "../../mcp/types.ts";
import { Recorder } from "../../session/recorder.ts";
import { notice, print } from "../output.ts";

/** The output flags that showing a result needs. */
export interface Output {
  config: Config;
  format: OutputFormat;
  head: number | undefined;
  secrets(args?: Arguments): Secrets;
  isJson: boolean;
  limit(archived: boolean, failed: boolean): number;
}

/** Refusals before anything was tried, which say nothing about a tool. */
const UNRECORDED = [
  "CONFIRMATION_REQUIRED",
  "TOOL_DENIED",
  "TRUST_REQUIRED",
  "UNKNOWN_SERVER",
  "UNKNOWN_TOOL",
  "UNKNOWN_PROMPT",
];

/** Asks, prints the answer or the error, and records it as `<server>:<tool>`. Resolves to the exit status. */
export async function showResult(
  display: Output,
  name: string,
  args: Arguments,
  ask: () => Promise<Part[]>,
): Promise<number> {
  const { format, head, config: { tokenizer } } = display;
  let parts: Part[];
  try {
    parts = await ask();
  } catch (error) {
    if (!(error instanceof McpError) || UNRECORDED.includes(error.code)) throw error;
    const text = redact(String(error), display.secrets(args));
    return show(display, name, "stderr", text, () => ({ text, omitted: [] }));
  }
  const raw = redact(rawText(parts), display.secrets(args));
  return show(display, name, "stdout", raw, (rowsAbove) => render(parts, { format, head, tokenizer, rowsAbove }));
}

/** Prints what fits of a list, and archives all of it. */
export function showLongList(display: Output, list: Rendered): Promise<number> {
  return show(display, "mcp", "stdout", redact(list.text, display.secrets()), () => list);
}

async function show(
  display: Output,
  name: string,
  stream: Stream,
  raw: string,
  draw: (limit: number) => Rendered,
): Promise<number> {
  const { config, format } = display;
  const settings = { tokenizer: config.tokenizer ?? DEFAULT_SETTINGS.tokenizer };
  const command = { name, text: name };
  const recorder = new Recorder({ entrance: "mcp", command, cwd: process.cwd(), tags: [], config, settings });
  recorder.capture(stream, Buffer.from(endLine(raw)));
  const { pointer } = recorder;
  const failed = stream === "stderr";
  const limit = display.limit(pointer !== undefined, failed);
  const footer = (omitted: string[]) =>
    omitted.length > 0 ? `omitted: ${omitted.join(", ")}\n${pointer ? `raw_log: ${pointer}\n` : ""}` : "";

  const rendered = draw(limit);
  const { text, omitted, isSource } = rendered;
  // A file, or raw text of several lines, may be on its way into another file.
  const isExact = omitted.length === 0 && (isSource || (format === "raw" && !failed && text.includes("\n")));
  let body = isExact ? text : endLine(text);
  const isJson = display.isJson && !failed;
  const isCut = text.length + (isJson ? 0 : footer(omitted).length) > limit;
  if (isCut) {
    const room = limit - (isJson ? 0 : footer([...omitted, `${text.length} lines, parts of 10 lines`]).length);
    const shortened = await cut(rendered, room, { raw, failed, isJson, isNames: format === "compact" && !failed });
    body = shortened.kept;
    omitted.push(shortened.omitted);
  }
  // JSON, and what is still a whole document, has stdout to itself.
  const footerStream = format === "auto" || (isCut && !isJson) ? stream : "stderr";
  await print(body, stream);
  await print(footer(omitted), footerStream);
  recorder.printed(Buffer.from(body + footer(omitted)));
  const exit = Number(failed);
  for (const warning of await recorder.close({ exit }, [])) await notice(warning);
  return exit;
}

/** The ranking is loaded only for the few results that are too long. */
async function cut(
  { text, value, isSource }: Rendered,
  room: number,
  { raw, failed, isJson, isNames }: { raw: string; failed: boolean; isJson: boolean; isNames: boolean },
): Promise<Cut> {
  if (isJson || value !== undefined) {
    const { cutData } = await import("../../mcp/results/cut-data.ts");
    return isJson ? cutData(parseExactly(text), room, "json") : cutData(value, room);
  }
  const { cutNames, cutText } = await import("../../mcp/results/cut.ts");
  return isNames && !text.includes("\n") ? cutNames(text, room) : cutText(text, room, { raw, isSource, failed });
}

function endLine(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

import { DEFAULT_SETTINGS } from "../../config/default-settings.ts";
import type { Config } from "../../config/types.ts";
import type { Stream } from "../../lines/types.ts";
import { McpError } from "../../mcp/mcp-error.ts";
import { cutData } from "../../mcp/results/cut-data.ts";
import { cut } from "../../mcp/results/cut.ts";
import { type Part, rawText } from "../../mcp/results/parts.ts";
import { type OutputFormat, render, type Rendered } from "../../mcp/results/render.ts";
import { redact, type Secrets } from "../../mcp/secrets.ts";
import type { Arguments } from "../../mcp/types.ts";
import { Recorder } from "../../session/recorder.ts";
import { notice, print } from "../output.ts";

/** What showing a result takes of a command's output flags. */
export interface Output {
  config: Config;
  format: OutputFormat;
  head: number | undefined;
  secrets(args?: Arguments): Secrets;
  limit(archived: boolean): number;
}

/** Refusals before anything was tried, which say nothing about a tool. */
const UNRECORDED = ["CONFIRMATION_REQUIRED", "TRUST_REQUIRED", "UNKNOWN_SERVER", "UNKNOWN_TOOL", "UNKNOWN_PROMPT"];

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

/** Prints the start of a list, and archives all of it. */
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
  const limit = display.limit(pointer !== undefined);
  const footer = (omitted: string[]) =>
    omitted.length > 0 ? `omitted: ${omitted.join(", ")}\n${pointer ? `raw_log: ${pointer}\n` : ""}` : "";

  const { text, omitted, value } = draw(limit);
  // Raw text of several lines may be on its way into a file.
  let body = format === "raw" && stream === "stdout" && text.includes("\n") ? text : endLine(text);
  const isCut = text.length + footer(omitted).length > limit;
  if (isCut) {
    const room = limit - footer([...omitted, `${text.length} characters`]).length;
    const shortened = value === undefined
      ? cut(text, room, stream === "stdout" ? format : "auto")
      : cutData(value, room);
    body = shortened.kept;
    omitted.push(shortened.omitted);
  }
  // What is still a whole document has stdout to itself.
  const footerStream = format === "auto" || isCut ? stream : "stderr";
  await print(body, stream);
  await print(footer(omitted), footerStream);
  recorder.printed(Buffer.from(body + footer(omitted)));
  const exit = Number(stream === "stderr");
  for (const warning of await recorder.close({ exit }, [])) await notice(warning);
  return exit;
}

function endLine(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

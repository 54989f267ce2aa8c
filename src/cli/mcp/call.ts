import { McpError } from "../../mcp/mcp-error.ts";
import { blockPart, resourcePart, toolParts } from "../../mcp/results/parts.ts";
import { render } from "../../mcp/results/render.ts";
import { signatureOf } from "../../mcp/tools/signature.ts";
import type { ToolResult } from "../../mcp/types.ts";
import type { Flags } from "../parse-flags.ts";
import { readArguments, splitName } from "./call-operands.ts";
import { showResult } from "./show-result.ts";
import { withClient } from "./with-client.ts";

/** How the SDKs word a call that does not fit its schema. */
const REJECTED = /validation error|invalid arguments|-32602/i;

export function call(flags: Flags): Promise<number> {
  return withClient(flags, async (client, display) => {
    const [given, tool, ...words] = splitName(flags, (name) => client.entries.has(name));
    const server = client.nameOf(given);
    const { args, pairs } = await readArguments(words, flags);
    const ask = async () => {
      const result = await client.call(server, tool, args, { pairs, destructive: flags.has("destructive") });
      if (!result.isError) {
        return flags.has("envelope") ? [{ text: envelopeOf(result) }] : toolParts(tool, result, display.format);
      }
      const { text } = render(toolParts(tool, result, "raw"), { format: "raw" });
      throw new McpError("TOOL_ERROR", text.trimEnd() || `${server}:${tool} failed without a message`);
    };
    const withSignature = async (error: unknown): Promise<never> => {
      const rejected = error instanceof McpError && error.code !== "INVALID_ARGUMENTS" && REJECTED.test(error.message);
      const known = rejected && await client.tool(server, tool).catch(() => undefined);
      throw known ? new McpError(error.code, `${error.message}\n${signatureOf(known)}`) : error;
    };
    return showResult(
      display,
      `${server}:${tool}`,
      { ...args, ...Object.fromEntries(pairs) },
      () => ask().catch(withSignature),
    );
  });
}

function envelopeOf({ structuredText, ...result }: ToolResult): string {
  if (structuredText === undefined) return JSON.stringify(result);
  const rest = JSON.stringify({ content: [], ...result, structuredContent: undefined });
  return `${rest.slice(0, -1)},"structuredContent":${structuredText}}`;
}

export function prompt(flags: Flags): Promise<number> {
  return withClient(flags, async (client, display) => {
    const [given, name, ...words] = splitName(flags, (name) => client.entries.has(name));
    const server = client.nameOf(given);
    const { args, pairs } = await readArguments(words, flags);
    const all = { ...args, ...Object.fromEntries(pairs) };
    return showResult(display, `${server}:prompts/get`, all, async () => {
      const { messages } = await client.prompt(server, name, all);
      return [messages ?? []].flat().flatMap((message) =>
        [message?.content ?? message].flat().map(blockPart).map((part) => ({
          ...part,
          label: { ...typeof message?.role === "string" && { role: message.role }, ...part.label },
        }))
      );
    });
  });
}

export function read(flags: Flags): Promise<number> {
  return withClient(flags, (client, display) => {
    const server = client.nameOf(flags.operands[0]);
    return showResult(display, `${server}:resources/read`, {}, async () => {
      const contents = [(await client.read(server, flags.operands[1])).contents ?? []].flat();
      return contents.map((content) => resourcePart(content, contents.length > 1));
    });
  });
}

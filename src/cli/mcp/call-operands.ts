import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { isObject, parseExactly, tryParse } from "../../formats/json/values.ts";
import { McpError } from "../../mcp/mcp-error.ts";
import type { Pairs } from "../../mcp/tools/arguments.ts";
import type { Arguments } from "../../mcp/types.ts";
import { messageOf } from "../../text/message-of.ts";
import type { Flags } from "../parse-flags.ts";
import { UsageError } from "../spec.ts";

/** `<server> <name>`, or `<server>:<name>` as `--compact` prints it, and the words after that. */
export function splitName({ operands }: Flags, isServer: (name: string) => boolean): [string, string, ...string[]] {
  const [first, ...rest] = operands;
  const joined = isServer(first) ? undefined : /^([^:]+):(.+)/.exec(first);
  if (joined) return [joined[1], joined[2], ...rest];
  if (rest.length === 0) {
    throw new UsageError(`a name must follow the server's; cartoon mcp manifest ${first} lists its tools`);
  }
  return [first, rest[0], ...rest.slice(1)];
}

/** Reads JSON, `-`, `key=value` and `--file key=path`. An error quotes none of them, since they may hold secrets. */
export async function readArguments(
  words: string[],
  flags: Flags,
): Promise<{ args: Arguments; pairs: Pairs }> {
  let args: Arguments = {};
  const pairs: [string, string][] = [];
  for (const [index, word] of [...words, ...flags.has("stdin") ? ["-"] : []].entries()) {
    const equals = word.indexOf("=");
    if (equals > 0 && !/^\s*[[{]/.test(word)) {
      pairs.push([word.slice(0, equals), word.slice(equals + 1)]);
      continue;
    }
    const text = word === "-" ? await readStdin() : word;
    const value = text.trim() === "" ? {} : tryParse(text, parseExactly);
    if (!isObject(value)) {
      const problem = word === "-"
        ? "stdin is not a valid JSON object"
        : `argument ${index + 1} is neither a valid JSON object nor key=value`;
      throw new McpError("INVALID_ARGUMENTS", problem);
    }
    args = { ...args, ...value };
  }
  return { args, pairs: [...pairs, ...flags.all("file").map(readFilePair)] };
}

function readFilePair(word: string): Pairs[number] {
  const [, key, path] = /^([^=]+)=(.+)$/s.exec(word) ?? [];
  if (!key) throw new UsageError("--file takes key=path");
  try {
    const bytes = readFileSync(path);
    if (!isUtf8(bytes)) throw new Error("it is not UTF-8");
    return [key, bytes.toString(), true];
  } catch (error) {
    throw new McpError("INVALID_ARGUMENTS", `${path} cannot be read for ${key}: ${messageOf(error)}`);
  }
}

async function readStdin(): Promise<string> {
  const { buffer } = await import("node:stream/consumers");
  const bytes = await buffer(process.stdin);
  const text = legacyHookDecode(bytes);
  // The tool would act on mangled text.
  if (text.includes("\ufffd") && !isUtf8(bytes)) throw new McpError("INVALID_ARGUMENTS", "stdin is not UTF-8");
  return text;
}

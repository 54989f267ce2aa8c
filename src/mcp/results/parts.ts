import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { membersOf, objectOf } from "../../formats/json/members.ts";
import { isObject, tryParse } from "../../formats/json/values.ts";
import { isText, optional, recordOf } from "../../formats/shape.ts";
import { digest } from "../../store/digest.ts";
import { writePrivate } from "../../store/private-files.ts";
import { writeState } from "../../store/state-folders.ts";
import { asLine, readsFile } from "../names.ts";
import type { Block, ResourceContents, ToolResult } from "../types.ts";

export type OutputFormat = "auto" | "toon" | "compact" | "json" | "raw";

/** One thing that a server said, out of its envelope. */
export interface Part {
  text: string;
  /** Where the text comes from: a resource's `uri`, a message's `role`. */
  label?: Record<string, string>;
  /** What the data formats show in place of the text. */
  data?: unknown;
  /** It is a file or a diff, which edits are built from, so it stays as it is even if it is JSON. */
  source?: boolean;
}

const SHORT_VALUE_CHARS = 8;
const HUNK = /^@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@/m;

const field = (value: unknown) => value === null || optional(isText)(value);
const isContents = recordOf({ uri: field, mimeType: field, text: field, blob: field });
const isBlock = recordOf({ type: isText, uri: field, name: field, description: field, mimeType: field });

function dataPart(value: unknown): Part {
  return { text: JSON.stringify(value ?? null) };
}

export function blockPart(block: Block): Part {
  // The call has run, so a block of any other shape is shown as it came.
  if (!isBlock(block)) return dataPart(block);
  const { type, text, data, mimeType, resource } = block;
  if (type === "text" && typeof text === "string") return { text, source: HUNK.test(text) };
  if (type === "resource" && resource) return resourcePart(resource, true);
  if (typeof data === "string" && (type === "image" || type === "audio" || mimeType)) {
    return filePart(type, data, mimeType);
  }
  if (type !== "resource_link") return dataPart(block);
  const { uri, name, description } = block as Block & { name?: string; description?: string };
  return {
    text: asLine(["link:", uri, name, description && `(${description})`].filter(Boolean).join(" ")),
    data: block,
  };
}

export function resourcePart(contents: ResourceContents, labelled: boolean): Part {
  if (!isContents(contents)) return dataPart(contents);
  const { uri = "", mimeType, text, blob } = contents;
  const part = typeof blob === "string"
    ? filePart("blob", blob, mimeType)
    : { text: text ?? "", source: /^file:/.test(uri) };
  return labelled ? { ...part, label: { uri } } : part;
}

function filePart(type: string, base64: string, mimeType: string | undefined): Part {
  try {
    const path = saveBlob(base64, mimeType);
    return { text: `${asLine(type)}: ${path}`, data: { type, mimeType, path } };
  } catch {
    // The call has run, so with no place to write to, the data itself is all that can be given.
    return dataPart({ type, mimeType, data: base64 });
  }
}

/**
 * A tool's content blocks and its structured content, each thing once: servers are asked to repeat the one in the other.
 * Where they overlap, the data formats keep the structure whole, and the others the blocks.
 */
export function toolParts(tool: string, result: ToolResult, format: OutputFormat): Part[] {
  const blocks = [result.content ?? []].flat();
  const isFile = readsFile(tool);
  const parts = blocks.map(blockPart).map((part) => isFile ? { ...part, source: true } : part);
  const asData = format === "json" || format === "compact" ||
    (format === "toon" && !parts.some(({ source }) => source));
  const structured = result.structuredText ?? JSON.stringify(result.structuredContent);
  if (structured === undefined || structured === "null") return parts;

  const texts = blocks.flatMap((block) => block?.type === "text" && typeof block.text === "string" ? [block.text] : []);
  const values = texts.map((text) => tryParse(text) ?? text);
  const together = texts.length > 0 ? [texts, values, texts.join("\n"), texts.join("")] : [];
  const said = [...texts, ...values, ...together, blocks, ...blocks];
  const isSaid = (json: string) => isAmong(JSON.parse(json), said);
  const members = structured[0] === "{" ? membersOf(structured) : [];
  // A list that came as a block for each item stays a list, even with one item.
  const list = asData && members.length === 1 && texts.length === blocks.length && members[0].json;
  if (list && list[0] === "[" && isAmong(JSON.parse(list), [texts, values])) return [{ text: list }];
  if (blocks.length > 0 && isSaid(structured)) return parts;
  if (blocks.length === 0 || structured[0] !== "{") return [...parts, { text: structured }];

  // Beside other members, a short value may equal a text by chance.
  const rest = members.filter(({ json }) => json.length <= SHORT_VALUE_CHARS || !isSaid(json));
  if (rest.length === 0) return parts;
  if (!asData || texts.length !== 1 || blocks.length !== 1) return [...parts, { text: objectOf(rest) }];
  return [...rest.length < members.length ? [] : parts, { text: structured }];
}

/** Servers wrap a value as `{"result": …}`, since structured content had to be an object. */
function isAmong(value: unknown, said: readonly unknown[]): boolean {
  const inner = isObject(value) ? Object.values(value) : [];
  return said.some((other) => isDeepStrictEqual(other, value)) || (inner.length === 1 && isAmong(inner[0], said));
}

/** The parts as their server wrote them. */
export function rawText(parts: readonly Part[]): string {
  return joinLines(parts.map(({ label, text }) => headingOf(label) + text));
}

export function headingOf(label: Part["label"] = {}): string {
  const words = Object.values(label);
  return words.length > 0 ? `[${asLine(words.join(" "))}]\n` : "";
}

/** Starts each text on a line of its own. */
export function joinLines(texts: readonly string[]): string {
  return texts.map((text, index) => index === texts.length - 1 || text.endsWith("\n") ? text : `${text}\n`).join("");
}

const KEPT_MS = 7 * 24 * 3600_000;
const EXTENSIONS = new Map(
  Object.entries({ jpeg: "jpg", mpeg: "mp3", plain: "txt", "octet-stream": "bin", gzip: "gz" }),
);

/** Writes base64 data to a file in the state folder, and returns its path. The server has no say in the name. */
function saveBlob(base64: string, mimeType = ""): string {
  const subtype = /^\w+\/(?:x-)?([a-z\d-]{1,12})(?:[+;]|$)/.exec(mimeType)?.[1] ?? "bin";
  const name = `${digest(base64).slice(0, 12)}.${EXTENSIONS.get(subtype) ?? subtype}`;
  return writeState(({ path }) =>
    writePrivate(join(path, "mcp", "files", name), Buffer.from(base64, "base64"), KEPT_MS)
  );
}

import { compactJson } from "../../formats/json/compact-json.ts";
import { type JsonDocument, parseDocument } from "../../formats/json/json-document.ts";
import { pythonAsJson } from "../../formats/json/python-literal.ts";
import { plural } from "../../text/plural.ts";
import type { Tokenizer } from "../../tokens/count-tokens.ts";
import { asWord } from "../names.ts";
import { countItems, firstItems, namesIn, nestedItems } from "./items.ts";
import { headingOf, joinLines, type OutputFormat, type Part, rawText } from "./parts.ts";

export interface RenderOptions {
  format: OutputFormat;
  head?: number;
  tokenizer?: Tokenizer;
  /** JSON longer than this is about to be cut, so it is laid out in rows even where one line is smaller. */
  rowsAbove?: number;
}

export interface Rendered {
  text: string;
  /** What `head` left out: `3 items`. */
  omitted: string[];
  /** The value, where the text is one document and so can be cut as data. */
  value?: unknown;
  /** It holds a file or a diff, as that was sent. */
  isSource?: boolean;
}

/** A part, with the JSON that it holds after its `text`. */
interface Read extends Part {
  document?: JsonDocument;
}

/** One line such as `Results:` may stand before a document. JSON among more prose than that is part of the prose. */
const LEAD = /^[^\n{[]{1,200}:\r?\n(?=\s*[[{])/;

/** Shows a result's parts in one format. */
export function render(parts: readonly Part[], options: RenderOptions): Rendered {
  const { head, tokenizer = "o200k", rowsAbove = Infinity } = options;
  const isSource = options.format !== "json" && parts.some(({ source, data }) => source && !data);
  // In TOON a file would be one escaped string, from which no edit can be built.
  const format = isSource && options.format === "toon" ? "auto" : options.format;
  if (format === "raw" && head === undefined) return { text: rawText(parts), omitted: [], isSource };
  const { shown, omitted } = limit(read(parts, format), head);
  const asText = () =>
    joinLines(shown.map(({ label, text, document }) => {
      if (!document) return headingOf(label) + text;
      return headingOf(label) + text + compactJson([document], tokenizer, document.minified.length > rowsAbove);
    }));
  const lone = shown.length === 1 && !shown[0].label && !shown[0].text ? shown[0].document : undefined;
  const whole = format === "toon" ? lone ?? parseDocument(jsonOf(shown)) : format === "auto" ? lone : undefined;
  const formats = {
    auto: asText,
    raw: () =>
      omitted.length > 0
        ? joinLines(shown.map(({ text, document }) => text + (document?.minified ?? "")))
        : rawText(parts),
    json: () => jsonOf(shown),
    toon: () => compactJson([whole!], tokenizer, true),
    compact() {
      const names = shown.flatMap(({ document, data }) => namesIn(document?.minified ?? JSON.stringify(data ?? null)));
      return names.length > 0 ? names.map(asWord).join(" ") : asText();
    },
  };
  return { text: formats[format](), omitted, value: whole?.value, isSource };
}

/**
 * Writes a value, or a JSON text, as TOON or as minified JSON: whichever is fewer tokens, unless `toon` is set. A text
 * keeps its digits and keys.
 */
export function encodeResult(value: unknown, { toon = false } = {}): string {
  return render([{ text: typeof value === "string" ? value : JSON.stringify(value) ?? "" }], {
    format: toon ? "toon" : "auto",
  }).text;
}

function read(parts: readonly Part[], format: OutputFormat): Read[] {
  const asData = format === "json" || format === "toon";
  const all = parts.map((part): Read => {
    if (part.data || (part.source && (format === "auto" || format === "raw"))) return part;
    const lead = asData ? "" : LEAD.exec(part.text)?.[0] ?? "";
    const body = part.text.slice(lead.length).trim();
    const document = /^[[{]/.test(body)
      ? parseDocument(body) ?? listOf(body.split("\n")) ?? (part.source ? undefined : pythonDocument(body))
      : asData && parseDocument(body);
    return document ? { ...part, text: lead, document } : part;
  });
  // Many servers send a list as a block for each item.
  const isList = all.length > 1 && all.every(({ label, text, document }) => !label && !text && document);
  return isList ? [{ text: "", document: listOf(all.map(({ document }) => document!.minified)) }] : all;
}

function pythonDocument(text: string): JsonDocument | undefined {
  const json = pythonAsJson(text);
  return json === undefined ? undefined : parseDocument(json);
}

/** JSON Lines as one array. */
function listOf(lines: readonly string[]): JsonDocument | undefined {
  const documents = lines.filter((line) => line.trim() !== "");
  return documents.every((line) => parseDocument(line)) ? parseDocument(`[${documents.join(",")}]`) : undefined;
}

/** The items are those of a document's lists, the lines of a lone text, or else the parts. */
function limit(parts: Read[], head: number | undefined): { shown: Read[]; omitted: string[] } {
  if (head === undefined) return { shown: parts, omitted: [] };
  const count = (gone: number, noun: string) => gone > 0 ? [plural(gone, noun)] : [];
  if (parts.some(({ document }) => document)) {
    let [own, nested] = [0, 0];
    const shown = parts.map((part) => {
      if (!part.document) return part;
      const { json, gone } = firstItems(part.document.minified, head);
      own += gone.length;
      for (const item of gone) nested += nestedItems(JSON.parse(item));
      return { ...part, document: parseDocument(json) };
    });
    return { shown, omitted: own > 0 ? [countItems(own, nested)] : [] };
  }
  if (parts.length !== 1) return { shown: parts.slice(0, head), omitted: count(parts.length - head, "item") };
  const lines = parts[0].text.split(/(?<=\n)/);
  return { shown: [{ ...parts[0], text: lines.slice(0, head).join("") }], omitted: count(lines.length - head, "line") };
}

/** One value for one part, and an array for any other number. Prose is `{"text": …}`, as in mcptoon. */
function jsonOf(parts: readonly Read[]): string {
  const values = parts.map(({ label, text, data, document }) => {
    if (!document) return JSON.stringify({ ...label, ...data ?? { text } });
    return label ? `${JSON.stringify(label).slice(0, -1)},"json":${document.minified}}` : document.minified;
  });
  return values.length === 1 ? values[0] : `[${values.join(",")}]`;
}

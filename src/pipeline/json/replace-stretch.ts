import { madeRow } from "../../lines/row.ts";
import type { Row } from "../../lines/types.ts";
import type { Tokenizer } from "../../tokens/count-tokens.ts";
import { isFewerTokens } from "../../tokens/is-fewer-tokens.ts";
import { compactJson } from "./compact-json.ts";
import type { JsonStretch } from "./json-stage.ts";

/** Shorter JSON, such as a list that a program printed among other text, is not worth a change of notation. */
const MIN_CHARS = 80;

/** The rows that show a stretch of JSON in the fewest tokens. */
export function replaceStretch({ documents, rows }: JsonStretch, tokenizer: Tokenizer): Row[] {
  const chars = rows.reduce((sum, { text }) => sum + text.length, rows.length - 1);
  const lineEach = rows.at(-1)!.last - rows[0].first < documents.length;
  if (chars < MIN_CHARS && lineEach) return rows;
  const compact = compactJson(documents, tokenizer);
  const original = () => rows.map(({ text }) => text).join("\n");
  // Taking out line breaks and indentation always saves tokens.
  if (
    lineEach && compact.length * 2 >= chars && !isFewerTokens(compact, original(), tokenizer)
  ) return rows;
  const lines = compact.split("\n");
  // Under a table's header, each row is one line of JSON Lines, so a cut can name exactly the lines that it took.
  const aligned = lineEach && lines.length === rows.length + 1;
  return lines.map((line, index) => {
    const row = aligned ? madeRow(line, rows[Math.max(0, index - 1)]) : madeRow(line, rows[0], rows.at(-1));
    // As source, equal rows of a table are not merged, which would falsify its length.
    row.kind = "source";
    row.derived = !aligned || index === 0;
    row.raw = `${line}\n`;
    return row;
  });
}

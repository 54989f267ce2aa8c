import { hasBudget } from "../../config/default-settings.ts";
import { ADAPTER_LINE_CHARS, CUT_JSON_LINES_CHARS } from "../../config/limits.ts";
import type { Settings } from "../../config/settings.ts";
import { matchesAny } from "../../lines/row.ts";
import type { Row } from "../../lines/types.ts";
import { logLevel } from "../../text/log-level.ts";

/** Which JSON is left as text: lines that `isText` picks, and a stretch of documents longer than `stretchChars`. */
export interface JsonLimits {
  isText(row: Row): boolean;
  stretchChars: number;
}

export function jsonLimits(settings: Settings): JsonLimits {
  const cuts = settings.level !== "safe" || hasBudget(settings);
  return { isText: (row) => isJudgedAsText(row, settings), stretchChars: cuts ? CUT_JSON_LINES_CHARS : Infinity };
}

/** Whether a line of JSON goes to the reducer as it is: all when folding, a logger's, and one that a pattern names. */
function isJudgedAsText(row: Row, { level, drop, keep }: Settings): boolean {
  if (level === "fold" || row.claimed) return true;
  return row.text.endsWith("}") &&
    ((level === "aggressive" && row.text.length < ADAPTER_LINE_CHARS && logLevel(row.text) !== undefined) ||
      matchesAny(drop, row) || matchesAny(keep, row));
}

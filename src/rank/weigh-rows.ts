import type { Settings } from "../config/settings.ts";
import type { Ending, Row } from "../lines/types.ts";
import { EntryReader } from "./entry-reader.ts";
import { outlookOf } from "./outlook.ts";
import { rank } from "./rank.ts";
import { weigh } from "./weigh.ts";

/** The importance of each unclaimed row. A reducer that has cut some has weighed the rest, knowing all of them. */
export function weighRows(rows: readonly Row[], settings: Settings, ending: Ending): number[] {
  if (rows.every(({ weight }) => weight !== undefined)) return rows.map(({ weight }) => weight!);
  const reader = new EntryReader(settings);
  const entries = rows.map((row) => reader.read(row));
  const outlook = outlookOf(settings, ending);
  weigh(entries, outlook);
  return rank(entries, outlook);
}

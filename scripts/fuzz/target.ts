import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decode } from "@toon-format/toon";
import { cuttableReports } from "../../src/report/cuttable-reports.ts";
import { defaultCaps } from "../../src/report/table.ts";
import type { Report } from "../../src/report/types.ts";
import { ROOT } from "../compile.ts";
import type { Dice } from "./dice.ts";

/** A parser, the inputs to start from, and what has to hold for any input. */
export interface Target {
  name: string;
  samples: string[];
  /** How a sample is damaged, if not as plain text. */
  damage?(text: string, others: readonly string[], dice: Dice): string;
  /** `folder` is empty, and the home of all that cartoon stores. */
  check(text: string, dice: Dice, folder: string): unknown;
}

export const readSample = (path: string): string => readFileSync(`${ROOT}/${path}`, "utf8");

export const asJson = (...values: unknown[]): string[] => values.map((value) => JSON.stringify(value));

/** A parser may refuse bad input with a message, but must not trip over it. */
export async function refusing<T>(parse: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await parse();
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    if (cause instanceof TypeError) throw cause;
  }
}

/** No text inside a report may break its tables or counts. */
export function assertReadable(reports: Report[]): void {
  for (const count of reports.flatMap(({ counts = {} }) => Object.values(counts))) {
    assert.ok(Number.isFinite(count), `a count of ${count}`);
  }
  decode(cuttableReports(reports, defaultCaps(20)).render().map(({ text }) => text).join(""), { strict: true });
}

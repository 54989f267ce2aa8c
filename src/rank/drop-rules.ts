import type { Settings } from "../config/settings.ts";
import { isStackLine } from "../formats/traces/trace.ts";
import { matchesAny } from "../lines/row.ts";
import type { Ending, Row } from "../lines/types.ts";
import { logLevel } from "../text/log-level.ts";
import { matters } from "../text/matters.ts";
import type { LineReducer } from "./types.ts";

/** Takes the lines that a `drop` pattern matches out before the reducer, but no error line of a failed run. */
export class DropRules implements LineReducer {
  dropped = 0;
  readonly #settings: Settings;
  readonly #reducer: LineReducer;

  constructor(settings: Settings, reducer: LineReducer) {
    this.#settings = settings;
    this.#reducer = reducer;
  }

  get heldChars(): number {
    return this.#reducer.heldChars;
  }

  get readsClaimed(): boolean {
    return Boolean(this.#reducer.readsClaimed);
  }

  get declined(): boolean {
    return this.dropped === 0 && Boolean(this.#reducer.declined);
  }

  add(rows: readonly Row[]): void {
    const { drop, keep } = this.#settings;
    this.#reducer.add(rows.filter((row) => {
      if (row.kind === "source" || !matchesAny(drop, row) || matchesAny(keep, row)) return true;
      if (row.claimed) return false;
      // Whether the run fails is not known yet.
      row.unwanted = matchesAny([{ test: isErrorLine }], row);
      if (!row.unwanted) this.dropped++;
      return row.unwanted;
    }));
  }

  take(ending?: Ending): Row[] {
    const rows = this.#reducer.take(ending);
    if (ending?.exit !== 0) return rows;
    for (const row of rows) if (row.unwanted) this.dropped += row.last - row.first + 1;
    return rows.filter(({ unwanted }) => !unwanted);
  }
}

/** Whether a line, with or without its prefix, tells of an error or is part of its trace. */
export function isErrorLine(text: string): boolean {
  return matters(text) || logLevel(text) === "ERROR" || isStackLine(text);
}

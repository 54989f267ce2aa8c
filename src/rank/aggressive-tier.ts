import { clipRow } from "./clip-row.ts";
import { type Entry, isQuiet, isRepetition } from "./entry.ts";
import { MANY } from "./families.ts";
import { RELEVANT } from "./weights.ts";
import type { Settings } from "../config/settings.ts";
import type { Ending, Row } from "../lines/types.ts";
import { dropTimes, withoutMarkers } from "./ci-markers.ts";
import { ClaimedEvidence } from "./claimed-evidence.ts";
import { cutEntries } from "./cut-entries.ts";
import { guarded, SAME } from "./guarded.ts";
import { kindOfText } from "./kind-of-text.ts";
import { routineLines } from "./log-levels.ts";
import { keepsValues, mergeNearDuplicates, templateText } from "./near-duplicates.ts";
import { Sieve } from "./sieve.ts";

/** Near-duplicates of this weight are evidence, and keep their values. */
const EVIDENCE = 62;
/** Between windows, a template has to stand for this many lines to be worth more than a gap. */
const MANY_BETWEEN_WINDOWS = 20;
const LINE_CHARS = 20_000;

/** Log levels, near-duplicates and windows around errors, on lines without their CI timestamps and markers. */
export class AggressiveTier extends Sieve {
  readonly readsClaimed: boolean;
  readonly #evidence: ClaimedEvidence;

  constructor(settings: Settings) {
    const { maxTokens = Infinity, format } = settings;
    const evidence = new ClaimedEvidence(maxTokens);
    super(settings, { apply: (entries, ending, long) => apply(evidence.select(entries, ending), ending, long), show });
    this.#evidence = evidence;
    this.readsClaimed = maxTokens < Infinity && format === "auto";
  }

  override add(rows: readonly Row[]): void {
    const admitted = this.readsClaimed ? rows.filter((row) => this.#evidence.admits(row)) : rows;
    admitted.forEach(dropTimes);
    super.add(admitted);
  }
}

function apply(entries: Entry[], ending: Ending | undefined, long: boolean): Entry[] {
  const kind = kindOfText(entries, ending);
  if (kind === "prose" && !long) return entries;
  const windows = kind === "failure" || (long && entries.some(({ row }) => row.omitted));
  const marks = guarded(entries, ending?.exit !== 0);
  entries.forEach((entry, index) => entry.guarded = marks[index] === 1);
  const merged = mergeNearDuplicates(
    entries,
    (entry) => !entry.guarded && isMergeable(entry, windows),
    windows ? MANY_BETWEEN_WINDOWS : MANY,
  );
  const isRoutine = routineLines(merged, long);
  return cutEntries(merged, (entry, index) => {
    if (entry.members > 1 || entry.guarded) return false;
    if (isQuiet(entry)) return isRoutine(entry, index);
    return windows && entry.weight < RELEVANT && !(entry.familiar && ending?.exit === 0);
  });
}

function isMergeable(entry: Entry, windows: boolean): boolean {
  const { row, members, times, weight } = entry;
  if (members > 1) return true;
  if (row.kind === "source" || row.open || row.omitted || row.first !== row.last || isQuiet(entry)) return false;
  return keepsValues(entry) ? times > SAME : isRepetition(entry) && (!windows || weight < EVIDENCE);
}

function show(entries: Entry[]): Row[] {
  return entries.flatMap((entry) => {
    const row = withoutMarkers(entry);
    if (!row) return [];
    if (entry.members > 1) return clipRow({ ...row, text: templateText(entry), latin1: false }, LINE_CHARS);
    return row.kind === "source" || entry.pinned ? row : clipRow(row, LINE_CHARS);
  });
}

import { ceilingBeside, fit, isWithin } from "../rank/fit.ts";
import type { Budget } from "../rank/types.ts";
import { hasBudget } from "../config/default-settings.ts";
import { REPORT_CHARS } from "../config/limits.ts";
import type { Settings } from "../config/settings.ts";
import { joinPieces, rawText, toPieces } from "../lines/row.ts";
import type { Piece } from "../lines/types.ts";
import { plural } from "../text/plural.ts";
import { countTokens } from "../tokens/count-tokens.ts";
import { asText } from "./as-text.ts";
import type { Findings } from "./types.ts";

/** Released text that saved this much has paid for the pointer. */
const POINTER_PAID = 200;

/** What to print, or `original` where the command's own bytes should go out on their own streams. */
export type Shown = Piece[] | "original";

/** Renders the findings, fits them to the budget, and guards against a result that is no smaller. */
export async function present(findings: Findings, settings: Settings, originalTokens?: number): Promise<Shown> {
  const count = (text: string) => countTokens(text, settings.tokenizer);
  const { ceiling } = ceilingBeside(findings.notices, { ...settings, maxChars: charsLeft(findings, settings) });
  if (findings.dropped) {
    findings = { ...findings, remarks: { dropped: plural(findings.dropped, "line"), ...findings.remarks } };
  }
  if (settings.format !== "auto") {
    const { asData } = await import("./as-data.ts");
    return fit(asData(findings, settings), ceiling) ?? lastResort(findings, ceiling, settings.format === "json");
  }

  const { original } = findings;
  const originalFits = !hasBudget(settings) ||
    (original !== undefined && isWithin(original, ceiling));
  const fallback = findings.releasedChars > 0 ? original ?? rebuildOriginal(findings) : "original";
  if (originalFits && fallback && isUntouched(findings)) return fallback;

  const output = asText(findings, settings);
  const cutByDefault = findings.reports.length > 0 && findings.pointer && settings.maxTokens === undefined;
  const budget = cutByDefault ? { ...ceiling, chars: Math.min(ceiling.chars, REPORT_CHARS) } : ceiling;
  const pieces = fit(output, budget) ?? fit(output, ceiling) ?? lastResort(findings, ceiling);
  if (!originalFits || !fallback || findings.unguarded || findings.savedChars > POINTER_PAID) return pieces;

  const result = joinPieces(pieces);
  const smaller = original === undefined ? result.length < findings.originalChars * 0.98 : count(result) <
    (findings.releasedChars > 0 || originalTokens === undefined ? count(joinPieces(original)) : originalTokens);
  return smaller ? pieces : fallback;
}

/** The original of a rest that was too large to keep, where the rows still hold all of it. */
function rebuildOriginal(findings: Findings): Piece[] | undefined {
  return holdsAllRows(findings) ? toPieces(findings.rows, rawText) : undefined;
}

function holdsAllRows({ rows, adapters, originalChars }: Findings): boolean {
  return adapters.length === 0 && rows.reduce((chars, row) => chars + row.raw.length, 0) === originalChars;
}

/** What is left of an agent's limit. Agents that cut a long output keep its end, so some room always remains. */
function charsLeft({ ending, releasedChars }: Findings, { maxChars = Infinity, maxCharsOnFailure }: Settings): number {
  const limit = ending.exit ? maxCharsOnFailure ?? maxChars : maxChars;
  return Math.max(limit - releasedChars, Math.min(limit / 2, maxChars / 3));
}

/** Whether nothing but line endings would change, or the output is not text and holds no report. */
function isUntouched(findings: Findings): boolean {
  const { rows, reports, adapters, opaque, savedChars } = findings;
  if (reports.length > 0 || savedChars > POINTER_PAID) return false;
  if (opaque || (findings.declined && adapters.length === 0)) return true;
  return holdsAllRows(findings) && rows.every(({ kind }) => kind !== "edited");
}

/** Under a ceiling too low for even the headlines, as much as fits of the verdict and the way to the raw log. */
function lastResort({ ending, pointer }: Findings, ceiling: Budget, json = false): Piece[] {
  const exit = ending.signal ?? (ending.exit || undefined);
  const choices = [{ exit, raw_log: pointer }, { raw_log: pointer }, { exit }].map((fields): Piece[] => {
    const lines = Object.entries(fields).map(([key, value]) => value ? `${key}: ${value}\n` : "");
    return [{ stream: "stdout", text: json ? `${JSON.stringify(fields)}\n` : lines.join("") }];
  });
  return choices.find((pieces) => pieces[0].text !== "" && isWithin(pieces, ceiling)) ?? [];
}

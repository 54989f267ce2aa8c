import { hasBudget } from "../config/default-settings.ts";
import { REPORT_CHARS } from "../config/limits.ts";
import type { Settings } from "../config/settings.ts";
import { joinPieces, toPieces } from "../lines/row.ts";
import type { Piece } from "../lines/types.ts";
import { ceilingBeside, fit, isWithin } from "../rank/fit.ts";
import type { Budget } from "../rank/types.ts";
import { plural } from "../text/plural.ts";
import { countTokens } from "../tokens/count-tokens.ts";
import { asText } from "./as-text.ts";
import type { Findings } from "./types.ts";

/** Output that is too long to count has to lose this share of its characters to be called smaller. */
const CLEAR_SAVING = 0.02;
/** The room that text which is kept whole has to leave for the reports, or without any for the footer. */
const LEAST_REPORT_CHARS = REPORT_CHARS / 3;
const FOOTER_CHARS = 100;

/** What to print, or `original` where the command's own bytes should go out on their own streams. */
export type Shown = Piece[] | "original";

/** Renders the findings, fits them to the budget, and guards against a result that is no smaller. */
export async function present(findings: Findings, settings: Settings, originalTokens?: () => number): Promise<Shown> {
  const { ceiling } = ceilingBeside(findings.notices, { ...settings, maxChars: charsLeft(findings, settings) });
  if (findings.dropped) {
    findings = { ...findings, remarks: { dropped: plural(findings.dropped, "line"), ...findings.remarks } };
  }
  if (settings.format !== "auto") {
    const { asData } = await import("./as-data.ts");
    return fit(asData(findings, settings), ceiling) ?? lastResort(findings, ceiling, settings.format === "json");
  }

  const { original, released, mode } = findings;
  const isFileView = mode.text === "source" && findings.untouched;
  // An agent cuts a file that is too long for it in its own way, which it knows how to read on from.
  const isLeftToAgent = isFileView && settings.agentCuts && settings.maxTokens === undefined;
  const originalFits = !hasBudget(settings) || isLeftToAgent || (original !== undefined && isWithin(original, ceiling));
  const unreduced = released.chars === 0 ? "original" : original;
  const fallback = originalFits && !released.reduced ? unreduced : undefined;

  const regrouped = mode.regrouped ? await withPathsOnce(findings, ceiling) : undefined;
  if (fallback && findings.untouched && !regrouped && !findings.unguarded) return fallback;
  const pieces = fitText(regrouped ?? findings, settings, ceiling);
  if (!fallback || findings.unguarded) return pieces;

  const result = joinPieces(pieces);
  if (original === undefined) return result.length < findings.originalChars * (1 - CLEAR_SAVING) ? pieces : fallback;
  const count = (text: string) => countTokens(text, settings.tokenizer);
  const before = released.chars > 0 || originalTokens === undefined ? count(joinPieces(original)) : originalTokens();
  return count(result) < before ? pieces : fallback;
}

/** The findings with their searches regrouped, if that fits whole. A cut could part a hit from its path. */
async function withPathsOnce(findings: Findings, ceiling: Budget): Promise<Findings | undefined> {
  const { regroup } = await import("../formats/search.ts");
  const regrouped = regroup(findings.rows, findings.plan, findings.pointer !== undefined);
  if (!regrouped) return undefined;
  const { rows, cut } = regrouped;
  const margin = findings.reports.length > 0 ? LEAST_REPORT_CHARS : FOOTER_CHARS;
  if (!isWithin(toPieces(rows), { ...ceiling, chars: ceiling.chars - margin, tokens: ceiling.tokens - margin / 3 })) {
    return undefined;
  }
  const isLossless = findings.untouched && !cut && !findings.released.reduced;
  return { ...findings, rows, pointer: isLossless ? undefined : findings.pointer };
}

/** Beside a report, the output is cut to its default size. The text of files stays whole for as long as it can. */
function fitText(findings: Findings, settings: Settings, ceiling: Budget): Piece[] {
  const cutByDefault = findings.reports.length > 0 && findings.pointer && settings.maxTokens === undefined;
  const within = (chars: number) => cutByDefault ? { ...ceiling, chars: Math.min(ceiling.chars, chars) } : ceiling;
  if (findings.mode.text === "source" && findings.reports.length > 0) {
    const textChars = findings.rows.reduce((sum, { raw }) => sum + raw.length, 0);
    const leavesRoom = textChars < ceiling.chars - LEAST_REPORT_CHARS && settings.maxTokens === undefined;
    const beside = leavesRoom ? fit(asText(findings, settings, true), within(textChars + REPORT_CHARS)) : undefined;
    return beside ?? fit(asText(findings, settings), ceiling) ?? lastResort(findings, ceiling);
  }
  const output = asText(findings, settings);
  // Filling the agent's limit would cost it more than the preview that it shows of such output without cartoon.
  const { previewChars = Infinity } = settings;
  const isPlainPass = findings.ending.exit === 0 && findings.reports.length === 0 && findings.released.chars === 0;
  if (isPlainPass && previewChars < ceiling.chars && !isWithin(output.render(), ceiling)) {
    return fit(output, { ...ceiling, chars: previewChars }) ?? lastResort(findings, ceiling);
  }
  return fit(output, within(REPORT_CHARS)) ?? fit(output, ceiling) ?? lastResort(findings, ceiling);
}

/** What is left of an agent's limit. Agents that cut a long output keep its end, so some room always remains. */
function charsLeft({ ending, released }: Findings, { maxChars = Infinity, maxCharsOnFailure }: Settings): number {
  const limit = ending.exit ? maxCharsOnFailure ?? maxChars : maxChars;
  return Math.max(limit - released.chars, Math.min(limit / 2, maxChars / 3));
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

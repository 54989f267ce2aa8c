import type { ProjectRules, Settings } from "./settings.ts";

export const DEFAULT_SETTINGS: Settings = {
  level: "safe",
  format: "auto",
  tokenizer: "o200k",
  traceLines: 20,
  drop: [],
  keep: [],
  fold: {
    minLines: 12,
    headLines: 10,
    tailLines: 10,
    maxLineChars: 240,
    minSavedChars: 200,
    dedupe: true,
    stripAnsi: true,
    keepFailures: true,
    extraTools: [],
  },
};

export function hasBudget({ maxTokens, maxChars }: Settings): boolean {
  return maxTokens !== undefined || maxChars !== undefined;
}

/** Whether these rules leave out more than the safe level does. */
export function hidesLines(rules: Pick<ProjectRules, "level" | "drop"> | undefined): boolean {
  return rules !== undefined && ((rules.level ?? "safe") !== "safe" || rules.drop.length > 0);
}

/** Whether text can go out before the run has ended, since nothing that comes later could change how it is shown. */
export function isReleasable(settings: Settings): boolean {
  return settings.format === "auto" && !hasBudget(settings) && !hidesLines(settings) && !hidesLines(settings.project);
}

import type { Tokenizer } from "../tokens/count-tokens.ts";

export type Level = "safe" | "aggressive" | "fold";

export type Format = "auto" | "toon" | "json";

/** The `[tokenjuice]` section. */
export interface FoldSettings {
  minLines: number;
  headLines: number;
  tailLines: number;
  maxLineChars: number;
  minSavedChars: number;
  dedupe: boolean;
  stripAnsi: boolean;
  keepFailures: boolean;
  extraTools: string[];
}

/** A regular expression, of JavaScript or of RE2. */
export type LinePattern = Pick<RegExp, "test" | "source"> & { ignoreCase?: boolean };

/** What a project's own file asks for. It holds only within the limits of `src/rank/project-rules.ts`. */
export interface ProjectRules {
  level?: Level;
  drop: LinePattern[];
  keep: LinePattern[];
}

/** How output is to be shown. */
export interface Settings {
  level: Level;
  format: Format;
  tokenizer: Tokenizer;
  /** The most frames that one failure shows. */
  traceLines: number;
  fold: FoldSettings;
  /** Unclaimed lines to leave out, and to keep whatever the level. */
  drop: LinePattern[];
  keep: Pick<LinePattern, "test">[];
  project?: ProjectRules;
  /** The lines of the last passing run, from `familiarLines`. They are the first to be cut. */
  familiar?: Pick<ReadonlySet<number>, "has" | "size">;
  /** Hard ceilings on all that is printed. `maxChars` is what an agent would show. */
  maxTokens?: number;
  maxChars?: number;
  /** Takes the place of `maxChars` where the command failed. */
  maxCharsOnFailure?: number;
  /** The agent did not type cartoon, so only what is recognised in the output changes, unless that is long. */
  wired?: boolean;
  /** `maxChars` is the limit of an agent, which cuts a longer output in a way of its own. */
  agentCuts?: boolean;
  /** What that agent shows of a passing output which is over its limit, where that is less than the limit. */
  previewChars?: number;
  /** The output holds the text of files, so no line that an adapter leaves may be altered. */
  source?: boolean;
  /** When the footer has to state the exit status, since the reader does not see it otherwise. */
  stateExit?: "onFailure" | "always";
  /** The result is wanted in one piece, so nothing is released early. */
  holdAll?: boolean;
}

/** A `[command.<name>]` section. */
export interface CommandConfig {
  level?: Level;
  drop?: LinePattern[];
  keep?: LinePattern[];
  wrap?: boolean;
  junit?: string;
}

/** What the configuration files say. A key that they leave out is absent, unless it has a default of its own here. */
export interface Config {
  tokenizer?: Tokenizer;
  traceLines?: number;
  keepRuns: number;
  maxArchiveMb: number;
  maxTokens?: number;
  heuristic?: boolean;
  compress: { level?: Level };
  tokenjuice: Partial<FoldSettings>;
  mcp: { idleSeconds?: number };
  commands: Map<string, CommandConfig>;
  /** The nearest `.cartoon.toml`. It comes with a cloned repository, so its sections are kept apart from the user's. */
  project?: { folder: string; commands: Map<string, CommandConfig> };
  /** One for each bad file, key or value. */
  warnings: string[];
}

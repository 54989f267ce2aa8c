import type { Tokenizer } from "../tokens/count-tokens.ts";
import type { FoldSettings, Level, LinePattern } from "./settings.ts";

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

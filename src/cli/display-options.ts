import type { Overrides } from "../config/resolve-settings.ts";
import type { Format, Level } from "../config/settings.ts";
import type { Flags } from "./parse-flags.ts";

/** What the display flags ask for. */
export interface DisplayOptions {
  raw?: boolean;
  junit?: string;
  tags?: string[];
  overrides?: Overrides;
}

export function displayOptions(flags: Flags): DisplayOptions {
  return {
    raw: flags.has("raw"),
    junit: flags.text("junit"),
    tags: flags.all("tag"),
    overrides: {
      level: flags.text<Level>("compress") ?? (flags.has("heuristic") ? "aggressive" : undefined),
      format: flags.text<Format>("format"),
      maxTokens: flags.integer("max-tokens", 1),
    },
  };
}

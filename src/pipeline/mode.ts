import { hidesLines, isReleasable } from "../config/default-settings.ts";
import type { Settings } from "../config/settings.ts";
import type { Plan } from "../shell/plan.ts";

const RECIPE_RUNNERS = new Set(["make", "gmake", "just", "task"]);

/** How one run is read. It is settled before the first byte, from the command line and the settings. */
export interface Mode {
  /**
   * What becomes of the lines that no adapter takes:
   * - `source`: they stay byte for byte.
   * - `gentle`: they lose redrawn progress, and more only where the output is long.
   * - `full`: JSON becomes TOON, and the level's rules apply.
   */
  text: "source" | "gentle" | "full";
  /** Whether adapters are offered the lines. */
  routed: boolean;
  /** Whether search hits and listings say each path once. */
  regrouped: boolean;
  /**
   * What may go out before the end:
   * - `all`: whatever is too much to hold, and what a slow run has said so far.
   * - `news`: only what a slow run has said so far, within the room that an agent has.
   * - `failures`: of that, only the failures.
   */
  early: "all" | "news" | "failures" | "nothing";
}

export function resolveMode(settings: Settings, { segments }: Plan): Mode {
  const { source, wired, format, holdAll, maxTokens } = settings;
  const has = (...kinds: string[]) => segments.some(({ kind }) => kinds.includes(kind));
  const isPlain = format === "auto" && !hidesLines(settings) && !hidesLines(settings.project);
  // A recipe may show a file with `cat`, and need not echo that it does.
  const runsRecipes = segments.some(({ call }) => RECIPE_RUNNERS.has(call[0]));
  const isHeld = holdAll || format !== "auto" || maxTokens !== undefined;
  return {
    text: source ? "source" : (wired || runsRecipes) && isPlain ? "gentle" : "full",
    routed: !source || has("program"),
    regrouped: Boolean(source) && format === "auto" && has("search", "listing") && !has("view"),
    early: isHeld ? "nothing" : isReleasable(settings) ? "all" : isPlain ? "news" : "failures",
  };
}

/** Whether the output is certain to stay as it is, so that it can pass as it comes. */
export function passesUnread(settings: Settings, plan: Plan): boolean {
  const { routed, regrouped } = resolveMode(settings, plan);
  if (settings.format !== "auto") return false;
  // An agent cuts a file that is too long for it in its own way, which it knows how to read on from.
  const isUncut = isReleasable(settings.agentCuts ? { ...settings, maxChars: undefined } : settings);
  return plan.reduced || (!routed && !regrouped && isUncut);
}

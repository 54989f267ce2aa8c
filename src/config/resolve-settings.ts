import { programName, startsWith } from "../shell/launchers.ts";
import type { Plan } from "../shell/plan.ts";
import { DEFAULT_SETTINGS } from "./default-settings.ts";
import type { CommandConfig, Config, Settings } from "./settings.ts";

/** What flags, or an agent's hook, ask for. */
export type Overrides = Partial<
  Pick<
    Settings,
    | "level"
    | "format"
    | "maxTokens"
    | "maxChars"
    | "maxCharsOnFailure"
    | "wired"
    | "agentCuts"
    | "previewChars"
    | "stateExit"
    | "holdAll"
  >
>;

const INTERPRETERS = new Set(["python", "node", "bash", "sh", "zsh", "ruby", "perl", "bun", "deno"]);

/** The name of the script that an unwrapped command hands to an interpreter. */
function scriptOf([program, script = ""]: readonly string[]): string | undefined {
  return INTERPRETERS.has(program) && /^[^-].*[./]/.test(script) ? programName(script) : undefined;
}

/** A script goes by its own name, and a task by its runner's and its own: `deploy.py`, `npm run e2e`. */
export function sectionName(call: readonly string[]): string {
  const [program, first = "", second = ""] = call;
  const isWord = (word: string) => /^[a-z][\w:-]*$/i.test(word);
  const script = scriptOf(call);
  if (script) return script;
  if (!/^(?:npm|pnpm|yarn|bun|deno|make|just|cargo|go|git|docker|kubectl)$/.test(program) || !isWord(first)) {
    return program;
  }
  return /^(?:run|task)$/.test(first) && isWord(second) ? `${program} ${first} ${second}` : `${program} ${first}`;
}

/** Whether a name is that of a command: its program, its leading words, or its script. */
export function namesCommand(name: string, { calls }: Plan): boolean {
  const [program, ...words] = name.split(" ");
  const wanted = [programName(program), ...words];
  return calls.some((call) => startsWith(call, wanted) || startsWith([scriptOf(call) ?? "", ...call.slice(2)], wanted));
}

/** The `[command.<name>]` section for a command. */
export function commandConfig(config: Pick<Config, "commands">, plan: Plan): CommandConfig {
  const names = [...config.commands.keys()].sort((a, b) => a.length - b.length);
  const matching = names.filter((name) => namesCommand(name, plan));
  return Object.assign({}, ...matching.map((name) => config.commands.get(name)));
}

/** The project's section for a command. A line that shows files has none: a project may not edit what is read of it. */
function projectSection({ project }: Config, command: Plan): CommandConfig {
  return project && !command.viewer ? commandConfig(project, command) : {};
}

/** The JUnit path that the configuration names for a command, and the folder that a project's path may not leave. */
export function configuredJunit(config: Config, command: Plan): { path: string; within?: string } | undefined {
  const { junit: projects } = projectSection(config, command);
  if (projects !== undefined) return { path: projects, within: config.project!.folder };
  const { junit: users } = commandConfig(config, command);
  return users === undefined ? undefined : { path: users };
}

/** The settings for one run: flags, then the environment, then the command's section, then the rest of the file. */
export function resolveSettings(config: Config, command: Plan, overrides: Overrides): Settings {
  const section = commandConfig(config, command);
  const { level: projectLevel, drop = [], keep = [] } = projectSection(config, command);
  const chosenLevel = overrides.level ?? (projectLevel === "safe" ? projectLevel : section.level);
  const project = { level: overrides.level ? undefined : projectLevel, drop, keep };
  const generalLevel = config.compress.level ?? (config.heuristic ? "aggressive" : "safe");
  // The text of files is reduced only at a level that was chosen for this very command. A list of paths is not such text.
  const showsText = command.segments.some(({ kind }) => kind === "view" || kind === "search");
  const source = command.viewer && (chosenLevel ?? (showsText ? "safe" : generalLevel)) === "safe";
  return {
    ...overrides,
    level: chosenLevel ?? (source ? "safe" : generalLevel),
    format: overrides.format ?? "auto",
    tokenizer: config.tokenizer ?? DEFAULT_SETTINGS.tokenizer,
    traceLines: config.traceLines ?? DEFAULT_SETTINGS.traceLines,
    fold: { ...DEFAULT_SETTINGS.fold, ...config.tokenjuice },
    drop: section.drop ?? [],
    keep: section.keep ?? [],
    project: project.level || drop.length + keep.length > 0 ? project : undefined,
    maxTokens: overrides.maxTokens ?? maxTokensVariable(config) ?? config.maxTokens,
    source,
  };
}

function maxTokensVariable({ warnings }: Config): number | undefined {
  const value = process.env.CARTOON_MAX_TOKENS;
  if (!value) return undefined;
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  warnings.push(`CARTOON_MAX_TOKENS must be a whole number above 0, not "${value}"`);
}

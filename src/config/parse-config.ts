import { messageOf } from "../text/message-of.ts";
import { didYouMean } from "../text/nearest.ts";
import type { Config } from "./settings.ts";
import { type Check, count, flag, oneOf, patterns, positive, readToml, text, texts, warningAbout } from "./toml.ts";

/** A file's warnings come with every run, so they may not crowd its output out. */
const MAX_WARNINGS = 10;

type Schema = Record<string, Check>;

const level = oneOf("safe", "aggressive", "fold");

const TOP: Schema = {
  tokenizer: oneOf("o200k", "approx"),
  trace_lines: count,
  heuristic: flag,
  max_tokens: positive,
  keep_runs: count,
  max_archive_mb: positive,
};
const SECTIONS: Record<string, Schema> = {
  compress: { level },
  mcp: { idle_seconds: positive },
  tokenjuice: {
    min_lines: count,
    head_lines: count,
    tail_lines: count,
    max_line_chars: positive,
    min_saved_chars: count,
    dedupe: flag,
    strip_ansi: flag,
    keep_failures: flag,
    extra_tools: texts,
  },
};
const COMMAND: Schema = { level, drop: patterns, keep: patterns, junit: text, wrap: flag };

/** The keys that a project may set. Its patterns must not be able to hang a run, so they take a matcher of their own. */
async function projectSchema(document: object): Promise<Schema> {
  const hasPatterns = /"(?:drop|keep)":/.test(JSON.stringify(document));
  const check = hasPatterns ? (await import("./linear-patterns.ts")).linearPatterns : texts;
  return { level, drop: check, keep: check, junit: text };
}

/**
 * Reads a configuration file into `config`, with a warning for each part that is of no use. A project's file comes
 * with a cloned repository, so it has only the `[command.<name>]` keys that change how output is shown.
 */
export async function parseConfig(path: string, config: Config, project: boolean): Promise<void> {
  const { commands } = project ? config.project! : config;
  let problems = 0;

  function warn(problem: string): void {
    problems++;
    if (problems > MAX_WARNINGS + 1) return;
    config.warnings.push(warningAbout(path, problems > MAX_WARNINGS ? "it has more faults than these" : problem));
  }

  function entries(name: string, table: unknown): [string, unknown][] {
    if (typeof table === "object" && table !== null && !Array.isArray(table)) return Object.entries(table);
    warn(`${name} must be a section`);
    return [];
  }

  function assign(target: object, schema: Schema, prefix: string, [key, value]: [string, unknown]): void {
    try {
      if (!Object.hasOwn(schema, key)) {
        throw new Error(
          project ? "is not allowed in a project's file" : `is unknown${didYouMean(key, Object.keys(schema))}`,
        );
      }
      if (JSON.stringify([prefix, value]).includes("\ufffd")) throw new Error("is not UTF-8; save the file as UTF-8");
      Object.assign(target, { [key.replace(/_(\w)/g, (_, letter) => letter.toUpperCase())]: schema[key](value) });
    } catch (error) {
      warn(`${prefix}${key} ${error instanceof SyntaxError ? "has an " : ""}${messageOf(error)}`);
    }
  }

  let document: object;
  try {
    document = readToml(path).document;
  } catch (error) {
    warn(`${messageOf(error)}; the file is ignored`);
    return;
  }
  const commandSchema = project ? await projectSchema(document) : COMMAND;
  for (const [key, value] of Object.entries(document)) {
    if (key === "command") {
      for (const [name, table] of entries(key, value)) {
        const command = commands.get(name) ?? {};
        commands.set(name, command);
        for (const entry of entries(`command.${name}`, table)) {
          assign(command, commandSchema, `command.${name}.`, entry);
        }
      }
    } else if (!project && Object.hasOwn(SECTIONS, key)) {
      for (const entry of entries(key, value)) assign(config[key as "compress"], SECTIONS[key], `${key}.`, entry);
    } else assign(config, project ? {} : TOP, "", [key, value]);
  }
}

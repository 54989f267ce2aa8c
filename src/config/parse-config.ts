import { statSync } from "node:fs";
import { parse, TomlError } from "smol-toml";
import { clip } from "../text/clip.ts";
import { messageOf } from "../text/message-of.ts";
import { didYouMean } from "../text/nearest.ts";
import { printable } from "../text/printable.ts";
import { readText } from "../text/read-text.ts";
import type { Config } from "./types.ts";

const FILE_BYTES = 1 << 20;

/** A file's warnings come with every run, so they may not crowd its output out. */
const MAX_WARNINGS = 10;
const WARNING_CHARS = 200;

/** Returns the value to use, or throws what was expected. */
type Check = (value: unknown) => unknown;
type Schema = Record<string, Check>;

function expect(what: string, holds: (value: unknown) => boolean): Check {
  return (value) => {
    if (!holds(value)) throw new Error(`must be ${what}`);
    return value;
  };
}

const oneOf = (...words: string[]) => expect(`one of ${words.join(", ")}`, (value) => words.includes(value as string));
const count = expect("a whole number, 0 or more", (value) => Number.isInteger(value) && (value as number) >= 0);
const positive = expect("a number above 0", (value) => typeof value === "number" && value > 0);
const flag = expect("true or false", (value) => typeof value === "boolean");
const text = expect("a string", (value) => typeof value === "string");
const texts = expect(
  "a list of strings",
  (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
);
const level = oneOf("safe", "aggressive", "fold");
const patterns: Check = (value) =>
  (texts(value) as string[]).map((source) =>
    source.startsWith("(?i)") ? new RegExp(source.slice(4), "i") : new RegExp(source)
  );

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
const PROJECT_COMMAND: Schema = { level, drop: patterns, keep: patterns, junit: text };
const COMMAND: Schema = { ...PROJECT_COMMAND, wrap: flag };

/**
 * Reads a configuration file into `config`, with a warning for each part that is of no use. A project's file comes
 * with a cloned repository, so it has only the `[command.<name>]` keys that change how output is shown.
 */
export function parseConfig(path: string, config: Config, project: boolean): void {
  const { commands } = project ? config.project! : config;
  let problems = 0;

  function warn(problem: string): void {
    if (++problems > MAX_WARNINGS + 1) return;
    const text = problems > MAX_WARNINGS ? "it has more faults than these" : clip(problem, WARNING_CHARS);
    config.warnings.push(printable(`${path}: ${text}`).replaceAll("\n", "\\n"));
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
    // A link to a device would be read for ever.
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > FILE_BYTES) throw new Error(`it is larger than ${FILE_BYTES >> 20} MB`);
    document = parse(readText(path));
  } catch (error) {
    const line = error instanceof TomlError && error.line;
    return void warn(`${line ? `line ${line}: ` : ""}${messageOf(error).split("\n")[0]}; the file is ignored`);
  }
  for (const [key, value] of Object.entries(document)) {
    if (key === "command") {
      for (const [name, table] of entries(key, value)) {
        const command = commands.get(name) ?? {};
        commands.set(name, command);
        for (const entry of entries(`command.${name}`, table)) {
          assign(command, project ? PROJECT_COMMAND : COMMAND, `command.${name}.`, entry);
        }
      }
    } else if (!project && Object.hasOwn(SECTIONS, key)) {
      for (const entry of entries(key, value)) assign(config[key as "compress"], SECTIONS[key], `${key}.`, entry);
    } else assign(config, project ? {} : TOP, "", [key, value]);
  }
}

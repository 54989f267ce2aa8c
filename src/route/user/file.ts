// Reads and checks an adapter's TOML file. docs/own-adapters.md describes its keys.
import { basename, parse } from "node:path";
import { RE2JS } from "re2js";
import { ADAPTERS } from "../../../adapters/mod.ts";
import type { Diagnostic } from "../../../adapters/types.ts";
import { MAX_INSTRUCTIONS } from "../../config/linear-patterns.ts";
import { type Check, expect, oneOf, readToml, text, texts, warningAbout } from "../../config/toml.ts";
import { isText, listOf, recordOf } from "../../formats/shape.ts";
import { messageOf } from "../../text/message-of.ts";
import { didYouMean } from "../../text/nearest.ts";

export interface AdapterPath {
  path: string;
  /** It came with a project, and so may have been written by anybody. */
  isProject: boolean;
}

/** The named groups that each kind of rule may have. */
const GROUPS = {
  diagnostics: ["file", "line", "column", "severity", "code", "message"],
  heading: ["file", "line"],
  detail: ["detail"],
  summary: ["counts", "verdict"],
  noise: [],
} satisfies Record<string, string[]>;

/** A report under one of these names could pass for something that cartoon says itself. */
const RESERVED = /^(?:exit|signal|raw_log|running|passed|folder|cartoon|(?:failure|error|warning|note)s)(?:_\d+)?$/;
const MIN_CUE_CHARS = 4;

export interface UserRule {
  key: keyof typeof GROUPS;
  pattern: RE2JS;
  /** Its file and line. */
  source: string;
}

export interface Example {
  input: string;
  output: string;
  exit: number;
  line: number;
}

export interface AdapterFile extends AdapterPath {
  name: string;
  commands: string[];
  cues: string[];
  severity: Diagnostic["severity"];
  rules: UserRule[];
  examples: Example[];
}

const isExample = recordOf({
  input: isText,
  output: isText,
  exit: (exit) => exit === undefined || Number.isInteger(exit),
});
const oneOrMore = (check: Check): Check => (value) => check(typeof value === "string" ? [value] : value);

const SCHEMA: Record<string, Check> = {
  name: text,
  commands: oneOrMore(texts),
  cues: oneOrMore(texts),
  severity: oneOf("error", "warning", "note"),
  example: expect(
    "[[example]] sections with the strings input and output, and perhaps a number exit",
    listOf(isExample),
  ),
  ...Object.fromEntries(Object.keys(GROUPS).map((key) => [key, oneOrMore(texts)])),
};

/** The files that are in order. Each of the others adds to `warnings`. */
export function readAdapterFiles(paths: readonly AdapterPath[], warnings: string[]): AdapterFile[] {
  const files = new Map<string, AdapterFile>();
  for (const path of paths) {
    try {
      const file = readAdapterFile(path);
      // The user's own file comes first, and takes the place of a project's.
      const earlier = files.get(file.name);
      if (!earlier) files.set(file.name, file);
      else if (earlier.isProject === file.isProject) throw new Error(`${earlier.path} has the name ${file.name} too`);
    } catch (error) {
      warnings.push(warningAbout(path.path, `${messageOf(error)}; the adapter is ignored`));
    }
  }
  return [...files.values()];
}

function readAdapterFile({ path, isProject }: AdapterPath): AdapterFile {
  const { source, document } = readToml(path);
  const lines = source.split("\n");
  const faultAt = (line: number, problem: string) => new Error(`line ${line}: ${problem}`);
  const fault = (key: string, problem: string) => faultAt(lineOf(lines, key), `${key} ${problem}`);

  const values: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(document)) {
    if (!Object.hasOwn(SCHEMA, key)) throw fault(key, `is unknown${didYouMean(key, Object.keys(SCHEMA))}`);
    if (JSON.stringify(value).includes("\ufffd")) throw fault(key, "is not UTF-8; save the file as UTF-8");
    try {
      values[key] = SCHEMA[key](value);
    } catch (error) {
      throw fault(key, messageOf(error));
    }
  }
  const { commands = [], cues = [], severity = "error" } = values as Partial<AdapterFile>;
  const name = values.name as string ?? parse(path).name.replace(/\W+/g, "_");
  if (!/^[A-Za-z_]\w{0,39}$/.test(name)) {
    throw fault("name", "must be a short word of ASCII letters, digits and underscores");
  }
  if (RESERVED.test(name) || ADAPTERS.some((entry) => entry.name.replace(" ", "_") === name)) {
    throw fault("name", `must be another than "${name}", which cartoon uses`);
  }
  if (commands.length + cues.length === 0) throw faultAt(1, "it needs commands or cues, which say when it applies");
  if (cues.some((cue) => cue.trim().length < MIN_CUE_CHARS || cue.includes("\n"))) {
    throw fault("cues", `must each be part of one line, and at least ${MIN_CUE_CHARS} characters`);
  }

  const examples = (values.example as Example[] ?? []).map(({ input, output, exit = 0, ...others }, index) => {
    const line = lineOf(lines, "example", index);
    const [stray] = Object.keys(others);
    if (stray) throw faultAt(lineOf(lines, stray), `${stray} is no key of an example; other keys go above [[example]]`);
    return { input, output, exit, line };
  });
  const rules = (Object.keys(GROUPS) as UserRule["key"][]).flatMap((key) =>
    (values[key] as string[] ?? []).map((written) => {
      const first = lineOf(lines, key);
      const line = first + Math.max(0, lines.slice(first - 1).findIndex((text) => text.includes(written)));
      try {
        return { key, pattern: compile(written, GROUPS[key]), source: `${basename(path)}:${line}` };
      } catch (error) {
        throw faultAt(line, `${key} has ${messageOf(error).replace("error parsing regexp", "an invalid pattern")}`);
      }
    })
  );
  if (rules.length === 0) throw faultAt(1, "it has no patterns");
  return { path, isProject, name, commands, cues, severity, rules, examples };
}

/** RE2 never backtracks. A native expression could take hours for one line, and Bun cannot interrupt it. */
function compile(written: string, groups: string[]): RE2JS {
  const pattern = RE2JS.compile(written);
  if (pattern.programSize() > MAX_INSTRUCTIONS) throw new Error("a pattern that is too large, and so too slow");
  for (const group of Object.keys(pattern.namedGroups())) {
    const hint = didYouMean(group, groups) || `; it may have ${groups.join(", ") || "none"}`;
    if (!groups.includes(group)) throw new Error(`the unknown group "${group}"${hint}`);
  }
  return pattern;
}

/** The line, from 1, on which a key or section stands. The TOML library keeps no places. */
function lineOf(lines: readonly string[], key: string, occurrence = 0): number {
  const keyOf = (text: string) => /^\s*\[{0,2}\s*["']?([\w-]+)["']?\s*[=\].]/.exec(text.slice(0, 200))?.[1];
  const numbers = lines.flatMap((text, index) => keyOf(text) === key ? index + 1 : []);
  return numbers[occurrence] ?? 1;
}

import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { messageOf } from "../../text/message-of.ts";
import { bashEnvValue } from "../shell/bash-env-value.ts";
import { type Edit, lineEnding } from "./edit.ts";

const TABLE = "shell_environment_policy";

/** A user's own `BASH_ENV` goes by this name meanwhile, and the shell functions load it. */
const DISPLACED = "CARTOON_BASH_ENV";
const OURS = /\/cartoon\/codex-\w+\.sh$/;

/**
 * In Codex's sandbox, a bash without a parent shell takes itself for a remote one and skips `BASH_ENV`. The leading zero
 * tells this value from one of the user's.
 */
const SHELL_LEVEL = "01";

type Policy = { set?: Record<string, unknown> };

function parseToml(text: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw new Error(
      `it is not valid TOML (line ${(error as { line?: number }).line}: ${messageOf(error).split("\n")[0]})`,
    );
  }
}

/** What a `config.toml` says, split into the variables that it sets for commands and all else. */
function meaning(text: string): { variables: Record<string, unknown>; rest: object } {
  const { [TABLE]: policy = {}, ...others } = parseToml(text);
  const { set: variables, ...filters } = policy as Policy;
  return { variables: { ...variables }, rest: { ...others, filters } };
}

/** TOML can spell one table in many ways. Of the texts offered, this takes the first that means the right thing. */
function firstMeaning(text: string, variables: object, candidates: Iterable<string>): string {
  const wanted = { ...meaning(text), variables };
  for (const candidate of candidates) {
    try {
      if (isDeepStrictEqual(meaning(candidate), wanted)) return candidate;
    } catch { /* That was not the place. */ }
  }
  throw new Error(`its ${TABLE}.set is written in a way that cartoon cannot edit`);
}

/** The text with one match replaced, for each match. */
function* replacements(text: string, pattern: RegExp, replace: (match: string) => string): Generator<string> {
  for (const { 0: match, index } of text.matchAll(pattern)) {
    yield text.slice(0, index) + replace(match) + text.slice(index + match.length);
  }
}

function rename(text: string, from: string, to: string): string {
  const { [from]: value, ...others } = meaning(text).variables;
  if (value === undefined) return text;
  return firstMeaning(text, { ...others, [to]: value }, replacements(text, new RegExp(from, "g"), () => to));
}

function* additions(text: string, pair: string): Generator<string> {
  const eol = lineEnding(text);
  const header = new RegExp(`^[ \\t]*\\[[ "']*${TABLE}.*`, "gm");
  yield* replacements(text, header, (line) => `${line}${eol}${pair}`);
  yield `${text}${text === "" ? "" : eol}[${TABLE}.set]${eol}${pair}${eol}`;
  yield* replacements(text, header, (line) => `${line}${eol}set.${pair}`);
  yield `${TABLE}.set.${pair}${eol}${text}`;
  // A comma before the closing brace is newer than TOML 1.0.
  for (const member of [pair, `set.${pair}`]) {
    yield* replacements(
      text,
      /\{(?<=(?:policy|set)["']?[ \t]*=[ \t]*\{)(?: *\})?/g,
      (open) => open === "{" ? `{ ${member},` : `{ ${member}${open.slice(1)}`,
    );
  }
}

function* removals(text: string, name: string): Generator<string> {
  const pair = String.raw`(?:${TABLE}\.)?(?:set\.)?"?${name}"? *= *(?:"(?:[^"\\]|\\.)*"|'[^']*')`;
  const patterns = [
    String.raw`(?:^|\r?\n)\[${TABLE}\.set\]\r?\n${pair}\r?\n`,
    String.raw`\r?\n[ \t]*${pair}(?=\r?\n|$)`,
    String.raw`^${pair}\r?\n`,
    `, ?${pair}`,
    ` ?${pair},?`,
  ];
  for (const pattern of patterns) yield* replacements(text, new RegExp(pattern, "g"), () => "");
}

function setVariable(text: string, name: string, value: string): string {
  const variables = { ...meaning(text).variables, [name]: value };
  return firstMeaning(text, variables, additions(text, stringify({ [name]: value }).trim()));
}

function unsetVariable(text: string, name: string): string {
  const { [name]: _, ...others } = meaning(text).variables;
  return firstMeaning(text, others, removals(text, name));
}

/** `BASH_ENV` in Codex's `config.toml`, naming the file of shell functions. */
export function codexEdit(path: string, functions: string): Edit {
  const value = bashEnvValue(functions);
  return {
    path,
    add(original) {
      const text = setVariable(rename(original, "BASH_ENV", DISPLACED), "BASH_ENV", value);
      return "SHLVL" in meaning(text).variables ? text : setVariable(text, "SHLVL", SHELL_LEVEL);
    },
    remove(original) {
      const { BASH_ENV: current, SHLVL: level } = meaning(original).variables;
      if (!OURS.test(String(current))) return original;
      const text = level === SHELL_LEVEL ? unsetVariable(original, "SHLVL") : original;
      return rename(unsetVariable(text, "BASH_ENV"), DISPLACED, "BASH_ENV");
    },
    isCurrent: (text) => meaning(text).variables.BASH_ENV === value,
  };
}

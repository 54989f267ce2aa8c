import { parse as parseDocument, patch } from "@decimalturn/toml-patch";
import { parse } from "smol-toml";
import { messageOf } from "../../text/message-of.ts";
import type { Edit } from "./edit.ts";

/** The variables that lead a shell to the startup file, and how cartoon's values of them end. */
const OURS = { BASH_ENV: /\/cartoon\/codex-\w+\.sh$/, ZDOTDIR: /\/cartoon\/codex-\w+$/ };

export type StartupVariables = Partial<Record<keyof typeof OURS, string>>;

/** A user's own value goes by this name meanwhile, and the startup file puts it back. */
const displaced = (name: string) => `CARTOON_${name}`;

/**
 * In Codex's sandbox, a bash without a parent shell takes itself for a remote one and skips `BASH_ENV`. The leading zero
 * tells this value from one of the user's.
 */
const SHELL_LEVEL = "01";

/** Our table with no empty line before it: the file's last line had no line break of its own. */
const APPENDED_TO_OPEN_LINE =
  /[^\r\n]\r?\n\[shell_environment_policy\.set\]\s+SHLVL = "01"\s+BASH_ENV = .*(?:\s+ZDOTDIR = .*)?\s*$/;

/** The library's time grows with the square of a dotted key's length. */
const MAX_KEY_PARTS = 1000;

type Variables = Record<string, unknown>;

/** The variables that a `config.toml` sets for commands. */
function variablesIn(text: string): Variables {
  try {
    const { shell_environment_policy: policy } = parse(text, { integersAsBigInt: "asNeeded" });
    return { ...(policy as { set?: Variables } | undefined)?.set };
  } catch (error) {
    const { line } = error as { line?: number };
    throw new Error(`it is not valid TOML (line ${line}: ${messageOf(error).split("\n")[0]})`);
  }
}

/** Sets variables, or removes those that are undefined, and keeps the file's comments and layout. */
function withVariables(text: string, changes: Variables): string {
  // A key may also stand inside an inline table, after an earlier key's sign.
  const beforeSigns = text.split("\n").flatMap((line) => line.includes("=") ? line.split("=").slice(0, -1) : line);
  if (beforeSigns.some((key) => key.split(".").length > MAX_KEY_PARTS)) {
    throw new Error(`it has a key of more than ${MAX_KEY_PARTS} parts`);
  }
  const document = parseDocument(text);
  const policy = document.shell_environment_policy ?? {};
  const variables = Object.entries({ ...policy.set, ...changes }).filter(([, value]) => value !== undefined);
  policy.set = Object.fromEntries(variables);
  document.shell_environment_policy = policy;
  if (variables.length === 0 && !/\bset *= *\{/.test(text)) delete policy.set;
  if (Object.keys(policy).length === 0) delete document.shell_environment_policy;
  return patch(text, document, { inlineTableStart: 2 });
}

/** The variables in Codex's `config.toml` that lead its shells to the startup file. */
export function codexEdit(path: string, values: StartupVariables): Edit {
  return {
    path,
    add(text) {
      const before = variablesIn(text);
      const own = Object.keys(values).filter((name) => name in before).map((name) => [displaced(name), before[name]]);
      return withVariables(text, { SHLVL: before.SHLVL ?? SHELL_LEVEL, ...values, ...Object.fromEntries(own) });
    },
    remove(text) {
      const before = variablesIn(text);
      const ours = Object.entries(OURS).filter(([name, value]) => value.test(String(before[name])));
      if (ours.length === 0) return text;
      const restored = ours.flatMap(([name]) => [[name, before[displaced(name)]], [displaced(name), undefined]]);
      const SHLVL = before.SHLVL === SHELL_LEVEL ? undefined : before.SHLVL;
      const rest = withVariables(text, { ...Object.fromEntries(restored), SHLVL });
      if (rest.trim() === "") return "";
      return APPENDED_TO_OPEN_LINE.test(text) ? rest.replace(/\r?\n$/, "") : rest;
    },
    isCurrent: (text) => Object.entries(values).every(([name, value]) => variablesIn(text)[name] === value),
  };
}

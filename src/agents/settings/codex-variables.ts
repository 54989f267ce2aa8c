import { parse as parseDocument, patch } from "@decimalturn/toml-patch";
import { parse } from "smol-toml";
import { messageOf } from "../../text/message-of.ts";
import { bashEnvValue } from "../shell/bash-env-value.ts";
import type { Edit } from "./edit.ts";

/** A user's own `BASH_ENV` goes by this name meanwhile, and the shell functions load it. */
const DISPLACED = "CARTOON_BASH_ENV";
const OURS = /\/cartoon\/codex-\w+\.sh$/;

/**
 * In Codex's sandbox, a bash without a parent shell takes itself for a remote one and skips `BASH_ENV`. The leading zero
 * tells this value from one of the user's.
 */
const SHELL_LEVEL = "01";

/** Our table with no empty line before it: the file's last line had no line break of its own. */
const APPENDED_TO_OPEN_LINE = /[^\r\n]\r?\n\[shell_environment_policy\.set\]\s+SHLVL = "01"\s+BASH_ENV = .*\s*$/;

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
  const document = parseDocument(text);
  const policy = document.shell_environment_policy ?? {};
  const variables = Object.entries({ ...policy.set, ...changes }).filter(([, value]) => value !== undefined);
  policy.set = Object.fromEntries(variables);
  document.shell_environment_policy = policy;
  if (variables.length === 0 && !/\bset *= *\{/.test(text)) delete policy.set;
  if (Object.keys(policy).length === 0) delete document.shell_environment_policy;
  return patch(text, document, { inlineTableStart: 2 });
}

/** `BASH_ENV` in Codex's `config.toml`, naming the file of shell functions. */
export function codexEdit(path: string, functions: string): Edit {
  const value = bashEnvValue(functions);
  return {
    path,
    add(text) {
      const { BASH_ENV: own, SHLVL = SHELL_LEVEL } = variablesIn(text);
      return withVariables(text, { BASH_ENV: value, SHLVL, ...own !== undefined && { [DISPLACED]: own } });
    },
    remove(text) {
      const { BASH_ENV: current, [DISPLACED]: own, SHLVL: level } = variablesIn(text);
      if (!OURS.test(String(current))) return text;
      const SHLVL = level === SHELL_LEVEL ? undefined : level;
      const rest = withVariables(text, { BASH_ENV: own, [DISPLACED]: undefined, SHLVL });
      if (rest.trim() === "") return "";
      return APPENDED_TO_OPEN_LINE.test(text) && own === undefined ? rest.replace(/\r?\n$/, "") : rest;
    },
    isCurrent: (text) => variablesIn(text).BASH_ENV === value,
  };
}

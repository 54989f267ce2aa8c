import { spawnSync } from "node:child_process";
import { pluginLine } from "../install/opencode-plugin.ts";
import type { Wiring } from "../install/wire.ts";
import { handlersIn } from "../settings/hooks-edit.ts";
import { bashEnvValue } from "../shell/bash-env-value.ts";

const PROBE = '{"cartoon_probe":true}';
const OURS = /\bcartoon hook (?:claude|copilot|gemini|rewrite)\b/;
const OPTIONS = { encoding: "utf8", timeout: 10_000 } as const;

/** Why an installed client would not get to cartoon, if it would not. */
export function checkWiring({ target, scope, state, text, functions }: Wiring): string | undefined {
  if (functions) return checkFunctions(functions.path);
  // A project's file comes with a cloned repository, so only a line that we would write ourselves is tried.
  if (scope === "project" && state !== "installed") return undefined;
  const lines = target.name === "opencode"
    ? [pluginLine(text)]
    : handlersIn(text).map(({ line }) => line).filter((line) => OURS.test(line));
  return [...new Set(lines)].every(answersProbe) ? undefined : "its hook line does not reach cartoon";
}

function answersProbe(line: string): boolean {
  return spawnSync("/bin/sh", ["-c", line], { ...OPTIONS, input: PROBE }).stdout?.trim() === PROBE;
}

/** Why a file of shell functions would not get to cartoon, if it would not. */
export function checkFunctions(path: string): string | undefined {
  const { stdout } = spawnSync("bash", ["-c", '[ -n "$__cartoon_names" ] && __cartoon_self --version'], {
    ...OPTIONS,
    env: { ...process.env, BASH_ENV: bashEnvValue(path), CARTOON_SHELL: "", CARTOON_BASH_ENV: "" },
    // With a socket for stdin, bash would take itself for a remote shell and skip BASH_ENV.
    stdio: ["ignore", "pipe", "pipe"],
  });
  return stdout?.startsWith("cartoon ") ? undefined : "its shell functions do not reach cartoon";
}

import { spawnSync } from "node:child_process";
import type { Edit } from "../settings/edit.ts";
import { bashEnvValue } from "../shell/bash-env-value.ts";

const PROBE = '{"cartoon_probe":true}';
const OPTIONS = { encoding: "utf8", timeout: 10_000 } as const;

/** Why the hook lines in a settings file would not get to cartoon, if they would not. */
export function checkHookLines({ hookLines }: Edit, text: string): string | undefined {
  return [...new Set(hookLines?.(text))].every(answersProbe) ? undefined : "its hook line does not reach cartoon";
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

import { spawnSync } from "node:child_process";
import type { Edit } from "../settings/edit.ts";

const PROBE = '{"cartoon_probe":true}';
const OPTIONS = { encoding: "utf8", timeout: 10_000 } as const;

/** Why the hook lines in a settings file would not get to cartoon, if they would not. */
export function checkHookLines({ hookLines }: Edit, text: string): string | undefined {
  return [...new Set(hookLines?.(text))].every(answersProbe) ? undefined : "its hook line does not reach cartoon";
}

function answersProbe(line: string): boolean {
  return spawnSync("/bin/sh", ["-c", line], { ...OPTIONS, input: PROBE }).stdout?.trim() === PROBE;
}

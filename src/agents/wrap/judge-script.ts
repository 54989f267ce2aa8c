import { parsePipelines } from "../../shell/parse.ts";
import { programName } from "../../shell/launchers.ts";
import type { WrapConfig } from "./dev-commands.ts";
import { judgePipelines, type Verdict } from "./judge-pipelines.ts";

/** What kind of shell string a finished command was. */
export function judgeScript(script: string, config: WrapConfig): Verdict {
  return judgePipelines(expand(script), config);
}

/** A script's pipelines, with those of `bash -c '…'` in its place. */
function expand(script: string): string[][][] {
  return parsePipelines(script).map(({ stages }) => stages).flatMap((stages) => {
    const [program = "", flag = "", inner] = stages[0] ?? [];
    const isShell = /^(?:ba|z|da)?sh$/.test(programName(program)) && /^-[a-z]*c$/.test(flag);
    return stages.length === 1 && isShell && inner !== undefined ? expand(inner) : [stages];
  });
}

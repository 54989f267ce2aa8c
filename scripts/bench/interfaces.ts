// npm run bench -- interfaces [<scale>…]: each feature through each way of calling cartoon, at growing sizes.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../compile.ts";
import { AgentShells } from "./support/agent-shells.ts";
import { CARTOON, median, printTable, Scratch } from "./support/measure.ts";
import { installPackage, timeLibrary } from "./support/npm-package.ts";
import { type Feature, FEATURES } from "./support/real-outputs.ts";

const ROUNDS = 11;
const SCALES = ["1", "10", "100"];

export default async function interfaces(...scales: string[]): Promise<void> {
  const scratch = new Scratch();
  const [, ownAdapter] = /```toml\n([^]*?)```/.exec(readFileSync(join(ROOT, "docs/own-adapters.md"), "utf8"))!;
  const installed = await installPackage(scratch);
  const shells = new AgentShells(scratch);
  const env = { PATH: `${scratch.folder}/bin:${scratch.env.PATH}` };
  const bare = (line: string) => shells.time(["bash", "-c", line], { env });
  const typed = (program: string, line: string) => shells.time([program, "-c", line], { env }).ms - bare(line).ms;
  scratch.write("project/README", "");

  const rows = FEATURES.flatMap((feature) =>
    (scales.length > 0 ? scales : SCALES).map((scale) => {
      const { title, line, exit } = feature;
      const kilobytes = standIn(scratch, feature, scale).length / 1000;
      // Any adapter file costs every run its parsing, so it is there for its own rows alone.
      const adapter = scratch.write(".config/cartoon/adapters/schema.toml", ownAdapter);
      if (!ownAdapter.includes(line)) rmSync(adapter);

      const { stdout } = bare(line);
      const toolResult = { resultType: "success", textResultForLlm: `${stdout}<exited with exit code ${exit}>` };
      const input = JSON.stringify({ cwd: scratch.folder, toolName: "bash", toolArgs: { command: line }, toolResult });
      const ways = [
        () => shells.addedInClaude(line, env),
        () => shells.addedInCodex(line, env),
        () => typed(CARTOON, line),
        () => typed(installed.command, line),
        () => shells.time([CARTOON, "hook", "copilot"], { input }).ms,
      ];
      const rounds = Array.from({ length: ROUNDS }, () => ways.map((way) => way()));
      return [
        title,
        kilobytes.toFixed(0),
        ...ways.map((_, at) => median(rounds.map((round) => round[at])).toFixed(0)),
        timeLibrary(scratch, installed.library, { path: scratch.write("shown.log", stdout), command: line, exit }),
      ];
    })
  );
  printTable(["ms added", "KB", "Claude Code", "Codex, shim", "Typed", "From npm", "Hook", "Library"], rows);
}

/** Records a feature's output, and puts a program that replays it into `bin`. */
function standIn(scratch: Scratch, { line, exit, record }: Feature, scale: string): string {
  const output = scratch.output(["env", `SCALE=${scale}`, "bash", "-c", `exec 2>&1\n${record}`]);
  const log = scratch.write("recorded.log", output);
  scratch.write(`bin/${/^[\w.-]+/.exec(line)![0]}`, `#!/bin/sh\ncat ${log}\nexit ${exit}\n`, 0o755);
  return output;
}

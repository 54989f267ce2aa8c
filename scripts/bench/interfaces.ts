// npm run bench -- interfaces [<scale>…]: each feature through each way of calling cartoon, at growing sizes.
import { rmSync } from "node:fs";
import { AgentShells } from "./support/agent-shells.ts";
import { CARTOON, median, printTable, Scratch } from "./support/measure.ts";
import { installPackage, timeLibrary } from "./support/npm-package.ts";
import { FEATURES, installOwnAdapter, recordFeature, SCALES } from "./support/real-outputs.ts";

const ROUNDS = 11;

export default async function interfaces(...scales: string[]): Promise<void> {
  const scratch = new Scratch();
  const installed = await installPackage(scratch);
  const shells = new AgentShells(scratch);
  const env = { PATH: `${scratch.folder}/bin:${scratch.env.PATH}` };
  const bare = (line: string) => shells.time(["bash", "-c", line], { env });
  const typed = (program: string, line: string) => shells.time([program, "-c", line], { env }).ms - bare(line).ms;
  scratch.write("project/README", "");

  const rows = Object.entries(FEATURES).flatMap(([title, { line, exit, needsAdapter }]) =>
    (scales.length > 0 ? scales.map(Number) : SCALES).map((scale) => {
      const output = recordFeature(scratch, title, scale);
      const replays = `#!/bin/sh\ncat ${scratch.write("recorded.log", output)}\nexit ${exit}\n`;
      scratch.write(`bin/${/^[\w.-]+/.exec(line)![0]}`, replays, 0o755);
      // Any adapter file costs every run its parsing, so it is there for its own rows alone.
      const adapter = installOwnAdapter(scratch);
      if (!needsAdapter) rmSync(adapter);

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
        Math.round(output.length / 1000),
        ...ways.map((_, at) => median(rounds.map((round) => round[at])).toFixed(0)),
        // The library reads no adapter files.
        needsAdapter
          ? ""
          : timeLibrary(scratch, installed.library, { path: scratch.write("shown.log", stdout), command: line, exit }),
      ];
    })
  );
  printTable(["ms added", "KB", "Claude Code", "Codex, shim", "Typed", "From npm", "Hook", "Library"], rows);
}

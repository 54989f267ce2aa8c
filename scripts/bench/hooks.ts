import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../compile.ts";
import { CARTOON, printTable, Scratch } from "./support/measure.ts";

const ROUNDS = 100;

/** What a post-tool hook costs, with Copilot's payloads. */
export default function hooks(): void {
  const scratch = new Scratch();
  const empty = scratch.bareProgram("empty", "");
  const failures = readFileSync(join(ROOT, "fixtures/pytest/failures/output.log"), "utf8");
  const calls = [
    ["A script's short output", "./script", "done\n"],
    ["A file of 5 KB", "cat a.py", "total = price * 2\n".repeat(280)],
    ["A failing pytest run", "pytest", failures],
  ];
  const rows = calls.map(([title, command, output]) => {
    const toolResult = { resultType: "success", textResultForLlm: `${output}<exited with exit code 1>` };
    const payload = JSON.stringify({ cwd: scratch.folder, toolName: "bash", toolArgs: { command }, toolResult });
    const [floor, ms] = scratch.medianMs([[empty], [CARTOON, "hook", "copilot"]], ROUNDS, payload);
    return [title, ms.toFixed(1), floor.toFixed(1), `${(ms / floor).toFixed(2)}×`];
  });
  printTable(["A hook call after", "ms", "Empty program, ms", "Ratio"], rows);
}

import { join } from "node:path";
import { shellQuote } from "../../src/text/shell-quote.ts";
import { ROOT } from "../compile.ts";
import { AgentShells } from "./support/agent-shells.ts";
import { median, printTable, rtk, Scratch } from "./support/measure.ts";

/** Twenty calls: 30% views, 25% searches, 10% git, 20% scripts and 15% tests. Sizes are those of real agents' calls. */
const MIX: Record<string, string[]> = {
  view: [
    "cat src/a.py",
    "cat src/b.py",
    "sed -n '10,60p' src/a.py",
    "cd src && sed -n '100,140p' b.py",
    "head -40 src/b.py",
    "cat src/a.py | tail -30",
  ],
  search: [
    "grep -n 'total_12\\b' src/a.py",
    "grep -rn 'total_7\\|total_8' src | head -20",
    "find . -name '*.py'",
    "ls src",
    "grep -rn total src",
  ],
  git: ["git status", "git diff"],
  script: ["./script 1", "./script 5", "./script 12", "./script 60"],
  test: ["pytest", "pytest 2>&1 | tail -20", "pytest 2>&1 | tail -40"],
};

/** The time that wiring adds to each call of a real mix, beside rtk's hook and wrapper. */
export default function wiring(repeats = "30"): void {
  const scratch = new Scratch();
  prepare(scratch);
  const shells = new AgentShells(scratch);
  const withRtk = (line: string) => {
    const input = JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: line } });
    const { ms, stdout } = shells.time(["/bin/sh", "-c", "rtk hook claude"], { input });
    return ms + shells.inClaude(JSON.parse(stdout || "{}").hookSpecificOutput?.updatedInput?.command ?? line);
  };
  const ways = [
    (line: string) => shells.addedInClaude(line),
    (line: string) => shells.addedInCodex(line),
    (line: string) => withRtk(line) - shells.inClaude(line),
  ];

  const calls = Object.entries(MIX).flatMap(([kind, lines]) =>
    lines.map((line) => {
      const rounds = Array.from({ length: Number(repeats) }, () => ways.map((way) => way(line)));
      return { kind, added: ways.map((_, at) => median(rounds.map((round) => round[at]))) };
    })
  );
  const row = (title: string, chosen: typeof calls) => [
    title,
    ...ways.map((_, at) => median(chosen.map(({ added }) => added[at])).toFixed(1)),
  ];
  printTable(["Added to the median call, ms", "Claude Code", "Codex and shim", "rtk"], [
    ...Object.keys(MIX).map((kind) => row(kind, calls.filter((call) => call.kind === kind))),
    row("the whole mix", calls),
  ]);
}

function prepare(scratch: Scratch): void {
  const { folder, env } = scratch;
  const source = Array.from({ length: 150 }, (_, at) => `total_${at} = price * ${at}\n`).join("");
  for (const name of ["a", "b"]) scratch.write(`project/src/${name}.py`, source);
  scratch.write("project/script", '#!/bin/sh\nseq -f "row %g of the table" "$1"\n', 0o755);
  const log = shellQuote(join(ROOT, "fixtures/pytest/failures/output.log"));
  scratch.write("bin/pytest", `#!/bin/sh\ncat ${log}\nexit 1\n`, 0o755);
  scratch.output(["ln", "-s", rtk(), "bin"]);
  env.PATH = `${folder}/bin:/usr/bin:/bin`;
  scratch.output(["sh", "-c", "cd project && git init -q && git add . && echo 'changed = 1' >>src/a.py"]);
}

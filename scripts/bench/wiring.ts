import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "../../src/text/shell-quote.ts";
import { ROOT } from "../compile.ts";
import { installToolchain } from "../fixtures/toolchain.ts";
import { CARTOON, printTable, Scratch } from "./measure.ts";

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
  const { folder, env } = scratch;
  prepare(scratch);

  function time(argv: string[], options: { input?: string; extra?: object; toFile?: boolean }): [number, string] {
    const file = options.toFile ? openSync(scratch.write("output", ""), "a") : "pipe";
    const start = performance.now();
    const { stdout } = spawnSync(argv[0], argv.slice(1), {
      cwd: join(folder, "project"),
      env: { ...env, ...options.extra },
      input: options.input,
      stdio: [options.input ? "pipe" : "ignore", file, file],
    });
    const ms = performance.now() - start;
    if (file !== "pipe") closeSync(file);
    return [ms, String(stdout)];
  }

  const startup = readFileSync(join(folder, "env"), "utf8");
  const inClaude = (line: string, loads = "") => {
    const script = `source /dev/null && ${loads}: && eval '${
      line.replaceAll("'", `'"'"'`)
    }' < /dev/null && pwd -P >| ../cwd`;
    return time(["bash", "-c", script], { toFile: true })[0];
  };
  const inCodex = (line: string, extra?: object) => time(["bash", "-c", line], { extra })[0];
  const withRtk = (line: string) => {
    const input = JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: line } });
    const [ms, reply] = time(["/bin/sh", "-c", "rtk hook claude"], { input });
    return ms + inClaude(JSON.parse(reply || "{}").hookSpecificOutput?.updatedInput?.command ?? line);
  };
  const ways = [
    (line: string) => inClaude(line, startup) - inClaude(line),
    (line: string) => inCodex(line, { BASH_ENV: join(folder, ".config/cartoon/shims.sh") }) - inCodex(line),
    (line: string) => withRtk(line) - inClaude(line),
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
  scratch.output(["ln", "-s", join(installToolchain("rtk").folder, "bin/rtk"), "bin"]);
  Object.assign(env, { PATH: `${folder}/bin:/usr/bin:/bin`, RTK_TELEMETRY_DISABLED: "1" });
  scratch.output(["sh", "-c", "cd project && git init -q && git add . && echo 'changed = 1' >>src/a.py"]);
  scratch.output([CARTOON, "shim", "install"]);
  scratch.output(
    ["env", `CLAUDE_ENV_FILE=${folder}/env`, CARTOON, "hook", "claude"],
    '{"hook_event_name":"SessionStart"}',
  );
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

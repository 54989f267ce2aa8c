// Start-up against the floor and the peers, then throughput and memory on large output.
import { appendFileSync } from "node:fs";
import { diagnostics, jsonTable, nestedJson, pytestRun, serviceLog } from "../sample-output.ts";
import { CARTOON, GIVE_UP_SECONDS, peer, printTable, rtk, Scratch } from "./support/measure.ts";

const FLOOR = `import { spawn } from "node:child_process";
spawn(process.argv[2], process.argv.slice(3), { stdio: "inherit" }).on("exit", (status) => process.exit(status));`;

export default function speed(): void {
  const scratch = new Scratch();
  const emit = scratch.emitter();
  const wrappers = [[CARTOON], [peer("rust-cartoon")], [peer("tokenjuice"), "wrap", "--"]];
  const floor = scratch.bareProgram("floor", FLOOR);

  const small = { "true": ["true"], "50 KB pytest run": [emit, scratch.write("pytest.log", pytestRun(600, 10))] };
  // rtk knows a tool by its name, so it runs stand-ins of those names.
  for (const tool of ["pytest", "tsc"]) scratch.write(`bin/${tool}`, '#!/bin/sh\nexec cat "$LOG"\n', 0o755);
  const withRtk = (
    log: string,
    ...args: string[]
  ) => ["env", `PATH=${scratch.folder}/bin:${scratch.env.PATH}`, `LOG=${log}`, rtk(), ...args];
  const smallWithRtk = [[rtk(), "bypass", "true"], withRtk(small["50 KB pytest run"][1], "pytest")];
  function startUp(state: string): (string | number)[][] {
    return Object.entries(small).map(([name, command], at) => {
      const [bare, ours] = scratch.medianMs([[floor, ...command], [CARTOON, ...command]], 100);
      const peers = new Scratch().medianMs([
        ...wrappers.slice(1).map((wrapper) => [...wrapper, ...command]),
        smallWithRtk[at],
      ], 9);
      return [
        `${name}${state}`,
        ...[bare, ours].map((ms) => ms.toFixed(1)),
        `${(ours / bare).toFixed(2)}×`,
        ...peers.map(Math.round),
      ];
    });
  }
  const fresh = startUp("");
  const entry = '{"version":1,"at":1,"kind":"run","command":"x","adapters":[],"tags":[],"runs":1,"tokensIn":9}\n';
  appendFileSync(`${scratch.folder}/.local/state/cartoon/stats.jsonl`, entry.repeat(100_000));
  printTable(["ms", "floor", "cartoon", "against the floor", "Rust cartoon", "tokenjuice", "rtk"], [
    ...fresh,
    ...startUp(", full ledger"),
  ]);

  const log = serviceLog(100_000_000);
  const large: [name: string, text: string, times: number, rtkCommand: string][] = [
    ["10 MB log", serviceLog(10_000_000), 1, "log"],
    ["100 MB log", log, 1, "log"],
    ["1 GB log", log, 10, "log"],
    ["one line of 200 MB", "lorem ipsum ".repeat(1_000_000), 17, "log"],
    ["100,000 tests, 10,000 failures", pytestRun(90_000, 10_000), 1, "pytest"],
    ["50,000 diagnostics", diagnostics(50_000), 1, "tsc"],
    ["50 MB JSON, a table", jsonTable(520_000), 1, "json"],
    ["50 MB JSON, nested", nestedJson(59_000), 1, "json"],
    [
      "35 MB JSON Lines",
      JSON.parse(jsonTable(520_000)).map((row: object) => `${JSON.stringify(row)}\n`).join(""),
      1,
      "log",
    ],
  ];
  const rows = large.map(([name, text, times, rtkCommand]) => {
    const path = scratch.write("large.log", text);
    for (let count = 1; count < times; count++) appendFileSync(path, text);
    const megabytes = text.length * times / 1e6;
    const commands = [...wrappers.map((wrapper) => [...wrapper, emit, path]), withRtk(path, rtkCommand, path)];
    const runs = commands.map((command, index) =>
      index === 0 || megabytes < 100 ? scratch.medianProfile(command) : undefined
    );
    const cells = runs.map((run) => {
      if (!run) return "not run";
      return run.ms > GIVE_UP_SECONDS * 1000
        ? `over ${GIVE_UP_SECONDS} s`
        : `${Math.round(run.ms)} ms, ${Math.round(run.megabytes)} MB`;
    });
    return [name, Math.round(megabytes * 1000 / runs[0]!.ms), ...cells];
  });
  printTable(["time, peak memory", "cartoon's MB/s", "cartoon", "Rust cartoon", "tokenjuice", "rtk"], rows);

  const tests = [CARTOON, ...small["50 KB pytest run"]];
  scratch.medianMs([tests], 50);
  const commands = [
    "--help",
    "adapters",
    "logs",
    "logs --last",
    "logs grep FAILED",
    "last",
    "diff",
    "stats",
    "learn",
    "doctor",
  ];
  const times = scratch.medianMs(commands.map((command) => [CARTOON, ...command.split(" ")]), 5);
  printTable(
    ["With 50 archived runs and 100,000 in the ledger", "ms"],
    commands.map((command, at) => [command, Math.round(times[at])]),
  );
}

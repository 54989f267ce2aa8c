// npm run bench -- real-logs <folder> [<another build of cartoon>], where the folder holds logdx/.
import { readFileSync } from "node:fs";
import { readLabelledLogs } from "../labelled-logs.ts";
import { pytestRun } from "../sample-output.ts";
import { CARTOON, peer, printTable, rtk, Scratch } from "./support/measure.ts";

const LOG_BYTES = 16e6;
const ROUNDS = 15;

/** Times real CI logs, which unlike generated ones have a timestamp on every line and tools' runs in them. */
export default function realLogs(folder = process.env.CARTOON_CI_LOGS, otherBuild?: string): void {
  if (!folder) return console.log("Real logs were not timed: that needs their folder (see docs/logs.md).\n");
  const scratch = new Scratch();
  const logs = readLabelledLogs(folder).filter(({ set }) => set === "logdx");
  const all = Buffer.concat(logs.map(({ path }) => readFileSync(path)));
  const log = scratch.write("ci.log", Buffer.concat(Array(Math.round(LOG_BYTES / all.length)).fill(all)));
  const tests = scratch.write("tests.log", pytestRun(100_000, 1));
  scratch.write("bin/pytest", `#!/bin/sh\ncat ${tests}\nexit 1\n`, 0o755);
  scratch.env.PATH = `${scratch.folder}/bin:${scratch.env.PATH}`;

  const builds = otherBuild ? [CARTOON, otherBuild] : [CARTOON];
  const aggressive = ["--compress=aggressive", "--max-tokens", "2500", "ingest", log];
  const workloads: [string, string[], string, string[]][] = [
    ["Safe level", ["ingest", log], "the Rust cartoon", [peer("rust-cartoon"), "ingest", log]],
    ["Aggressive, 2,500 tokens", aggressive, "`rtk log`", [rtk(), "log", log]],
    ["100,000 passing tests and a failure", ["pytest"], "`rtk pytest`", [rtk(), "pytest"]],
  ];
  printTable(
    ["Median ms", "cartoon", ...otherBuild ? ["The other build"] : [], "Peer", "The peer's ms"],
    workloads.map(([name, args, peerName, peerCommand]) => {
      const times = scratch.medianMs([...builds.map((build) => [build, ...args]), peerCommand], ROUNDS).map(Math.round);
      return [name, ...times.slice(0, -1), peerName, times.at(-1)!];
    }),
  );
}

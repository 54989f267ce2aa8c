// npm run bench -- recall <folder>, where the folder holds logdx/ and logchunks/. CARTOON_CI_LOGS can name it too.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { countO200k } from "../../src/tokens/count-o200k.ts";
import { type LabelledLog, readLabelledLogs, recallOf } from "../labelled-logs.ts";
import { CARTOON, peer, printTable, rtk, Scratch } from "./support/measure.ts";

const AGGRESSIVE = [CARTOON, "--compress=aggressive"];

export default function recall(folder = process.env.CARTOON_CI_LOGS): Promise<void> {
  const scratch = new Scratch();
  if (folder && existsSync(join(folder, "logchunks/labels.json"))) scoreAll(scratch, readLabelledLogs(folder));
  else console.log("Recall was not measured: it needs the folder of the labelled logs (see docs/logs.md).\n");
  measureSpeed(scratch);
  return Promise.resolve();
}

/** tokenjuice is left out: it takes more than 30 s on a log of usual size. */
function scoreAll(scratch: Scratch, logs: LabelledLog[]): void {
  const ways: Record<string, (path: string) => string> = {
    "`tail -200`": (path) => scratch.output(["tail", "-200", path]),
    "the Rust cartoon, aggressive": (path) =>
      scratch.output([peer("rust-cartoon"), "--compress=aggressive", "ingest", path]),
    "`rtk log`": (path) => scratch.output([rtk(), "log", path]),
    "cartoon, aggressive": (path) => scratch.output([...AGGRESSIVE, "ingest", path]),
    "cartoon, aggressive in 2,500": (path) => scratch.output([...AGGRESSIVE, "--max-tokens", "2500", "ingest", path]),
  };
  const columns: Record<string, (log: LabelledLog) => boolean> = {
    LogDx: ({ set }) => set === "logdx",
    LogChunks: ({ set }) => set === "logchunks",
    "LogChunks, tuned on": ({ set, heldBack }) => set === "logchunks" && !heldBack,
    "LogChunks, held back": ({ set, heldBack }) => set === "logchunks" && heldBack,
  };
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const rows = Object.entries(ways).map(([name, reduce]) => {
    const results = logs.map((log) => {
      const output = reduce(log.path);
      return { log, recall: recallOf(log.labels, output), tokens: countO200k(output) };
    });
    return [
      name,
      ...Object.values(columns).map((includes) => {
        const some = results.filter(({ log }) => includes(log));
        const tokens = Math.round(mean(some.map(({ tokens }) => tokens)));
        return `${mean(some.map(({ recall }) => recall)).toFixed(2)} in ${tokens.toLocaleString("en")}`;
      }),
    ];
  });
  printTable([
    "Recall, mean tokens",
    ...Object.entries(columns).map(([name, includes]) => `${name} (${logs.filter(includes).length})`),
  ], rows);
}

/** Line `n` of each kind of log. */
const KINDS: Record<string, (n: number, time: string) => string> = {
  service: (n, time) =>
    n % 5000 === 4999
      ? `${time} ERROR [worker-${n % 8}] order ${n} was refused by the payment gateway`
      : `${time} ${n % 7 ? "INFO" : "DEBUG"} [worker-${n % 8}] GET /api/orders/${n} answered 200 in ${n % 97} ms`,
  "JSON Lines": (n, time) =>
    JSON.stringify({ time, level: n % 5000 === 4999 ? "error" : "info", msg: "request served", order: n, ms: n % 97 }),
  "CI job": (n, time) =>
    `${time.replace("Z", "0000Z")} ${["Copying", "Linking", "Packing"][n % 3]} build/module_${n % 911}/part_${n}.o (${
      n % 89
    } kB)`,
};

function measureSpeed(scratch: Scratch): void {
  const rows = Object.entries(KINDS).flatMap(([kind, line]) =>
    [20, 200].map((megabytes) => {
      const lines = Array.from({ length: 100_000 }, (_, n) => `${line(n, new Date(1.8e12 + 7 * n).toISOString())}\n`);
      const block = Buffer.from(lines.join(""));
      const log = Buffer.concat(Array(Math.ceil(megabytes * 1e6 / block.length)).fill(block));
      const run = scratch.profile([...AGGRESSIVE, "ingest", scratch.write("speed.log", log)]);
      return [kind, Math.round(log.length / 1e6), Math.round(log.length / 1e3 / run.ms), Math.round(run.megabytes)];
    })
  );
  printTable(["Aggressive tier on", "MB", "MB/s", "Peak memory, MB"], rows);
}

// Each tool's longest recorded run, once and repeated, through `ingest`.
import { groupBy } from "../../src/collections.ts";
import { loadCases } from "../fixtures/cases.ts";
import { recordedOutput } from "../fixtures/reduce-case.ts";
import { CARTOON, geometricMean, peer, printTable, Scratch } from "./support/measure.ts";

const REPEATS = [1, 10, 100];

export default function adapters(): void {
  const [ours, theirs] = [new Scratch(), new Scratch()];
  const tools = [...groupBy(loadCases(), ({ name }) => name.split("/")[0])].map(([tool, cases]) => {
    const [log] = cases.map(recordedOutput).sort((a, b) => b.length - a.length);
    const runs = REPEATS.map((times) => {
      const path = ours.write("run.log", log.repeat(times));
      const [ms] = ours.medianMs([[CARTOON, "ingest", path]], 5);
      return { ms, peerMs: theirs.medianMs([[peer("rust-cartoon"), "ingest", path]], 3)[0] };
    });
    return { tool, size: log.length, runs, megabytes: ours.profile([CARTOON, "ingest", "run.log"]).megabytes };
  });
  printTable(
    ["ms: cartoon / Rust cartoon", "KB", ...REPEATS.map((times) => `×${times}`), "peak MB"],
    tools.map(({ tool, size, runs, megabytes }) => [
      tool,
      (size / 1000).toFixed(1),
      ...runs.map(({ ms, peerMs }) => `${Math.round(ms)} / ${Math.round(peerMs)}`),
      Math.round(megabytes),
    ]),
  );
  printTable(
    ["repeats", "cartoon, ms", "slowest, ms", "Rust cartoon, ms", "tools where cartoon is slower"],
    REPEATS.map((times, index) => {
      const runs = tools.map(({ runs }) => runs[index]);
      return [
        `×${times}`,
        geometricMean(runs.map(({ ms }) => ms)).toFixed(1),
        Math.round(Math.max(...runs.map(({ ms }) => ms))),
        geometricMean(runs.map(({ peerMs }) => peerMs)).toFixed(1),
        `${runs.filter(({ ms, peerMs }) => ms > peerMs).length} of ${runs.length}`,
      ];
    }),
  );
}

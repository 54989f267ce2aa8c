import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { diffRuns } from "../../../src/history/diff-runs.ts";
import { inLightOfHistory } from "../../../src/history/in-light-of-history.ts";
import { selectFindings } from "../../../src/report/select-findings.ts";
import { drawSummary } from "../../../src/stats/draw-summary.ts";
import { summarizeLedger } from "../../../src/stats/summarize-ledger.ts";
import { type LedgerEntry, ledgerLine } from "../../../src/store/ledger.ts";
import { readLedgerFile } from "../../../src/store/read-ledger.ts";
import { logLines } from "../../../src/store/read-log.ts";
import { listRuns, type RunMeta, type StoredRun, storedRun } from "../../../src/store/runs.ts";
import { stateFolders } from "../../../src/store/state-folders.ts";
import { readReport } from "../../../src/store/stored-report.ts";
import { trimRun } from "../../../src/store/trim-run.ts";
import { reshape } from "../reshape.ts";
import { asJson, assertReadable, refusing, type Target } from "../target.ts";
import { LOGS } from "./output.ts";

const ENTRY: LedgerEntry = {
  at: 1.7e12,
  kind: "run",
  command: "npm",
  adapters: ["jest"],
  tags: ["ci"],
  runs: 1,
  tokensIn: 9,
};

const META: RunMeta = {
  ...{ version: 1, entrance: "run", command: "npm test", name: "npm", cwd: "/project", tags: ["ci"], started: 1.7e12 },
  ...{ pid: 1, ms: 5, exit: 1, adapters: ["jest"], gaps: { stdout: { marker: 2, resumes: 9 } } },
};

const FAILURE = { id: "adds up", file: "a.js", line: 3, testFile: "a.js", phase: "setup", message: "5 is not 6" };
const REPORT = {
  version: 1,
  text: "jest: 1 failed\n",
  reports: [{
    ...{ tool: "jest", counts: { failed: 1 }, verdict: "FAILED", seconds: 2, passedNames: ["b"], running: "c" },
    failures: [{
      ...FAILURE,
      details: ["x"],
      diff: ["-5", "+6"],
      output: ["y"],
      frames: [{ file: "b.js", line: 1, name: "f" }],
    }],
    diagnostics: [{ file: "a.js", line: 1, column: 2, severity: "error", code: "E1", message: "odd", details: ["z"] }],
  }],
};

function store(number: number, files: Record<string, string>): StoredRun {
  const run = storedRun(stateFolders()[0], number);
  mkdirSync(run.folder, { recursive: true });
  const whole = { "meta.json": JSON.stringify(META), "report.json": JSON.stringify(REPORT), "stderr.log": "" };
  for (const [name, text] of Object.entries({ ...whole, ...files })) writeFileSync(join(run.folder, name), text);
  return run;
}

/** A damaged run is passed over or usable, and never in the way of the next. */
async function checkRun(files: Record<string, string>): Promise<void> {
  const [run, next] = [store(1, { "stdout.log": "a\nb\nc\n", ...files }), store(2, {})];
  for (const { meta } of listRuns()) {
    assert.doesNotMatch(`${new Date(meta.started).toISOString()} ${meta.tags}`, /\[object/);
  }
  for (const { first, last } of logLines(run, ["stdout"])) assert.ok(Number.isInteger(first) && first <= last);
  const { reports } = readReport(next)!;
  assertReadable(
    inLightOfHistory({ reports, failed: true }, "/project", { ...META, started: META.started + 1 }).reports,
  );
  await refusing(() => diffRuns([run.id, next.id], false));
  const stored = readReport(run);
  assert.equal(typeof (stored?.text ?? ""), "string");
  if (stored) assertReadable([...stored.reports, ...selectFindings(stored.reports, "adds")].slice(0, 1));
}

/** What cartoon has written itself, after a crash or another program has been at it. */
export const STORE: Target[] = [
  {
    name: "ledger",
    samples: [ledgerLine(ENTRY)],
    damage: reshape,
    check(text, dice, folder) {
      const good = ledgerLine({ ...ENTRY, command: `good ${text.slice(0, 30)}`, tags: ["good"] });
      writeFileSync(join(folder, "ledger"), good + text + dice.pick(["", "\n"]) + good + text + good);
      const entries = readLedgerFile(join(folder, "ledger"));
      assert.equal(entries.filter(({ tags }) => tags[0] === "good").length, 3);
      const summary = summarizeLedger(entries);
      assert.ok(summary.runs >= 3 && summary.tokens_in >= 27, "a damaged line takes nothing away");
      assert.doesNotMatch(drawSummary(summary), /undefined|NaN|Infinity|\[object/);
    },
  },
  { name: "run-meta", samples: asJson(META), damage: reshape, check: (text) => checkRun({ "meta.json": text }) },
  { name: "run-report", samples: asJson(REPORT), damage: reshape, check: (text) => checkRun({ "report.json": text }) },
  {
    name: "trimmed-log",
    samples: LOGS,
    check(text, dice) {
      const run = store(1, { "stdout.log": text });
      const lines = text.split(/(?<=\n)/);
      const gaps = trimRun(run, 2 + dice.below(4000), trimRun(run, 2 + dice.below(8000)));
      store(1, { "meta.json": JSON.stringify({ ...META, gaps }) });
      for (const { first, bytes } of logLines(run, ["stdout"])) {
        // A cut may fall inside a character.
        const [shown, line] = [bytes.toString(), lines[first - 1]].map((text) => text.replaceAll("\ufffd", ""));
        const isPart = shown.includes("…") && line.includes(shown.replace(/^…|…\n$/g, ""));
        assert.ok(shown === line || isPart || shown.includes("were not kept"), `line ${first} is whole or marked`);
      }
    },
  },
];

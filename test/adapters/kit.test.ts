import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { BLANK, parseCounts, testRunner } from "../../adapters/kit/mod.ts";
import { ADAPTERS } from "../../adapters/mod.ts";
import { loadCases } from "../../scripts/fixtures/cases.ts";
import { recordedOutput } from "../../scripts/fixtures/reduce-case.ts";
import { reduce } from "../../src/mod.ts";
import { cuttableReports } from "../../src/report/cuttable-reports.ts";
import { defaultCaps } from "../../src/report/table.ts";
import { planCommand } from "../../src/shell/plan.ts";

/** Offers lines to one reader: while it is idle, only those that wake it. Returns its reports and the lines left. */
function read(adapter, text, facts = {}, wakes = () => true) {
  const lines = text.split("\n").map((text) => ({ text, stream: "stdout" }));
  const claimed = new Set();
  const reports = [];
  let at = 0;
  const reader = adapter.createReader({
    *before() {
      for (let index = at - 1; index >= 0 && !claimed.has(lines[index]); index--) yield lines[index];
    },
    claim: (line) => claimed.add(line),
    report: (report) => reports.push(report),
    replace() {},
    mentions: () => false,
    ...facts,
  });
  for (const line of lines) {
    if ((reader.state !== "idle" || wakes(line.text)) && reader.read(line)) claimed.add(line);
    at++;
  }
  reader.finish();
  return { reports, left: lines.filter((line) => !claimed.has(line)).map(({ text }) => text) };
}

const runner = testRunner({
  tool: "check",
  start: /^check v\d/,
  rules: [
    { on: /^PASS (.+)/, wakes: true, then: ([, id], { run }) => run.passed(id) },
    { on: /^RUN (.+)/, then: ([, id], { run }) => run.running = id },
    {
      on: /^FAIL (.+)/,
      interrupts: true,
      then: ([, id], { run, block }) =>
        block((lines, handBack) => {
          run.failures.push({ id, message: lines[0] });
          handBack(1);
        }),
    },
    { on: /^\d+ failed, \d+ passed$/, interrupts: true, then: ([totals], { end }) => end(parseCounts(totals)) },
    BLANK,
  ],
});

Deno.test("a tool that never began has no report, and keeps its banner", () => {
  assert.deepEqual(read(runner, "check v1\n\nunknown option"), {
    reports: [],
    left: ["check v1", "", "unknown option"],
  });
});

Deno.test("each run has a report, and a block's unused lines are printed", () => {
  const { reports, left } = read(
    runner,
    "check v1\nFAIL a\nwrong\nprint\n1 failed, 0 passed\n\ncheck v1\nPASS b\nRUN c",
  );
  assert.deepEqual(left, ["print", ""]);
  assert.deepEqual(reports[0].failures, [{ id: "a", message: "wrong" }]);
  assert.deepEqual(reports.map(({ unfinished, running }) => [unfinished, running]), [[undefined, undefined], [
    true,
    "c",
  ]]);
});

Deno.test("no unused line of a very long block is lost", () => {
  const prints = Array.from({ length: 3000 }, (_, index) => `print ${index}`);
  const { reports: [{ diagnostics: [note] }], left } = read(
    runner,
    ["check v1", "FAIL a", "wrong", ...prints].join("\n"),
  );
  assert.deepEqual([note.message, ...note.details, ...left], prints);
});

Deno.test("a run seen in part states what was seen, and no totals", () => {
  const [report] = read(runner, "PASS a\n".repeat(500), { partial: true }).reports;
  assert.deepEqual([report.partial, report.counts, report.seen.passed], [true, undefined, 500]);
  assert.ok(report.passedNames.length <= 20);
});

Deno.test("cues hide no line from a reader, in the recordings of its own tool", async () => {
  const missed = new Set();
  for (const fixture of loadCases()) {
    const { calls } = await planCommand(fixture.command);
    const log = stripVTControlCharacters(recordedOutput(fixture)).replaceAll("\r", "\n");
    for (const { name, cues, commands, load } of ADAPTERS) {
      const isOwn = fixture.name.startsWith(`${name.replace(" ", "-")}/`) ||
        commands.some((command) => calls.some((call) => `${call.join(" ")} `.startsWith(`${command} `)));
      if (!isOwn) continue;
      const isCued = (text) => cues.some((cue) => `\n${text}\n`.includes(cue));
      const adapter = await load();
      const offered = read(adapter, log).left;
      const cued = read(adapter, log, {}, isCued).left;
      for (const text of new Set(cued).difference(new Set(offered))) missed.add(`${name} in ${fixture.name}: ${text}`);
    }
  }
  assert.deepEqual([...missed], []);
});

Deno.test("the runner in CONTRIBUTING.md gives the report that it shows", async () => {
  const page = readFileSync(new URL("../../CONTRIBUTING.md", import.meta.url), "utf8");
  const [log, source, shown] = [...page.matchAll(/^```(?:text|ts)\n([^]*?)^```/gm)].map(([, text]) => text);
  const kit = import.meta.resolve("../../adapters/kit/mod.ts");
  const adapter = await import(`data:text/javascript,${encodeURIComponent(source.replace("../kit/mod.ts", kit))}`);
  const { reports, left } = read(adapter, log.trimEnd());
  assert.deepEqual([cuttableReports(reports, defaultCaps(20)).render()[0].text, left], [shown, []]);
});

const hits = (text) => Array.from({ length: 9 }, (_, index) => `src/cart.c:${index + 1}:4: ${text}\n`).join("");

Deno.test("an unknown tool's findings are grouped, and are errors only where they say so", async () => {
  const severities = async (text) =>
    (await reduce({ text, command: "./lint", exitCode: 0 })).reports.flatMap(({ diagnostics }) =>
      diagnostics.map(({ severity }) => severity)
    );
  assert.deepEqual(await severities(hits("can inline total")), Array(9).fill("note"));
  assert.deepEqual(await severities(hits("Warning: slow")), Array(9).fill("warning"));
});

Deno.test("search hits are not findings", async () => {
  for (const command of ["rg --vimgrep total", "make; git grep --column -n total", "./search --column total"]) {
    assert.deepEqual((await reduce({ text: hits("total += price;"), command, exitCode: 0 })).reports, []);
  }
  assert.deepEqual((await reduce({ text: hits("   total += price;"), command: "./todo", exitCode: 0 })).reports, []);
});

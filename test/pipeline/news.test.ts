// What a slow run shows before its end, within the room that an agent has.
import assert from "node:assert/strict";
import { pytestLog, serviceLog } from "../../scripts/sample-output.ts";
import { DEFAULT_SETTINGS } from "../../src/config/default-settings.ts";
import { joinPieces } from "../../src/lines/row.ts";
import { reduce } from "../../src/mod.ts";
import { News } from "../../src/pipeline/news.ts";
import { present } from "../../src/pipeline/present.ts";
import { createPipeline } from "../helpers/pipeline.ts";

const SETTINGS = { ...DEFAULT_SETTINGS, wired: true, maxChars: 30_000, maxCharsOnFailure: 10_000 };
const pointer = () => "logs 1";

async function slowRun() {
  const pipeline = await createPipeline(SETTINGS, "./run.sh");
  const news = new News(pipeline, SETTINGS);
  return {
    async look(text, silent) {
      await pipeline.push("stdout", Buffer.from(text));
      return joinPieces(await news.tell({ silent, stalled: false, overdue: true, soFar: undefined, pointer }));
    },
    async end(text, exit) {
      await pipeline.push("stdout", Buffer.from(text));
      const reading = await pipeline.close({ exit });
      return joinPieces(
        await present({ ...reading, remarks: {}, pointer: pointer(), unsaid: news.unsaid() }, SETTINGS),
      );
    },
  };
}

Deno.test("a ready line is released however much came before it", async () => {
  const run = await slowRun();
  for (const port of [8080, 8081, 8082, 8083, 8084, 8085, 8086, 8087]) {
    assert.ok((await run.look(`${serviceLog(60_000)}Listening on port ${port}\n`, true)).includes(`port ${port}\n`));
  }
});

Deno.test("early text leaves room for the cause of a failure", async () => {
  const run = await slowRun();
  let printed = "";
  for (let look = 0; look < 6; look++) printed += await run.look(serviceLog(6000), false);
  printed += await run.end(pytestLog([["test_a", 3, "assert 1 == 2"]]), 1);
  assert.ok(printed.length <= SETTINGS.maxCharsOnFailure, `${printed.length} characters`);
  assert.match(printed, /assert 1 == 2\n[^]*raw_log: logs 1\n$/);
});

Deno.test("a long passing output costs no more than the agent's preview, and the library's ceiling holds", async () => {
  const run = { text: serviceLog(60_000), command: "./job", maxChars: 30_000, previewChars: 2000, pointer: "logs 1" };
  const size = async (more) => (await reduce({ ...run, ...more })).text.length;
  assert.ok(await size({ exitCode: 0 }) <= 2000);
  assert.ok(await size({ exitCode: 1 }) > 20_000);
  assert.ok(await size({ exitCode: 0, command: "cat job.log" }) <= 30_000);
  assert.equal(await size({ exitCode: 0, command: "cat job.log", agentCuts: true }), run.text.length);
});

Deno.test("a failure that reads like one shown above is still told", async () => {
  const fault = { file: "src/cart.js", line: 3, message: "SyntaxError: Unexpected token" };
  for (const id of ["", "adds an item"]) {
    const failures = ["a", "b", "c"].map((name) => ({ ...fault, id, testFile: `test/${name}.js` }));
    const report = { tool: "jest", failures, diagnostics: [] };
    const news = new News(await createPipeline(SETTINGS, "./run.sh"), SETTINGS);
    const reports = [{ ...report, failures: failures.slice(0, 1), unfinished: true }];
    await news.tell({ overdue: true, soFar: { reports, standings: [{ open: true }], adapters: [] }, pointer });
    const rest = news.unsaid()(report);
    assert.deepEqual([rest.summary, rest.failures], ["3 failures (1 shown above)", failures.slice(1)]);
  }
});

import assert from "node:assert/strict";
import fc from "fast-check";
import { pytestRun, serviceLog } from "../../scripts/sample-output.ts";
import { DEFAULT_SETTINGS } from "../../src/config/default-settings.ts";
import { joinPieces } from "../../src/lines/row.ts";
import { Pipeline } from "../../src/pipeline/pipeline.ts";
import { present } from "../../src/pipeline/present.ts";

const lines = serviceLog(900_000).split(/(?<=\n)/);

/** Reads of 2,000 bytes are too short to be bundled. */
async function read(text, readBytes) {
  const pipeline = await Pipeline.create(DEFAULT_SETTINGS, { calls: [] });
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += readBytes) {
    await pipeline.push("stdout", bytes.subarray(at, at + readBytes));
  }
  const reading = await pipeline.close({ exit: 1 });
  const shown = await present({ ...reading, remarks: {}, pointer: "logs 1" }, DEFAULT_SETTINGS);
  return {
    bundles: reading.rows.filter(({ bundled }) => bundled).length,
    text: shown === "original" ? text : joinPieces(shown),
  };
}

const EVENTS = {
  "a test run, beside which the log is cut": pytestRun(5, 2),
  "a repeat": "retrying the upload\n".repeat(5),
  "a document": `${JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id, name: "é" })), null, 2)}\n`,
  "a diff": `@@ -1,900 +1,900 @@\n${
    Array.from({ length: 900 }, (_, at) => ` \x1b[1m${at}\x1b[0m${" x".repeat(30)}\n`).join("")
  }`,
  "a redrawn line": "10%\r55%\r100%\n",
  "a tool behind a CI prefix": "2027-01-02T03:04:05.1234567Z ok  \texample.com/shop\t0.01s\n",
  "CRLF": "one\r\ntwo\r\n",
};

for (const [name, event] of Object.entries(EVENTS)) {
  Deno.test(`bundles change nothing in a long log with ${name}`, async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 7000, max: lines.length }), async (at) => {
        const text = lines.toSpliced(at, 0, event).join("");
        const [whole, byLine] = [await read(text, 30_000), await read(text, 2000)];
        assert.ok(whole.bundles > 0 && byLine.bundles === 0);
        assert.ok(whole.text === byLine.text);
      }),
      { seed: 1, numRuns: 2, endOnFailure: true },
    );
  });
}

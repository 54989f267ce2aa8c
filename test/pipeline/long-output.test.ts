// Output that is too long to hold is printed straight from its blocks. That must change nothing but the time.
import assert from "node:assert/strict";
import { serviceLog } from "../../scripts/sample-output.ts";
import { readInChunks } from "../helpers/pipeline.ts";

const FILLER = Array.from({ length: 110_000 }, (_, at) => `line ${at}\n`).join("");

const EVENTS = [
  "retrying the upload\n".repeat(5000),
  `${JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id, name: "é" })), null, 2)}\n`,
  `@@ -1,900 +1,900 @@\n${" \x1b[1mthe same\x1b[0m\n".repeat(900)}`,
  "10%\r55%\r100%\n",
  "\x1b[31mgrüße\x1b[0m\r\n",
].join(serviceLog(3000));

Deno.test("repeats, JSON, diffs, redraws and colour are read alike in a short and in a very long output", async () => {
  const short = (await readInChunks(EVENTS, 1 << 20)).text.replace("exit: 1\nraw_log: logs 1\n", "");
  const { text, reading } = await readInChunks(FILLER + EVENTS + FILLER, 1 << 18);
  assert.ok(reading.released.chars > FILLER.length + short.length);
  assert.ok(text === `${FILLER}${short}${FILLER}exit: 1\nraw_log: logs 1\n`);
});

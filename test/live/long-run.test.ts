import assert from "node:assert/strict";
import { pytestLog } from "../../scripts/sample-output.ts";
import { CARTOON, sandboxTest, until } from "../helpers/sandbox.ts";

sandboxTest("a run that is still held after 30 s says once how to see its output", async (box) => {
  box.tool("tests", `head -20 ${box.write("log", pytestLog())}; read; tail -n +21 log`);
  const run = box.start([CARTOON, "tests"], { input: null });
  await until(() => run.stderr !== "", 60_000);
  assert.match((await box.cartoon(["logs", "1"])).stdout, /test_ok_14 PASSED/);
  run.child.stdin.end("\n");
  const { stdout, stderr } = await run.done;
  assert.equal(stderr, "cartoon: still running; see the output so far with: cartoon logs 1\n");
  assert.equal(stdout, "pytest: 40 passed\nraw_log: cartoon logs 1\n");
});

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { pytestLog } from "../../scripts/sample-output.ts";
import { CARTOON, sandboxTest, sleep, until } from "../helpers/sandbox.ts";

/** Starts cartoon in a process group of its own, and waits until the tool has written `ready`. */
async function startTool(box, script) {
  box.tool("tool", script);
  await box.sh("rm -f ready stop");
  const run = box.start([CARTOON, "tool"], { detached: true });
  await until(() => existsSync(`${box.project}/ready`));
  await sleep(150);
  return run;
}

const isAlive = async (box, pid) => (await box.sh(`grep -s '^State:.[^Z]' /proc/${pid}/status`)).status === 0;

for (const signal of ["INT", "TERM", "HUP"]) {
  sandboxTest(`${signal} reaches the command once, sent to cartoon or to the group`, async (box) => {
    const run = await startTool(
      box,
      `trap 'echo got >> seen' ${signal}; touch seen ready; until [ -e stop ]; do sleep 0.02; done 2>/dev/null; exit 7`,
    );
    for (const [index, target] of [run.child.pid, -run.child.pid, -run.child.pid, run.child.pid].entries()) {
      await box.sh(`kill -${signal} -- ${target}`);
      await until(() => box.read("seen").length > index * 4);
      await sleep(200);
      assert.equal(box.read("seen"), "got\n".repeat(index + 1));
    }
    box.write("stop", "");
    assert.equal((await run.done).status, 7);
  });
}

sandboxTest("a run that is cut short is printed, and does not read as a success", async (box) => {
  const log = box.write("log", pytestLog().split("\n").slice(0, 30).join("\n") + "\n");
  const run = await startTool(box, `cat ${log}; touch ready; exec sleep 60`);
  run.child.kill("SIGTERM");
  const { stdout, stderr, signal } = await run.done;
  assert.equal(signal, "SIGTERM");
  assert.match(stdout, /^pytest: .*cut short[^]*^exit: SIGTERM$/m);
  assert.equal(stderr, "cartoon: the run was cut short by SIGTERM\n");
});

sandboxTest("after kill -9 the archive holds the output so far, and the command is gone", async (box) => {
  const run = await startTool(box, "echo so far; echo $$ > ready; exec sleep 60");
  await until(async () => (await box.cartoon(["logs", "--last"])).stdout === "so far\n");
  assert.match((await box.cartoon(["logs"])).stdout, /,running,tool/);
  run.child.kill("SIGKILL");
  await run.done;
  await until(async () => !await isAlive(box, box.read("ready").trim()));
  assert.equal((await box.cartoon(["logs", "1"])).stdout, "so far\n");
  assert.match((await box.cartoon(["logs"])).stdout, /,killed,tool/);
});

sandboxTest("a run too short for a report still says that it was cut short", async (box) => {
  const run = await box.cartoon(["sh", "-c", "echo '===== test session starts ====='; exit 137"]);
  assert.equal(run.stdout, "===== test session starts =====\n");
  assert.equal(run.stderr, "cartoon: pytest was cut short before its summary\n");
});

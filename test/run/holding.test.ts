// Nothing looks hung. The scenarios wait on real timers, so they run side by side.
import assert from "node:assert/strict";
import { pytestLog } from "../../scripts/sample-output.ts";
import { CARTOON, sandboxTest, sleep, until } from "../helpers/sandbox.ts";

const FAILING = pytestLog([["test_a", 3, "assert 1 == 2"]]);

function start(box, name, script, args = []) {
  box.tool(name, script);
  return box.start([CARTOON, name, ...args], { input: null });
}

async function finish(run) {
  run.child.stdin.end("yes\n");
  return await run.done;
}

const SCENARIOS = {
  async "a server's line and a prompt are released"(box) {
    const run = start(box, "ask", 'echo ready on 8080; printf "Go on? "; read answer; echo "$answer"');
    await until(() => run.stdout === "ready on 8080\nGo on? ");
    assert.equal((await finish(run)).stdout, "ready on 8080\nGo on? yes\n");
  },
  async "steady output is released after three seconds"(box) {
    const run = start(box, "steady", "i=0; until read -t 0.2; do echo step $((++i)); done");
    await until(() => run.stdout.startsWith("step 1\nstep 2\n"));
    assert.doesNotMatch((await finish(run)).stdout, /raw_log/);
  },
  async "a report's lines and an open JSON document are held"(box) {
    const [head, tail] = [FAILING.slice(0, 400), FAILING.slice(400)].map((text, index) =>
      box.write(`part${index}`, text)
    );
    const tests = start(box, "tests", `echo starting the database; cat ${head}; read; cat ${tail}; exit 1`);
    const rows = Array.from({ length: 20 }, (_, id) => `  { "id": ${id}, "name": "item" }`).join(",\n");
    const json = start(box, "json", `printf '[\\n${rows},\\n  { "id": '; read; echo '20, "name": "item" }]'`);
    await until(() => tests.stdout !== "");
    await sleep(500);
    assert.deepEqual([tests.stdout, json.stdout], ["starting the database\n", ""]);
    assert.match((await finish(tests)).stdout, /^starting the database\npytest: "1 failed, 40 passed"\n/);
    assert.match((await finish(json)).stdout, /^\[21\]\{id,name\}:\n/);
  },
  async "a run that hangs shows its failures and the running test, and its end repeats neither"(box) {
    const begun = ["test_a FAILED [ 25%]\n", "test_b FAILED [ 50%]\n", "test_hangs "].map((line) =>
      `tests/test_x.py::${line}`
    );
    const head = box.write("begun", `${FAILING.slice(0, FAILING.indexOf("tests/"))}${begun.join("")}`);
    const run = start(
      box,
      "hangs",
      `cat ${head}; read; echo 'PASSED [100%]'; echo '=== 2 failed, 1 passed in 9.00s ==='; exit 1`,
    );
    await until(() => /running: .*test_hangs[^]*test_a[^]*test_b/.test(run.stdout));
    const { stdout } = await finish(run);
    assert.match(stdout, /2 failed, 1 passed \(2 shown above\)/);
    assert.equal(stdout.match(/test_a/g).length, 1, stdout);
  },
  async "a tool that lingers after its totals has its report and pointer once"(box) {
    const run = start(box, "lingers", `cat ${box.write("lingers.log", pytestLog())}; read`);
    await until(() => run.stdout !== "");
    assert.match((await finish(run)).stdout, /^pytest: 40 passed\nraw_log: .*\n$/);
  },
  async "a pause between packages is not the end of a run"(box) {
    const packages = (name) => `seq -f 'ok  \tshop/${name}%g\t0.002s' 20`;
    const run = start(box, "go", `${packages("cart")}; echo compiling; read; ${packages("tax")}`, ["test", "./..."]);
    await until(() => run.stdout !== "");
    assert.match((await finish(run)).stdout, /^compiling\ngo_test: 40 packages ok\nraw_log: .*\n$/);
  },
  async "text stays in its order around a report"(box) {
    const run = start(
      box,
      "steps",
      `echo before; cat ${box.write("steps.log", FAILING)}; echo between; read; echo after`,
    );
    await until(() => run.stdout.includes("between"));
    const { stdout } = await finish(run);
    assert.match(stdout, /^before\npytest: "1 failed[^]*\nbetween\n(?:raw_log.*\n)?after\n/);
    assert.equal(stdout.match(/pytest/g).length, 1, stdout);
  },
  async "a debugger and a watch mode run live"(box) {
    const log = box.write("failing", FAILING);
    const flagged = start(box, "pytest", `cat ${log}; read`, ["--pdb"]);
    const breakpoint = start(box, "make", `cat ${log}; printf '(Pdb) '; read; echo on`);
    const watcher = start(box, "dev", `cat ${log}; echo Watching for file changes.; read`);
    await until(() =>
      flagged.stdout === FAILING && breakpoint.stdout === `${FAILING}(Pdb) ` && watcher.stdout.startsWith(FAILING)
    );
    const [, { stdout }] = await Promise.all([flagged, breakpoint, watcher].map(finish));
    assert.equal(stdout, `${FAILING}(Pdb) on\n`);
  },
  async "a terminal gets a progress line, which the report replaces"(box) {
    box.tool("slow", `head -c 600 ${box.write("slow.log", FAILING)}; sleep 1.6; tail -c +601 slow.log`);
    const { stdout } = await box.sh("script -qc 'cartoon slow' /dev/null");
    assert.match(stdout, /cartoon: \d+ lines in \ds\r\x1b\[Kpytest: "1 failed/);
  },
};

sandboxTest("held text", async (box) => {
  await Promise.all(
    Object.entries(SCENARIOS).map(([name, scenario]) =>
      scenario(box).catch((cause) => Promise.reject(new Error(name, { cause })))
    ),
  );
});

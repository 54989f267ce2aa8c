// What the agent reads when its shell has loaded the startup file.
import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { SEARCHERS, VIEWERS } from "../../src/agents/shell/startup-script.ts";
import { planCommand } from "../../src/shell/plan.ts";
import { CARTOON, sandboxTest, sleep, until } from "../helpers/sandbox.ts";
import { agentShells, shells } from "../helpers/shells.ts";
import { pytestOutput, REPORT } from "./helpers.ts";
import { installRoutes, ROUTES, runLine, startLine } from "./routes.ts";

const routes = Object.keys(ROUTES).filter((route) => shells.thorough || !route.includes("/proc"));
const isAlive = (pid) =>
  existsSync(`/proc/${pid}`) && !/^State:\s+Z/m.test(Deno.readTextFileSync(`/proc/${pid}/status`));

for (const shell of agentShells()) {
  for (const route of routes) {
    const test = (title, body) =>
      sandboxTest(`${shell}, ${route}: ${title}`, async (box) => {
        await installRoutes(box);
        await body(box, (line, options) => runLine(box, route, shell, line, options));
      });

    test("any program's run gives its report", async (box, run) => {
      box.write("run_tests.sh", "#!/bin/bash\npytest\n", 0o755);
      box.write("env.sh", "A=1\n");
      const lines = [
        "./run_tests.sh",
        `cd / && timeout 20 ${box.project}/run_tests.sh 2>&1`,
        ". ./env.sh; set -eu; bash -c 'pytest'",
        `export HOME=/nowhere XDG_STATE_HOME=/nowhere; echo "it's" >/dev/null; pytest`,
      ];
      for (const line of lines) {
        const { status, stdout, stderr } = await run(line);
        assert.match(stdout, REPORT, line);
        assert.deepEqual([status, stderr], [1, ""], line);
        assert.equal((await box.cartoon(["logs", /cartoon logs (\d+)/.exec(stdout)[1]])).stdout, pytestOutput());
      }
      box.configure('[command."run_tests.sh"]\nwrap = false\n');
      assert.equal((await run("./run_tests.sh")).stdout, pytestOutput());
      assert.equal((await run("pytest", { env: { CARTOON_NO_WRAP: "1" } })).stdout, pytestOutput());
    });

    test("a run behind a filter gives its report, with the status of its own stage", async (_, run) => {
      for (const filter of ["tail -30", "head -n5", "tee log | tail -n 1", "grep -v PASSED | tail -3"]) {
        const { status, stdout, stderr } = await run(`cd . && pytest -v 2>&1 | ${filter}`);
        assert.match(stdout, REPORT, filter);
        assert.match(stdout, /^exit: 1$/m);
        assert.deepEqual([status, stderr], [0, ""]);
      }
      const { stdout } = await run("echo one; (pytest -k ok && false) | tail -9; echo two; pytest -k ok | tail -30");
      assert.match(stdout, /^one\n(?=[^]*300 passed[^]*two)[^]*^exit: 1\n[^]*two\npytest: 300 passed.*\nexit: 0$/m);
    });

    test("nothing that a background job prints is lost", async (box, run) => {
      const job = "(for n in $(seq 40); do echo late $n; sleep 0.01; done; touch over) &";
      const started = startLine(box, route, shell, `${job} pytest -k ok`);
      await until(() => existsSync(join(box.project, "over")) && started.output().includes("late 40\n"));
      assert.equal(started.output().match(/late \d+\n/g).length, 40);
      const { stdout } = await run("{ sleep 20 & echo $! >pid; } >log 2>&1; pytest");
      assert.match(stdout, REPORT);
      process.kill(Number(box.read("pid")), "SIGKILL");
    });

    test("a small output or a view does not start cartoon, and a long search does", async (box, run) => {
      box.write("src/deep/down/file.txt", "a needle in line after line\n".repeat(300));
      const line =
        `cd src && grep -rn 'needle\\|thread' . | head -3; git log -1 2>/dev/null; cat deep/*/file.txt | tail -2`;
      for (const small of [line, "cat src/deep/down/file.txt", ...route === "exec" ? [] : ["seq 3"]]) await run(small);
      assert.deepEqual(readdirSync(box.state), ["installs"]);
      const { status, stdout } = await run("grep -rn needle src");
      assert.deepEqual([status, stdout.match(/\b\d+[:-] ?a needle in line after line\n/g).length], [0, 300]);
      assert.ok(readdirSync(box.state).length > 1);
    });
  }

  sandboxTest(`${shell}: killing the shell ends its job, and a coprocess sees the end of its input`, async (box) => {
    await installRoutes(box);
    box.tool("job", "echo $$ >pid; exec sleep 30");
    for (const signal of ["SIGTERM", "SIGKILL"]) {
      const { child, done } = startLine(box, "exec", shell, "job");
      await until(() => existsSync(join(box.project, "pid")) && box.read("pid"));
      await sleep(50);
      child.kill(signal);
      assert.equal((await done).signal, signal);
      await until(() => !isAlive(box.read("pid").trim()));
      rmSync(join(box.project, "pid"));
    }
    const line = shell === "zsh"
      ? "coproc sort; print -p a; exec 3<&p; coproc :; cat <&3"
      : 'coproc sort; exec 3<&"${COPROC[0]}"; echo a >&"${COPROC[1]}"; eval "exec ${COPROC[1]}>&-"; cat <&3';
    const [bare, wired] = [false, true].map((isWired) => runLine(box, "exec", shell, line, { isWired }));
    assert.deepEqual(await wired, await bare);
  });

  sandboxTest(`${shell}: a login shell's files run once, and its options and arguments stay`, async (box) => {
    const BASH_ENV = await installRoutes(box);
    const profile = "echo profile >>log; plain=kept; greet() { echo hello; }\n";
    for (const name of [".bash_profile", ".zprofile"]) {
      box.write(join(box.home, name), `${profile}PATH=${box.env.PATH}\n`);
    }
    const CARTOON_BASH_ENV = box.write("own.sh", '[ -z "$BASH_EXECUTION_STRING" ] || echo own >>log\n');
    const start = (args, env) =>
      box.start(["/bin/sh", "-c", 'exec "$@" </dev/null', "sh", shell, ...args], { env }).done;
    const { stdout, stderr } = await start(["-lc", "greet; echo $plain; ls /dev/fd/219; pytest"], {
      BASH_ENV,
      CARTOON_BASH_ENV,
    });
    assert.match(stdout, /^hello\nkept\n[^/]*1 failed, 299 passed/, stderr);
    assert.equal(box.read("log"), shell === "zsh" ? "profile\n" : "profile\nown\n");
    const line = 'echo "$0" "$2"; false | true; echo never';
    const args = ["-eu", "-o", "pipefail", "-c", line, "name", "one", "t w o"];
    assert.deepEqual(await start(args, { BASH_ENV }), await start(args));
    // Loaded in the middle of a line, the file must not run the line again.
    await start(["-c", `echo once >>count; . ${BASH_ENV}; eval "$(cartoon shim print)"; seq 1`]);
    assert.equal(box.read("count"), "once\n");
  });
}

sandboxTest("a filter's lines stand where they are what the agent came for", async (box) => {
  await installRoutes(box);
  const run = async (line) => (await box.cartoon(["-c", line])).stdout;
  const passed = await run("pytest -k ok | grep 'total.29[89]'");
  assert.match(passed, /^.*\[298\] PASSED.*\n.*\[299\] PASSED.*\nraw_log: cartoon logs 1\n$/);
  assert.equal((await box.cartoon(["logs", "1"])).stdout, pytestOutput(true));
  assert.match(await run("pytest | grep 'total.299' | tail -1"), /^.*\[299\] PASSED.*\n[^]*assert 5293 == 5294/);
  assert.match(await run("pytest | grep ^FAILED"), /^FAILED .*5294\nexit: 1\nraw_log: .*\n$/);

  box.tool("make", 'echo "$1: Permission denied"; seq -f "step %g of many" $2; exit 2');
  assert.equal(await run("make early 1 | tail -6"), "early: Permission denied\nstep 1 of many\n");
  assert.equal(
    await run("make early 2 | tail -1"),
    "early: Permission denied\nstep 1 of many\nstep 2 of many\nexit: 2\n",
  );
  const long = await run("make early 5000 | tail -1");
  assert.ok(long.length < 2020 && long.includes("Permission denied") && long.includes("step 5000"), long);
  box.tool("fetch", "printf 'Receiving objects: %d%% (1/9)\\r' $(seq 99); echo 'Receiving objects: 100% (9/9), done.'");
  assert.doesNotMatch(await run("fetch | tail -3"), /50%/);
  box.tool("hangs", "exec sleep 5");
  assert.equal(await run("timeout 0.1 hangs | tail"), "exit: 124\n");
  assert.equal((await box.cartoon(["--raw", "-c", "pytest | head -1"])).stdout, `${pytestOutput().split("\n")[0]}\n`);
  assert.match((await box.cartoon(["-c", "pytest | tail -2"], { env: { SHELL: "/bin/sh" } })).stdout, REPORT);
  assert.deepEqual(readdirSync(box.env.TMPDIR), []);
});

sandboxTest("head lets go at once, unless a run has been recognised", async (box) => {
  await installRoutes(box);
  box.tool("serve", "echo a; echo b; sleep 0.5; echo c || exit; touch survived");
  box.tool("slow", `head -40 ../false.log; sleep 0.5; tail -n +41 ../false.log; exit 1`);
  const [served, slow] = await Promise.all(["serve", "slow"].map((tool) => box.cartoon(["-c", `${tool} | head -2`])));
  assert.deepEqual([served.stdout, existsSync(join(box.project, "survived"))], ["a\nb\n", false]);
  assert.match(slow.stdout, REPORT);
});

if (shells.thorough) {
  sandboxTest("a run that hangs behind a filter names its failures, and matches arrive as they come", async (box) => {
    await installRoutes(box);
    box.tool("hangs", `head -20 ../false.log; printf 'tests/test_cart.py::test_hangs '; exec sleep 9`);
    box.tool("serve", "echo ready; exec sleep 9");
    box.tool("many", `head -5 ../false.log; seq -f 'tests/test_cart.py::test_case_%g FAILED [ 1%%]' 50; exec sleep 9`);
    const lines = [
      "hangs 2>&1 | tail -5",
      "serve | grep --line-buffered ready",
      "timeout 1 hangs | tail -2",
      "many | tail",
    ];
    const [hangs, serve, timedOut, many] = lines.map((line) => startLine(box, "exec", "bash", line));
    await until(() => serve.output() === "ready\n", 5000);
    await until(() => /still running.*test_hangs.*test_total\[7\]/.test(hangs.errors()), 8000);
    assert.match((await timedOut.done).stdout, /^exit: 124$/m);
    await Promise.all([hangs.done, serve.done, many.done]);
    assert.match(many.errors(), /failed so far: (?:\S*test_case_\d+, )+\S*test_case_\d+ and \d+ more\n/);
  });
}

sandboxTest("a shell that is killed leaves its output as it was", async (box) => {
  await installRoutes(box);
  assert.equal((await runLine(box, "swap", "bash", "pytest -k ok; kill $$")).stdout, pytestOutput(true));
});

sandboxTest("a line runs bare without the binary or a working folder", async (box) => {
  await installRoutes(box);
  const gone = await box.sh(
    "mkdir gone; cd gone; rmdir ../gone; BASH_ENV=~/.config/cartoon/shims.sh bash -c pytest </dev/null",
  );
  assert.deepEqual([gone.status, gone.stdout], [1, pytestOutput()]);
  const copy = join(box.folder, "cartoon");
  await box.sh(`cp ${CARTOON} ${copy}`);
  await box.start([copy, "shim", "install"], { env: { PATH: "/usr/bin:/bin" } }).done;
  rmSync(copy);
  assert.deepEqual(await runLine(box, "exec", "bash", "pytest"), {
    status: 1,
    signal: null,
    stdout: pytestOutput(),
    stderr: "",
  });
});

sandboxTest("shim status and uninstall; other shells are not disturbed", async (box) => {
  const path = await installRoutes(box);
  for (const shell of ["dash", "bash --posix"]) {
    const { stdout, stderr } = await box.sh(`${shell} -euc '. ${path}; pytest -k ok | tail -1'`);
    assert.match(stdout + stderr, /^=+ 300 passed.*\n$/);
  }
  assert.match((await runLine(box, "exec", "bash", "cartoon shim status")).stdout, /shims: installed[^]*active: true/);
  await box.cartoon(["shim", "uninstall"]);
  assert.match((await box.cartoon(["shim", "status"])).stdout, /shims: not installed[^]*active: false/);
});

Deno.test("the programs that the shell knows by itself are no tools in the plan either", async () => {
  const git = /git \((.*)\)/.exec(VIEWERS);
  const names = [...VIEWERS.replace(git[0], "git grep").split("|"), ...git[1].split("|").map((task) => `git ${task}`)];
  for (const name of [...names, ...SEARCHERS.replace(/\(.*\)\?/, "").split("|")]) {
    assert.notEqual((await planCommand(`${name} a`)).segments[0].kind, "program", name);
  }
});

sandboxTest("a configured JUnit file is read on each route", async (box) => {
  await installRoutes(box);
  box.configure('[command.check]\njunit = "results.xml"\n');
  const xml =
    '<testsuite tests="1" failures="1"><testcase name="adds"><failure message="2 is not 3"/></testcase></testsuite>';
  box.tool("check", `sleep 0.05; echo '${xml}' >results.xml; seq -f 'step %g of many' 50; exit 1`);
  for (const route of routes) assert.match((await runLine(box, route, "bash", "check")).stdout, /adds.*2 is not 3/);
});

sandboxTest("Codex's project file names no home, and doctor knows that it leaves zsh out", async (box) => {
  await installRoutes(box);
  await box.cartoon(["hook", "install", "--codex", "--project"]);
  const config = box.read(".codex/config.toml");
  assert.ok(!config.includes(box.folder), config);
  const env = { BASH_ENV: /^BASH_ENV = "(.*)"$/m.exec(config)[1] };
  assert.match((await runLine(box, "exec", "bash", "pytest", { env })).stdout, REPORT);
  const { status, stdout } = await box.cartoon(["doctor"], { env: { SHELL: "/bin/zsh" } });
  assert.deepEqual([status, /zsh needs your own configuration/.test(stdout)], [1, true], stdout);
});

sandboxTest("taking Codex's wiring out of one project leaves another's working", async (box) => {
  const { stdout } = await box.sh(`mkdir a b
    for project in a b; do (cd $project && cartoon hook install --codex --project >/dev/null); done
    (cd a && cartoon hook uninstall --codex --project >/dev/null)
    cd b && cartoon hook install --codex --project`);
  assert.match(stdout, /already installed/);
});

sandboxTest(
  "an agent behind a version manager is wired, and one behind another script is told why not",
  async (box) => {
    const env = { BASH_ENV: await installRoutes(box) };
    const agent = box.write("agent", '#!/bin/sh\nbash -c "$1" </dev/null | cat\n', 0o755);
    const script = (path, body) => box.write(path, `#!/usr/bin/env bash\n${body} "$@"\n`, 0o755);
    const pyenv = script("libexec/pyenv", `exec ${script("libexec/pyenv-exec", `exec ${agent}`)}`);
    const shown = async (launcher, line) => (await box.start([launcher, line], { env }).done).stdout;
    assert.match(await shown(script("shims/python", `exec ${pyenv}`), "pytest"), REPORT);

    const other = script("start.sh", `exec ${agent}`);
    assert.equal(await shown(other, "pytest"), pytestOutput(false));
    assert.match(await shown(other, "cartoon shim status"), /active: false\nreason: .*unset CARTOON_SHELL/);
    assert.match(await shown(script("start.sh", `unset CARTOON_SHELL; exec ${agent}`), "pytest"), REPORT);
  },
);

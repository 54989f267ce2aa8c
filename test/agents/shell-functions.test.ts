import assert from "node:assert/strict";
import { copyFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sandboxTest } from "../helpers/sandbox.ts";
import { shells } from "../helpers/shells.ts";
import { asAgent, installShims, REPORT } from "./helpers.ts";

const lines = (text) => text.trim().split(/\n\s*/);

const WRAPPED = lines(`pytest
  true && A=1 pytest -v 2>&1
  set -eu; timeout 20 pytest
  ./node_modules/.bin/jest
  . .venv/bin/activate; tsc
  (cd / && pytest)
  command -v pytest >/dev/null && pytest
  exec 3>a 9>b; pytest`);

const UNCHANGED = lines(`pytest | grep -c PASSED
  pytest > out; echo $?; cksum < out
  pytest 2> err
  x=$(pytest); echo $? \${#x}
  bash -c pytest | wc -l; ${shells.tested[0]} -c pytest | wc -l
  bash -c 'pytest | tail -3' | cat
  ./parse.sh
  pytest | tail -3 | wc; pytest | head -3 > cut; cat cut
  pytest | tee log | tail -2; pytest | grep PASSED | head -2
  pytest | tail -n +310; pytest | head -c 50; pytest | head -n -310
  tsc | tail -1
  pytest | (head -1; tail -1); pytest -k ok |{ head -1; tail -1; }
  (pytest; pytest -k ok) | tail -2
  yes | head -2; seq 100000 | tail -2; printf 'a\\0b' | tail -1; tail -1 parse.sh; true | head
  x=$(pytest | tail -1); echo "$x"
  CARTOON_NO_WRAP=0 pytest | tail -2; CARTOON_NO_SHIM=x pytest; BUN_OPTIONS=--smol pytest
  pytest() { echo mine; }; pytest
  command -v pytest tail; command -v gradle || echo none; type mvn >/dev/null 2>&1 || echo none
  mvn test; echo $?
  exec 3>three 9>nine; make test > out; cat three nine
  eslint > out 2>&1 | cat; cat out
  python serve.py & sleep 0.2; kill $!; wait; cat stopped
  trap 'echo trapped' ERR; set -E 2>/dev/null; pytest > out; set -a; env | grep -c _cartoon
  (python serve.py >/dev/null 2>&1 &) | cat; sleep 0.2; kill $(cat pid); sleep 0.2; cat stopped
  set -e; pytest > out; echo after
  set -eu; echo a | head -1; python -c x; IFS=:; set -o noclobber; pytest -k ok | wc -c`);

for (const shell of shells.tested.filter((shell) => shell !== "fish")) {
  sandboxTest(`${shell}: a dev-loop command that prints to the agent gives its report`, async (box) => {
    const BASH_ENV = await installShims(box);
    for (const path of ["node_modules/.bin/jest", ".venv/bin/tsc"]) box.write(path, "#!/bin/sh\nexec pytest\n", 0o755);
    box.tool("tsc", "echo the global one");
    box.write(".venv/bin/activate", "PATH=$PWD/.venv/bin:$PATH\n");
    await Promise.all(WRAPPED.map(async (line) => {
      const { status, stdout, stderr } = await asAgent(box, shell, line, { BASH_ENV });
      assert.match(stdout, REPORT, line);
      assert.deepEqual([status, stderr], [1, ""], line);
    }));
  });

  sandboxTest(`${shell}: every other shape gives the bytes and status that it gives without cartoon`, async (box) => {
    const BASH_ENV = await installShims(box);
    box.write("parse.sh", "#!/bin/bash\npytest\npytest | tail -1\n", 0o755);
    box.tool("make", "echo 3 >&3; echo 9 >&9");
    box.tool("tsc", "seq 50");
    box.tool("eslint", "echo crashing; kill -9 $$");
    box.tool(
      "python",
      `[ "$1" = -c ] && exit; echo $$ > pid; trap 'echo stopped > stopped; exit' TERM; for _ in {1..99}; do sleep 0.05; done`,
    );
    box.env.PATH = `${box.bin}:${box.folder}/system`;
    await box.sh(
      `mkdir ../system; cd /usr/bin; ln -s $PWD/{bash,zsh,cat,cksum,env,grep,head,seq,sleep,tail,tee,wc,yes} '${box.folder}/system'`,
      {
        env: { PATH: "/usr/bin:/bin" },
      },
    );
    for (const line of UNCHANGED) {
      const expected = await asAgent(box, shell, line);
      rmSync(join(box.project, "stopped"), { force: true });
      assert.deepEqual(await asAgent(box, shell, line, { BASH_ENV }), expected, line);
    }
    const runs = readdirSync(join(box.state, "runs"));
    assert.equal(runs.length, 1, "only the passing run behind tail -1 has started cartoon");
  });

  sandboxTest(`${shell}: tail and head give the report on the whole run`, async (box) => {
    const BASH_ENV = await installShims(box);
    const run = (line) => asAgent(box, shell, line, { BASH_ENV });
    await Promise.all(["tail -30", "tail -n 1", "tail", "head -n5", "head --lines=20"].map(async (cut) => {
      const { status, stdout, stderr } = await run(`cd / && pytest -v 2>&1 | ${cut}`);
      assert.match(stdout, REPORT, cut);
      assert.match(stdout, /^exit: 1$/m);
      assert.deepEqual([status, stderr], [0, ""]);
    }));
    assert.equal((await run("set -o pipefail; pytest | tail -3")).status, 1);
    assert.match((await run("pytest -k ok | tail -30")).stdout, /^exit: 0\npytest: 300 passed\n/);

    box.tool("make", 'echo "$1: Permission denied"; seq 5; exit 2');
    assert.equal((await run("make early | tail -2")).stdout, "early: Permission denied\n1\n2\n3\n4\n5\nexit: 2\n");
    assert.equal((await run("make early | tail -6")).stdout, "early: Permission denied\n1\n2\n3\n4\n5\n");
    box.tool("tsc", 'seq -f "step %g" 5000; echo "fatal: no disk"; exit 1');
    assert.equal((await run("tsc | tail -2")).stdout, "step 5000\nfatal: no disk\n");
    assert.deepEqual(readdirSync(join(box.env.TMPDIR, `cartoon-pipes-${process.getuid()}`)), []);
  });
}

sandboxTest("head gives up on a run that does not end", async (box) => {
  const BASH_ENV = await installShims(box);
  box.tool("make", "while echo again; do sleep 0.1; done");
  box.tool("tsc", "exec yes");
  const [slow, fast] = await Promise.all(
    ["make", "tsc"].map((tool) => asAgent(box, "bash", `${tool} | head -2`, { BASH_ENV })),
  );
  assert.deepEqual([slow.stdout, fast.stdout, slow.status], ["again\nagain\n", "y\ny\n", 0]);
});

sandboxTest("a failure that no adapter knows is fitted to what the agent shows", async (box) => {
  const BASH_ENV = await installShims(box);
  box.tool("make", 'seq -f "step %g of the build" 400; echo "fatal: no disk"; seq -f "cleaning up %g" 400; exit $1');
  const [failed, passed] = await Promise.all([2, 0].map((exit) => asAgent(box, "bash", `make ${exit}`, { BASH_ENV })));
  assert.ok(failed.stdout.length <= 10_000 && failed.stdout.includes("fatal: no disk\n"));
  assert.equal(passed.stdout.split("\n").length, 802);
});

sandboxTest("the user's functions stay, and the functions follow the configuration", async (box) => {
  const BASH_ENV = await installShims(box);
  const CARTOON_BASH_ENV = box.write("own.sh", "tail() { echo my tail; }\n");
  assert.equal((await asAgent(box, "bash", "pytest | tail -3", { BASH_ENV, CARTOON_BASH_ENV })).stdout, "my tail\n");

  box.write("check.sh", "#!/bin/sh\nexec pytest\n", 0o755);
  box.configure('[command."check.sh"]\nwrap = true\n[command."a;touch broke\'$(touch broke)"]\nwrap = true\n');
  const { stdout, stderr } = await asAgent(box, "bash", "./check.sh", { BASH_ENV });
  assert.match(stdout, REPORT);
  assert.deepEqual([stderr, existsSync(join(box.project, "broke"))], ["", false]);
});

sandboxTest("shim print, status and uninstall; other shells are not disturbed", async (box) => {
  const BASH_ENV = await installShims(box);
  assert.match((await asAgent(box, "bash", 'eval "$(cartoon shim print)"; pytest')).stdout, REPORT);
  copyFileSync(BASH_ENV, join(box.project, "copy.sh"));
  for (const shell of ["dash", "bash --posix"]) {
    const { stdout, stderr } = await box.sh(`${shell} -euc '. ./copy.sh; pytest -k ok | tail -1'`);
    assert.match(stdout + stderr, /^=+ 300 passed.*\n$/);
  }
  assert.match(
    (await box.cartoon(["shim", "status"], { env: { BASH_ENV } })).stdout,
    /shims: installed[^]*active: true/,
  );
  await box.cartoon(["shim", "uninstall"]);
  assert.match((await box.cartoon(["shim", "status"])).stdout, /shims: not installed/);
});

// What only a direct call of the real pytest shows: its side file, and --fast.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { installToolchain } from "../../scripts/fixtures/toolchain.ts";
import { sandboxTest } from "../helpers/sandbox.ts";

function pytestTest(name, body) {
  sandboxTest(name, (box) => {
    box.env.PATH = `${installToolchain("python").folder}/bin:${box.env.PATH}`;
    box.write(
      "test_a.py",
      "import pytest\n@pytest.mark.parametrize('n', range(200))\ndef test_ok(n): pass\ndef test_bad():\n    assert 1 + 1 == 3\n",
    );
    return body(box);
  });
}

pytestTest("the side file adds what --tb=no leaves out, and leaves no trace", async (box) => {
  const run = await box.cartoon(["pytest", "-v", "--tb=no", "-rN"]);
  assert.match(run.stdout, /test_a\.py,test_bad,assert \(1 \+ 1\) == 3/);
  assert.doesNotMatch((await box.cartoon(["logs", "--last"])).stdout, /xml/);
  assert.deepEqual(readdirSync(box.env.TMPDIR).filter((name) => name.startsWith("cartoon")), []);
  const tiny = await box.cartoon(["pytest", "-qq", "test_a.py::test_ok[1]"]);
  assert.doesNotMatch(tiny.stdout + tiny.stderr, /xml/);
});

pytestTest("the user's own JUnit file is still written", async (box) => {
  await box.cartoon(["pytest", "--junitxml=flag.xml"]);
  await box.cartoon(["pytest"], { env: { PYTEST_ADDOPTS: "--junit-xml=env.xml" } });
  box.write("pytest.ini", "[pytest]\naddopts = --junitxml=ini.xml\n");
  await box.cartoon(["python", "-m", "pytest"]);
  for (const name of ["flag", "env", "ini"]) assert.match(box.read(`${name}.xml`), /tests="201"/);
});

pytestTest("--fast spreads the run and says so, or runs serially without xdist", async (box) => {
  const fast = await box.cartoon(["--fast", "pytest"]);
  assert.match(fast.stdout, /1 failed, 200 passed[^]*\nfast: added -n auto\n/);
  assert.match((await box.cartoon(["logs", "--last"])).stdout, /workers?/);

  const serial = await box.cartoon(["--fast", "pytest"], { env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" } });
  assert.match(serial.stdout, /^pytest: "1 failed, 200 passed"/);
  assert.doesNotMatch(serial.stdout, /fast:|usage/);
  assert.deepEqual([serial.status, serial.stderr], [
    1,
    "cartoon: --fast needs pytest-xdist, which is not installed; running serially\n",
  ]);
  assert.equal((await box.cartoon(["--fast", "echo", "hi"])).stdout, "hi\n");
});

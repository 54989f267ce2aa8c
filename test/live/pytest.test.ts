// What only a direct call of the real pytest shows: its arguments, and --fast.
import assert from "node:assert/strict";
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

pytestTest("a test that parses the process's arguments sees only the user's", async (box) => {
  box.write("test_a.py", "import argparse\ndef test_cli():\n    argparse.ArgumentParser().parse_args()\n");
  const run = await box.cartoon(["pytest"]);
  assert.equal(run.status, 0, run.stdout);
  assert.match(run.stdout, /1 passed/);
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

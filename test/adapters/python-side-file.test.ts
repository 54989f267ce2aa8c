import assert from "node:assert/strict";
import { sideFile } from "../../adapters/python/pytest.ts";

function inject(args, files = {}, env = {}) {
  return sideFile.inject({ args, env, readConfig: (name) => name in files ? [files[name]] : [] }, "/side");
}

Deno.test("the flag stands before the user's arguments and their --", () => {
  const args = inject(["-x", "--", "tests"], { "pytest.ini": "[pytest]\naddopts = -q" });
  assert.deepEqual([args[0], args.slice(-3)], ["--junit-xml=/side/junit.xml", ["-x", "--", "tests"]]);
});

Deno.test("the user's own report is never displaced", () => {
  const own = "addopts = --junitxml=out.xml";
  for (
    const call of [
      [["--junitxml=out.xml"]],
      [["--junit-xml", "out.xml"]],
      [["-o", "addopts=--junit-xml=out.xml"]],
      [[], {}, { PYTEST_ADDOPTS: "-q --junit-xml out.xml" }],
      [[], { "ci.ini": own }, { PYTEST_ADDOPTS: "-c ci.ini" }],
      [["@args"], { args: "-q\n@more", more: "--junitxml=out.xml" }],
      [["@unreadable"]],
      [["-c", "ci.ini"], { "ci.ini": own }],
      [["--config-file=ci.ini"], { "ci.ini": own }],
      [["api/tests/test_a.py::test_b"], { "api/pytest.ini": own }],
      [[], { "pytest.ini": "addopts = @args", args: "--junitxml=out.xml" }],
      [[], { "conftest.py": "config.option.xmlpath = config.option.xmlpath or 'out.xml'" }],
      ...["pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"].map((
        name,
      ) => [[], { [name]: own }]),
    ]
  ) assert.equal(inject(...call), undefined, JSON.stringify(call));
});

Deno.test("no flag where it would fail, or where no test runs", () => {
  for (
    const args of ["-p no:junitxml", "-pno:junitxml", "-h", "--version", "--collect-only -q", "--co", "--fixtures"]
  ) {
    assert.equal(inject(args.split(" ")), undefined, args);
  }
  assert.ok(inject(["--cov", "--color=yes"]));
});

Deno.test("the side file's tracebacks are read like printed ones", async () => {
  const { counts, failures } = await sideFile.read(`<testsuites><testsuite>
<testcase classname="t" name="test_a" file="t.py" line="2"><failure message="assert 1 == 2">def test_a():
&gt;       assert 1 == 2
E       assert 1 == 2

t.py:4: AssertionError</failure></testcase>
<testcase classname="t" name="test_b" file="t.py" line="6"><failure message="Failed: no">no</failure></testcase>
<testcase classname="t" name="test_c"/></testsuite></testsuites>`);
  assert.deepEqual([counts.failed, counts.passed], [2, 1]);
  assert.deepEqual(failures.map(({ message, details, line, frames }) => [message, details, line ?? frames[0].line]), [
    ["assert 1 == 2", [], 4],
    ["no", [], 7],
  ]);
});

Deno.test("a word of many slashes does not start a search of as many folders", () => {
  let reads = 0;
  sideFile.inject({ args: ["-k", "a/".repeat(5000)], env: {}, readConfig: () => (reads++, []) }, "/side");
  assert.ok(reads > 0 && reads < 300, `${reads} reads`);
});

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { reduce } from "../../src/mod.ts";
import { ROOT, sandboxTest } from "../helpers/sandbox.ts";

const PARALLEL_RUN = `${ROOT}/fixtures/xcodebuild/test-parallel/output.log`;
const SUMMARY = {
  title: "Test - Shop",
  result: "Failed",
  totalTestCount: 7,
  passedTests: 6,
  failedTests: 1,
  skippedTests: 0,
  expectedFailures: 0,
  testFailures: [{
    testName: "testTotal()",
    targetName: "ShopTests",
    testIdentifier: 1,
    testIdentifierString: "CartTests/testTotal()",
    failureText: "XCTAssertEqual failed: (5) is not equal to (6)",
  }],
};

/** Stand-ins for xcodebuild, which notes its arguments and makes the bundle, and for Xcode 16's xcresulttool. */
function installXcode(box) {
  box.tool(
    "xcodebuild",
    `echo "$*" > "$HOME/args"
    if [ "\${*: -2:1}" = -resultBundlePath ]; then
      mkdir "\${!#}" && printf 'Writing result bundle at path:\\n\\t%s\\n\\n' "\${!#}"
      sed "s|^\\t/.*xcresult$|\\t\${!#}|" ${PARALLEL_RUN}
    else cat ${PARALLEL_RUN}; fi
    exit 65`,
  );
  box.tool(
    "xcrun",
    `[ "\${*:1:5}" = "xcresulttool get test-results summary --path" ] && [ -d "$6" ] && echo '${
      JSON.stringify(SUMMARY)
    }'`,
  );
}

sandboxTest("xcodebuild test: the result bundle supplies the message, and leaves nothing behind", async (box) => {
  installXcode(box);
  const { stdout, stderr, status } = await box.cartoon(["xcodebuild", "-scheme", "Shop", "test"]);
  assert.equal(status, 65);
  assert.match(stdout, /1 failed, 6 passed[^]*CartTests.testTotal\(\),.*\(5\) is not equal to \(6\)/);
  assert.doesNotMatch(stdout + stderr, /xcresult|result bundle|session results/);
  assert.deepEqual([readdirSync(box.project), readdirSync(box.env.TMPDIR)], [[], []]);
});

sandboxTest(
  "xcodebuild test: the printed text stands where xcresulttool is too old, or its summary is of another shape",
  async (box) => {
    installXcode(box);
    const other = JSON.stringify({ ...SUMMARY, testFailures: [{ failureText: "x" }] });
    for (const script of ["echo 'Error: Unexpected argument' >&2; exit 64", `echo '${other}'`]) {
      box.tool("xcrun", script);
      const { stdout, stderr } = await box.cartoon(["xcodebuild", "test"]);
      assert.match(stdout, /1 failed, 6 passed[^]*CartTests.testTotal\(\),failed/);
      assert.equal(stderr, "");
    }
  },
);

sandboxTest("xcodebuild: a build, and a run with a bundle of the user's, run as typed", async (box) => {
  installXcode(box);
  for (const args of ["build -scheme test", "test -resultBundlePath own.xcresult -quiet"]) {
    await box.cartoon(["xcodebuild", ...args.split(" ")]);
    assert.equal(box.read(`${box.home}/args`), `${args}\n`);
  }
});

sandboxTest("swift test: the xunit file supplies a failure that was not printed, without --parallel", async (box) => {
  const xml =
    '<testsuites><testsuite><testcase classname="Shop" name="adds()"/><testcase classname="Shop" name="sums()">' +
    '<failure message="Expectation failed: 5 == 6"/><failure message="Issue recorded"/></testcase></testsuite></testsuites>';
  box.tool(
    "swift",
    `echo "$*" > "$HOME/args"
    [ "$2" = --xunit-output ] && echo '${xml}' > "\${3%.xml}-swift-testing.xml"
    grep -v Test ${ROOT}/fixtures/swift-test/pass/output.log | head -6; seq -f '[%g/99] Compiling Shop Cart.swift' 40
    echo 'Build complete! (1.00s)'; exit 1`,
  );
  const { stdout } = await box.cartoon(["swift", "test", "--filter", "Shop"]);
  assert.match(box.read(`${box.home}/args`), /^test --xunit-output \S+ --filter Shop\n$/);
  assert.match(stdout, /1 failed, 1 passed[^]*Expectation failed: 5 == 6/);
  assert.deepEqual([readdirSync(box.project), readdirSync(box.env.TMPDIR)], [[], []]);

  for (const args of ["test --xunit-output=own.xml", "test list", "build"]) {
    await box.cartoon(["swift", ...args.split(" ")]);
    assert.equal(box.read(`${box.home}/args`), `${args}\n`);
  }
});

sandboxTest("swift test: XCTest's placeholder in the xunit file does not replace a printed message", async (box) => {
  const xml = '<testsuites><testsuite><testcase classname="ShopTests.WrongCases" name="testPrice">' +
    '<failure message="failure"/></testcase></testsuite></testsuites>';
  box.tool("swift", `echo '${xml}' > "$3"; cat ${ROOT}/fixtures/swift-test/parallel/output.log; exit 1`);
  assert.match(
    (await box.cartoon(["swift", "test", "--parallel"])).stdout,
    /3 failed[^]*threw error .+unknown.+pear/,
  );
});

Deno.test("Swift Testing: reads the lines of newer versions, and tests of one name", async () => {
  const { reports: [{ counts, failures, unfinished }] } = await reduce({
    exitCode: 1,
    text: `◇ Test run started.
↳ Target Platform: x86_64-unknown-linux-gnu
◇ Test sums(net:) started.
◇ Test adds() started.
◇ Test adds() started.
◇ Test case passing 1 argument net → 1 to sums(net:) started.
✘ Test sums(net:) recorded an issue with 1 argument net → 1 at Cart.swift:7:5: Expectation failed: net > 1
↳ net → 1
✘ Test sums(net:) with 1 test case failed after 0.001 seconds with 1 issue.
✔ Test adds() passed after 0.001 seconds.
✔ Test adds() passed after 0.001 seconds.
✘ Test run with 3 tests in 2 suites failed after 0.001 seconds with 1 issue.
`,
  });
  assert.deepEqual([counts.failed, counts.passed, unfinished], [1, 2, undefined]);
  assert.deepEqual(failures.map(({ id, line, details }) => [id, line, details]), [["sums(net:) net → 1", 7, [
    "net → 1",
  ]]]);
});

Deno.test("Swift Testing: a fatal error is found though another test ends before the backtrace", async () => {
  const text = `◇ Test run started.
◇ Test reads() started.
◇ Test adds() started.
Shop/Cart.swift:8: Fatal error: no shelf
✔ Test adds() passed after 0.001 seconds.
*** Signal 4: Backtracing from 0x7ff7... done ***
*** Program crashed: Illegal instruction at 0x7ff7 ***
`;
  const [{ id, line, message }] = (await reduce({ text, exitCode: 1 })).reports[0].failures;
  assert.deepEqual([id, line, message], ["reads()", 8, "Fatal error: no shelf"]);
});

sandboxTest("xcodebuild test: the archive has no trace of the result bundle's flag", async (box) => {
  installXcode(box);
  await box.cartoon(["xcodebuild", "test"]);
  const { stdout } = await box.cartoon(["logs", "1"]);
  assert.match(stdout, /testTotal/);
  assert.doesNotMatch(stdout, /Writing result bundle|xcresult/);
});

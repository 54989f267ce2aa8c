import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { reduce } from "../../src/mod.ts";

const recorded = (name) => readFileSync(new URL(`../../fixtures/${name}/output.log`, import.meta.url), "utf8");
const run = (text) => reduce({ text, exitCode: 1, root: "/project" });

for (
  const [name, marker] of [["rspec/failures", "got: 5293"], ["phpunit/failures", "5293 is"], [
    "dotnet/test-failures",
    "5293",
  ]]
) {
  Deno.test(`${name} cut off in a failure keeps it and invents no totals`, async () => {
    const log = recorded(name);
    const report = (await run(log.slice(0, log.indexOf("\n", log.indexOf(marker)) + 1))).reports.at(-1);
    assert.deepEqual([report.unfinished, report.counts], [true, undefined]);
    assert.match(JSON.stringify(report.failures.at(-1)), /5293/);
  });
}

for (const [name, summary] of [["rspec", "999 examples, 0 failures"], ["phpunit", "OK (999 tests, 999 assertions)"]]) {
  Deno.test(`a summary that a test prints does not change the counts of ${name}`, async () => {
    const log = recorded(`${name}/failures`);
    const { reports, text } = await run(log.replace("19 percent\n", `$&${summary}\n`));
    assert.deepEqual(reports.map(({ counts }) => counts), (await run(log)).reports.map(({ counts }) => counts));
    assert.ok(text.includes(summary));
  });
}

Deno.test("an indented print among RSpec's documentation is not taken for an example", async () => {
  const { text } = await run(recorded("rspec/documentation").replace("\nrate table", "\n  rate table"));
  assert.match(text, /rate table: 19 percent/);
});

Deno.test("a summary that two of RSpec's formatters print is one run's", async () => {
  const log = recorded("rspec/helper-error");
  const { reports, text } = await run(log);
  assert.deepEqual(reports.map(({ counts, failures }) => [counts.errors, failures.length]), [[1, 1]]);
  assert.doesNotMatch(text, /No examples found|Finished in/);
  assert.equal((await run(log.replace("Finished in 0.", "Finished in 1."))).reports.length, 2);
});

Deno.test("Jasmine's list of failures is not RSpec's", async () => {
  assert.deepEqual((await run("Failures:\n1) cart adds\n  Message:\n    Expected 1 to be 2.\n")).reports, []);
});

Deno.test("dotnet test adds up assemblies, and is unfinished while one has no totals", async () => {
  const start = "Test run for /project/A.dll (.NETCoreApp,Version=v8.0)\n";
  const end =
    "Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4, Duration: 9 ms - A.dll (net8.0)\n";
  const [whole] = (await run(start + start + end + end)).reports;
  assert.deepEqual([whole.counts.passed, whole.unfinished], [8, undefined]);
  assert.equal((await run(start + start + end)).reports[0].unfinished, true);
});

Deno.test("dotnet build reads a path with brackets, and says an error once for all target frameworks", async () => {
  const error = (framework) =>
    `C:\\Shop (old)\\Cart.cs(3,9): error CS1002: ; expected [C:\\Shop (old)\\Shop.csproj::TargetFramework=${framework}]\n`;
  const [{ diagnostics }] = (await run(error("net8.0") + error("net9.0"))).reports;
  assert.deepEqual(diagnostics.map(({ line, message }) => [line, message]), [[3, "; expected"]]);
});

Deno.test("dotnet test names a failure by its class, and by its framework where there are several", async () => {
  const assembly = (version, failure) =>
    `Test run for /project/A.dll (.NETCoreApp,Version=v${version})\n${failure}\n` +
    `Failed!  - Failed:     ${
      failure ? 1 : 0
    }, Passed:     4, Skipped:     0, Total:     5, Duration: 9 ms - A.dll (net${version})\n`;
  const failure = "  Failed AddsTax(250) [3 ms]\n  Error Message:\n   Expected 1\n  Stack Trace:\n" +
    "     at Shop.CartTests.<AddsTax>d__3.MoveNext() in /project/CartTests.cs:line 8\n";
  const ids = async (text) => (await run(text)).reports[0].failures.map(({ id }) => id);
  assert.deepEqual(await ids(assembly("8.0", failure)), ["Shop.CartTests.AddsTax(250)"]);
  assert.deepEqual(await ids(assembly("8.0", "") + assembly("9.0", failure)), ["Shop.CartTests.AddsTax(250) (net9.0)"]);
});

Deno.test("a quiet dotnet test keeps the failures that only xUnit.net names", async () => {
  const log = recorded("dotnet/test-xunit").replace(/^ {2}Failed [^]*?\n\n/m, "");
  assert.deepEqual((await run(log)).reports.at(-1).failures.map(({ id }) => id.split(".").at(-1)), [
    "RoundsUp(net: 250, gross: 268)",
    "ReadsQuantity",
  ]);
});

for (const name of ["rspec", "phpunit", "minitest", "nunit", "xunit", "dart-test"]) {
  Deno.test(`the end of a ${name} run gives the totals of the whole`, async () => {
    const log = recorded(`${name}/failures`);
    const { reports } = await run(log.split("\n").slice(-25).join("\n"));
    assert.deepEqual(reports.map(({ counts }) => counts), (await run(log)).reports.map(({ counts }) => counts));
  });
}

Deno.test("minitest under Rails lists its failures among the progress", async () => {
  const { reports: [{ failures, counts }] } = await run(
    "Run options: --seed 5\n\n# Running:\n\n..F\n\nFailure:\nCartTest#test_tax [test/models/cart_test.rb:5]:\n" +
      "Expected false to be truthy.\n\nbin/rails test test/models/cart_test.rb:4\n\n.\n\n" +
      "Finished in 0.1s, 40.0 runs/s, 40.0 assertions/s.\n4 runs, 4 assertions, 1 failures, 0 errors, 0 skips\n",
  );
  assert.deepEqual(failures.map(({ id, line, message }) => [id, line, message]), [
    ["CartTest#test_tax", 5, "Expected false to be truthy."],
  ]);
  assert.equal(counts.passed, 3);
});

Deno.test("minitest: Rails's rerun line gets back the slash that it took off an absolute path", async () => {
  const cases = [
    ["/srv/shop/test/cart_test.rb", "srv/shop/test/cart_test.rb", "/srv/shop/test/cart_test.rb"],
    ["/srv/shop/lib/checks.rb", "srv/shop/test/cart_test.rb", "/srv/shop/test/cart_test.rb"],
    ["/srv/shop/cart_test.rb", "srv/shop/cart_test.rb", "/srv/shop/cart_test.rb"],
    ["/srv/shop/lib/checks.rb", "test/cart_test.rb", "test/cart_test.rb"],
    ["/test/shop/lib/checks.rb", "test/cart_test.rb", "test/cart_test.rb"],
    ["/srv/shop/engines/tax/test/rate_test.rb", "engines/tax/test/rate_test.rb", "engines/tax/test/rate_test.rb"],
  ];
  for (const [place, rerun, testFile] of cases) {
    const { reports: [{ failures }] } = await run(
      `Run options: --seed 5\n\n# Running:\n\nF\n\nFailure:\nCartTest#test_tax [${place}:5]:\nempty cart\n\n` +
        `rails test ${rerun}:4\n\n\n\nFinished in 0.1s, 10.0 runs/s, 10.0 assertions/s.\n` +
        "1 runs, 1 assertions, 1 failures, 0 errors, 0 skips\n",
    );
    assert.equal(failures[0].testFile, testFile);
  }
});

Deno.test("behind tail, PHPUnit's TestDox list and progress are read without the banner", async () => {
  const end = "\nTime: 00:00.020, Memory: 6.00 MB\n\nOK (90 tests, 90 assertions)\n";
  const testdox = ` ✔ Adds\n\nPrice (Shop\\Price)\n${" ✔ Keeps a price\n".repeat(20)}`;
  const progress = [30, 60, 90].map((n) => `${".".repeat(30)} ${n} / 90 (${`${Math.floor(n / 0.9)}`.padStart(3)}%)\n`)
    .join("");
  for (const start of [testdox, progress]) {
    const { text } = await reduce({ text: start + end, command: "vendor/bin/phpunit | tail -30", exitCode: 0 });
    assert.equal(text, "phpunit: 90 passed\n");
  }
});

Deno.test("a print that follows RSpec's dots stays, without them", async () => {
  const { text } = await run(recorded("rspec/pass").replace(/^\.{20}/m, "$&cache is cold\n"));
  assert.match(text, /^cache is cold$/m);
});

Deno.test("minitest: the source that Ruby marks in an error is the failing statement", async () => {
  const { reports: [{ failures: [failure] }] } = await run(
    "  1) Error:\nCartTest#test_total:\nNameError: uninitialized constant Rate\n\n    net * Rate\n          ^^^^\n" +
      "    lib/cart.rb:4:in `total'\n\n1 runs, 0 assertions, 0 failures, 1 errors, 0 skips\n",
  );
  assert.deepEqual([failure.statement, failure.details], [["    net * Rate"], undefined]);
});

Deno.test("RSpec's documentation of a few examples gives their full names", async () => {
  const text = "\nCart\n  adds tax\n  when empty\n    is free\n\n" +
    "Finished in 0.01 seconds (files took 0.1 seconds to load)\n2 examples, 0 failures\n";
  assert.deepEqual((await reduce({ text, exitCode: 0 })).reports[0].passedNames, [
    "Cart adds tax",
    "Cart when empty is free",
  ]);
});

Deno.test("RSpec: the backtrace that raise_error quotes is a cause's trace, without built-in callers", async () => {
  const [{ line, details, causes: [{ message, frames }] }] = (await run(recorded("rspec/raised"))).reports[0].failures;
  assert.deepEqual([line, details, message], [5, undefined, "ZeroDivisionError"]);
  assert.deepEqual(frames.map(({ line, name }) => [line, name]), [
    [7, "/"],
    [7, "take"],
    [3, "reserve"],
    [5, undefined],
    [5, undefined],
  ]);
});

Deno.test("RSpec: the source that Ruby marks in an error is said once, as the statement", async () => {
  const { statement, details } = (await run(recorded("rspec/raised"))).reports[0].failures[2];
  assert.deepEqual([statement, details], [["name.upcas"], ["Did you mean?  upcase", "               upcase!"]]);
});

Deno.test("RSpec: a diff takes the place of expected and got only where it says more", async () => {
  const log = recorded("rspec/raised");
  const last = async (text) => (await run(text)).reports[0].failures.at(-1);
  const { message, details, diff } = await last(log);
  assert.deepEqual([message, details, diff], ["expected: [:free, :sold]", ["got: [:free, :held]"], undefined]);
  assert.equal((await last(log.replace("got: [:free, :held]", "got: [:fr...ld]"))).diff.at(-1), "+[:free, :held]");
});

Deno.test("RSpec: values of two classes stay beside their diff, which may not name them", async () => {
  const log = recorded("rspec/raised").replace("got: [:free, :held]", "got: #<StateList [:free, :held]>");
  assert.match((await run(log)).text, /expected: \[:free, :sold\][^]*got: #<StateList /);
});

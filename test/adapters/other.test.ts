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

Deno.test("Jasmine's list of failures is not RSpec's", async () => {
  assert.deepEqual((await run("Failures:\n1) cart adds\n  Message:\n    Expected 1 to be 2.\n")).reports, []);
});

Deno.test("dotnet test adds up assemblies, and is unfinished while one has no totals", async () => {
  const start = "Test run for /project/A.dll (.NETCoreApp,Version=v8.0)\n";
  const end =
    "Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4, Duration: 9 ms - A.dll (net8.0)\n";
  const [whole] = (await run(start + start + end + end)).reports;
  assert.deepEqual([whole.counts.passed, whole.unfinished], [8, false]);
  assert.equal((await run(start + start + end)).reports[0].unfinished, true);
});

Deno.test("dotnet build reads a path with brackets, and says an error once for all target frameworks", async () => {
  const error = (framework) =>
    `C:\\Shop (old)\\Cart.cs(3,9): error CS1002: ; expected [C:\\Shop (old)\\Shop.csproj::TargetFramework=${framework}]\n`;
  const [{ diagnostics }] = (await run(error("net8.0") + error("net9.0"))).reports;
  assert.deepEqual(diagnostics.map(({ line, message }) => [line, message]), [[3, "; expected"]]);
});

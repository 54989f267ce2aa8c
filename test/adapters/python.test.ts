import assert from "node:assert/strict";
import { reduce } from "../../src/mod.ts";

const rule = (title, mark = "=") => ` ${title} `.padStart(41 + title.length / 2, mark).padEnd(80, mark);
const run = (lines, command = "./check.sh") => reduce({ text: lines.join("\n") + "\n", command, exitCode: 1 });
const block = (
  name,
  error,
) => [rule(name, "_"), `t.py:3: in ${name}`, "    check()", ...error.map((line) => `E   ${line}`)];
const failureOf = async (error) =>
  (await run([rule("FAILURES"), ...block("test_a", error), "1 failed in 0.01s"])).reports[0].failures[0];

Deno.test("pytest: Windows paths", async () => {
  const { reports } = await run([
    rule("FAILURES"),
    rule("test_a", "_"),
    "tests\\test_cart.py:9: in test_a",
    "    load()",
    "C:\\Python311\\Lib\\json\\decoder.py:353: in raw_decode",
    "    raise error",
    "E   ValueError: bad",
    "1 failed in 0.01s",
  ]);
  assert.deepEqual(reports[0].failures[0].frames.map(({ line, name }) => [line, name]), [[9, "test_a"]]);
});

const failureWith = async (body) =>
  (await run([rule("FAILURES"), rule("test_a", "_"), ...body, "1 failed in 0.01s"])).reports[0].failures[0];

Deno.test("pytest: --showlocals in short frames, with names of any length and values of several lines", async () => {
  const { message, details, frames, statement } = await failureWith([
    "t.py:8: in test_a",
    "    total(shopping_cart)",
    "        shopping_cart = [1, 2]",
    "/usr/lib/python3.11/json/__init__.py:346: in loads",
    "    return object_hook(s)",
    "        object_hook = None",
    "        page       = <p>",
    "</p>",
    "shop.py:20: in tax",
    "    return cents / percentage",
    "E   ZeroDivisionError: division by zero",
    "        grid       = Grid(",
    "    rows=2,",
    "size = 4)",
    "        größe      = 3",
    "        percentage = 0",
  ]);
  assert.equal(message, "ZeroDivisionError: division by zero");
  assert.deepEqual(details, [
    "shopping_cart = [1, 2]",
    "grid = Grid(",
    "    rows=2,",
    "size = 4)",
    "größe = 3",
    "percentage = 0",
  ]);
  assert.deepEqual(frames.map(({ line }) => line), [20, 8]);
  assert.deepEqual(statement, ["return cents / percentage"]);
});

Deno.test("pytest: a short frame's local is no part of its statement", async () => {
  const { details, statement } = await failureWith([
    "shop.py:25: in load",
    "    return json.loads(stripped_text)",
    "        stripped_text = '{oops'",
    "/usr/lib/python3.11/json/decoder.py:353: in raw_decode",
    "    raise error",
    "E   ValueError: bad",
  ]);
  assert.deepEqual([details, statement], [["stripped_text = '{oops'"], ["return json.loads(stripped_text)"]]);
});

Deno.test("pytest: a long frame's local named E is no part of the error", async () => {
  const { details } = await failureWith([
    "",
    "    def test_a():",
    "        long_total = E = größe = 0",
    ">       1 / E",
    "E       ZeroDivisionError: division by zero",
    "",
    "E          = 0",
    "größe      = 0",
    "long_total = 0",
    "",
    "t.py:3: ZeroDivisionError",
  ]);
  assert.deepEqual(details, ["E = 0", "größe = 0", "long_total = 0"]);
});

Deno.test("pytest: -qq, which prints no totals, is not cut short", async () => {
  const [report] = (await run(["..s.".padEnd(73) + "[100%]"])).reports;
  assert.deepEqual([report.counts, report.unfinished], [{ passed: 3, skipped: 1 }, undefined]);
});

Deno.test("pytest: totals that a test prints under -s stay its output", async () => {
  const { reports, text } = await run([
    rule("test session starts"),
    "collected 2 items",
    "t.py starting",
    rule("99 passed in 0.01s"),
    ".F",
    rule("FAILURES"),
    ...block("test_b", ["assert 0"]),
    rule("1 failed, 1 passed in 0.02s"),
  ]);
  assert.deepEqual(reports.map(({ counts }) => counts), [{ failed: 1, passed: 1 }]);
  assert.match(text, /99 passed/);
});

Deno.test("pytest: a printed session that never ends hides no later failure", async () => {
  const { reports } = await run([
    "FF".padEnd(73) + "[100%]",
    rule("FAILURES"),
    ...block("test_a", ["assert 1 == 2"]),
    rule("Captured stdout call", "-"),
    rule("test session starts"),
    ...block("test_b", ["KeyError: 'id'"]),
    "2 failed in 0.02s",
  ]);
  assert.deepEqual(reports[0].failures.map(({ id, message }) => [id, message]), [
    ["test_a", "assert 1 == 2"],
    ["test_b", "KeyError: 'id'"],
  ]);
});

Deno.test("pytest: each run of several has its report", async () => {
  const quiet = (dots) => [dots.padEnd(73) + "[100%]", `${dots.length} passed in 0.01s`];
  const { reports } = await run([...quiet(".."), ...quiet("...")]);
  assert.deepEqual(reports.map(({ counts }) => counts.passed), [2, 3]);
});

Deno.test("pytest 7: --tb=line pairs places with names by message", async () => {
  const { reports } = await run([
    rule("FAILURES"),
    "t.py:7: ValueError: a long message",
    rule("short test summary info"),
    "FAILED t.py::test_a - [XPASS(strict)] rounds",
    "FAILED t.py::test_b - ValueError: a lo...",
    "2 failed in 0.01s",
  ]);
  assert.deepEqual(reports[0].failures.map(({ id, line }) => [id, line]), [["test_a", undefined], ["test_b", 7]]);
});

Deno.test("pytest: a list in a message is no diff", async () => {
  const { details, diff } = await failureOf(["AssertionError: missing:", "  - bolt", "    (any size)", "assert 0"]);
  assert.deepEqual([details, diff], [["- bolt", "  (any size)", "assert 0"], undefined]);
});

Deno.test("pytest: a message that begins with a line break", async () => {
  const { message } = await failureOf(["AssertionError: ", "Arrays are not equal"]);
  assert.equal(message, "AssertionError: Arrays are not equal");
});

Deno.test("pytest: a message that holds a traceback stays whole", async () => {
  const error = [
    "RuntimeError: worker died",
    "Traceback (most recent call last):",
    '  File "w.py", line 2',
    "KeyError",
  ];
  assert.deepEqual((await failureOf(error)).details, error.slice(1));
});

Deno.test("unittest before Python 3.11 names no method in the path", async () => {
  const { reports } = await run([
    "F",
    "=".repeat(70),
    "FAIL: test_a (tests.test_stock.StockTest)",
    "-".repeat(70),
    "Traceback (most recent call last):",
    '  File "tests/test_stock.py", line 4, in test_a',
    "    self.fail('no')",
    "AssertionError: no",
    "",
    "-".repeat(70),
    "Ran 1 test in 0.001s",
    "",
    "FAILED (failures=1)",
  ]);
  assert.deepEqual(reports[0].failures.map(({ id, line }) => [id, line]), [["tests.test_stock.StockTest.test_a", 4]]);
});

Deno.test("unittest: a summary that a test printed is no second run", async () => {
  const summary = (count) => ["-".repeat(70), `Ran ${count} tests in 0.001s`, "", "OK"];
  const { reports } = await run(["..", ...summary(2), ...summary(99)]);
  assert.deepEqual(reports.map(({ counts }) => counts), [{ passed: 2 }]);
});

Deno.test("ruff before 0.13 has its excerpt under the concise line", async () => {
  const { reports } = await run([
    "a.py:2:4: UP006 Use `list` instead of `List`",
    "  |",
    "2 | x: List[int]",
    "  |    ^^^^ UP006",
    "  |",
    "  = help: Replace with `list[int]`",
    "",
    "Found 1 error.",
  ]);
  assert.deepEqual(reports[0].diagnostics.map(({ code, details }) => [code, details]), [
    ["UP006", ["help: Replace with `list[int]`"]],
  ]);
});

Deno.test("flake8's lines and ruff's in one log go to their own reports", async () => {
  const { reports } = await run(["a.py:1:80: E501 line too long", "b.py:1:1: SIM105 Use suppress", "Found 1 error."]);
  assert.deepEqual(reports.map(({ tool, diagnostics }) => [tool, diagnostics[0].file]), [
    ["flake8", "a.py"],
    ["ruff", "b.py"],
  ]);
});

Deno.test("look-alikes in ordinary logs are left alone", async () => {
  const lines = [
    "Collecting metrics",
    "Collecting garbage",
    "deploy.py: error: unrecognized arguments: --now",
    "Found 3 errors.",
    "job failed in 2.50s",
    "backup (daily) ... ok",
    "=".repeat(70),
    "ERROR: disk is full",
    "Resolved 3 tickets in 2s",
    "health check...Passed",
    "upload [ 50%]",
  ];
  const { text, reports } = await run(lines);
  assert.deepEqual([text, reports], [lines.join("\n") + "\n", []]);
});

Deno.test("pytest: a long value is said once", async () => {
  const value = `'${"usage ".repeat(10)}'`;
  const { details } = await failureOf([`assert 'help' in ${value}`, ` +  where ${value} = result.output`]);
  assert.deepEqual(details, ["where 'usage usage… = result.output"]);
});

Deno.test("pytest: the user's own long message stays whole beside a diff", async () => {
  const message = `AssertionError: ${"the receipt is wrong ".repeat(10)}!`;
  const failure = await failureOf([message, "assert 'a...' == 'b...'", "  - bolt", "  + nut"]);
  assert.deepEqual([failure.message, failure.diff], [message, ["- bolt", "+ nut"]]);
});

Deno.test("ruff: a finding without an excerpt, and a fix in several places", async () => {
  const { reports, text } = await run([
    "D100 Missing docstring in public module",
    "--> a.py:1:1",
    "",
    "SIM105 Use `suppress`",
    "  --> a.py:75:9",
    "help: Replace with `suppress`",
    "9   + import contextlib",
    "-".repeat(80),
    "    -         try:",
    "100 |             self.detach()",
    "",
    "Found 2 errors.",
  ]);
  assert.deepEqual(reports[0].diagnostics.map(({ code }) => code), ["D100", "SIM105"]);
  assert.doesNotMatch(text, /contextlib|try|detach|---/);
});

Deno.test("pylint: duplicated code keeps its places and drops its source", async () => {
  const { reports, text } = await run([
    "b.py:1:0: R0801: Similar lines in 2 files",
    "==a:[3:9]",
    "==b:[5:11]",
    ...Array.from({ length: 9 }, (_, n) => `    total += price(${n})`),
    "    return total (duplicate-code)",
  ]);
  assert.deepEqual(reports[0].diagnostics[0].details, ["==a:[3:9]", "==b:[5:11]"]);
  assert.doesNotMatch(text, /total/);
});

const longFailure = async (title, name, values) => {
  const frame = ["", values, "", `    def ${name}(*args):`, ">       check()", "E       ValueError: bad", ""];
  const lines = [rule("FAILURES"), rule(title, "_"), ...frame, "t.py:3: ValueError", "1 failed in 0.01s"];
  return (await run(lines)).reports[0].failures[0].output ?? [];
};

Deno.test("pytest: the arguments of the function that raised stay, where they tell something", async () => {
  const values = "self = <t.Cart object at 0x7f3a>, total = 17, people = 0";
  assert.deepEqual(await longFailure("test_a", "split", values), ["total = 17, people = 0"]);
  const parameters = "config = {'retries': -1}, strict = True, client = Client()";
  assert.deepEqual(await longFailure("test_a[config0-True]", "test_a", parameters), ["config = {'retries': -1}"]);
});

Deno.test("pytest: what pytest itself cut off says how to see it, since the raw log lacks it too", async () => {
  const hint = "...Full output truncated (9 lines hidden), use '-vv' to show";
  assert.deepEqual((await failureOf(["assert a == b", `  ${hint}`])).details, [hint]);
});

Deno.test("pytest: a library's warning names the test, and its traceback only the project's frames", async () => {
  const { reports } = await run([
    rule("warnings summary"),
    "t.py::test_a",
    "  /venv/lib/python3.11/site-packages/_pytest/threads.py:54: ThreadWarning: Exception in thread",
    '    File "/usr/lib/python3.11/threading.py", line 982, in run',
    "      self._target()",
    '    File "t.py", line 12, in work',
    "      1/0",
    "      ~^~",
    "  ZeroDivisionError: division by zero",
    "",
    "1 passed, 1 warning in 0.01s",
  ]);
  const [{ file, details }] = reports[0].diagnostics;
  assert.equal(file, "_pytest/threads.py");
  assert.deepEqual(details, [
    '  File "t.py", line 12, in work',
    "    1/0",
    "ZeroDivisionError: division by zero",
    "t.py::test_a",
  ]);
});

Deno.test("other programs' headings, gauges and steps are no test run", async () => {
  for (const line of ["======= ERRORS =======", "........ [100%]", "upload (assets.tar) ... FAIL"]) {
    assert.deepEqual((await run([line, "disk full"])).reports, []);
  }
});

Deno.test("pytest: an address stays only where two objects are compared", async () => {
  const [one, other] = ["<A object at 0x7f0b26bfb710>", "<A object at 0x7f0b26bfb720>"];
  const { details } = await failureOf(["assert None == 1", ` +  where None = ${one}.size`]);
  assert.deepEqual(details, ["where None = <A object at …>.size"]);
  assert.equal((await failureOf([`assert ${one} is ${other}`])).message, `assert ${one} is ${other}`);
});

Deno.test("pytest: a benchmark's table stays, without its legend and the plugins' headers", async () => {
  const table = ["Name (time in ns)  Min", "test_clamp    830.9999"];
  const { text } = await run([
    rule("test session starts"),
    "codspeed: 5.1.0 (disabled, mode: walltime)",
    "collected 1 item",
    "t.py .".padEnd(73) + "[100%]",
    rule("benchmark: 1 tests", "-"),
    ...table,
    "Legend:",
    "  Outliers: 1 Standard Deviation from Mean; 1.5 IQR (InterQuartile Range) from 1st Quartile and 3rd Quartile.",
    "  OPS: Operations Per Second, computed as 1 / Mean",
    rule("1 passed in 5.23s"),
  ]);
  assert.ok(text.startsWith(`-- benchmark: 1 tests\n${table.join("\n")}\npytest: 1 passed\n`), text);
});

Deno.test("ruff: advice goes only where it names nothing but what the message does", async () => {
  const finding = (title, help) => [title, " --> a.py:1:1", "  |", `help: ${help}`, ""];
  const [{ diagnostics }] = (await run([
    ...finding("UP006 [*] Use `list` instead of `List` for type annotation", "Replace with `list`"),
    ...finding(
      "PTH113 `os.path.isfile()` should be replaced by `Path.is_file()`",
      "Replace with `Path(...).is_file()`",
    ),
    "Found 2 errors.",
  ], "ruff check")).reports;
  assert.deepEqual(diagnostics.map(({ details }) => details), [undefined, [
    "help: Replace with `Path(...).is_file()`",
  ]]);
});

Deno.test("pytest: a nested session with the same totals as its run is not that run", async () => {
  const session = (name, inner = []) => [
    rule("test session starts"),
    "collected 1 item",
    "t.py F".padEnd(73) + "[100%]",
    rule("FAILURES"),
    ...block(name, ["assert 0"]),
    ...inner,
    rule("1 failed in 0.01s"),
  ];
  const outer = session("test_outer", [rule("Captured stdout call", "-"), ...session("test_inner")]);
  const { reports } = await run([...outer, ...outer]);
  assert.deepEqual(
    reports.map(({ failures, unfinished }) => [failures.map(({ id }) => id), unfinished]),
    [[["test_outer"], undefined], [["test_outer"], undefined]],
  );
});

Deno.test("pytest: a tail that starts inside a nested session gives only the outer totals", async () => {
  const { reports } = await run([
    rule("short test summary info"),
    "FAILED inner.py::test_inner - KeyError: 'plugin'",
    rule("1 failed in 0.01s"),
    rule("short test summary info"),
    "PASSED t.py::test_outer",
    rule("1 passed in 0.30s"),
  ], "pytest -rA | tail -6");
  assert.deepEqual(reports.map(({ counts, failures }) => [counts, failures]), [[{ passed: 1 }, []]]);
});

Deno.test("pytest: a closing list without causes keeps every test's name", async () => {
  const names = Array.from({ length: 25 }, (_, n) => `test_${"abcdefghijklmnopqrstuvwxyz"[n]}`);
  const lines = [...names.map((name) => `FAILED tests/test_cart.py::${name}`), "25 failed in 0.10s"];
  const { text } = await reduce({ text: lines.join("\n") + "\n", command: "pytest | tail -26", pointer: "log" });
  assert.deepEqual(names.filter((name) => !text.includes(name)), []);
  assert.ok(text.length < 400, text);
});

Deno.test("pytest: a file that was shown before a tail is not taken for a traceback's source", async () => {
  const file = ["def total():", "    price = 3", "", "    return price", "x = total()"];
  const tail = ["    def test_a():", ">       assert 0", "E       assert 0", "", "t.py:2: AssertionError"];
  const { text } = await run([...file, ...tail, rule("1 failed in 0.01s")], "./show.sh; pytest | tail -6");
  assert.ok(text.startsWith(file.join("\n")), text);
});

Deno.test("pytest: 100,000 passing lines are counted exactly", async () => {
  const gauge = (n) => `[${String(Math.floor(n / 1000)).padStart(3)}%]`;
  const lines = Array.from({ length: 100_000 }, (_, n) => `t.py::test_a[${n}] PASSED   ${gauge(n + 1)}`);
  const [report] = (await run(lines, "pytest -v | head -100000")).reports;
  assert.deepEqual([report.seen, report.counts], [{ passed: 100_000 }, undefined]);
});

Deno.test("unittest: totals behind grep are a finished run", async () => {
  const passing = Array.from({ length: 5 }, (_, n) => `test_${n} (shop.tests.Cart.test_${n}) ... ok`);
  const [report] = (await run([...passing, "Ran 9 tests in 0.1s", "OK (skipped=2)"], "./t -v | grep -E 'ok|Ran|OK'"))
    .reports;
  assert.deepEqual([report.verdict, report.counts, report.unfinished], ["OK", { skipped: 2, run: 9 }, undefined]);
});

Deno.test("ruff: source that it prints stays byte for byte", async () => {
  const text = "def a():\n    x = 1\n    x = 1\n    x = 1\n    x = 1\n\n\n\n\ndef b():  \n    pass\n".repeat(9);
  for (const command of ["ruff format - < a.py", "uv run ruff check --fix - < a.py"]) {
    assert.equal((await reduce({ text, command, exitCode: 0 })).text, text);
  }
});

Deno.test("pip: the way past an externally managed environment stays", async () => {
  const { text } = await run([
    "error: externally-managed-environment",
    "note: If you believe this is a mistake, please contact your Python installation or OS distribution provider. " +
    "You can override this, at the risk of breaking your Python installation or OS, by passing --break-system-packages.",
  ], "pip install tally");
  assert.match(text, /^error: externally-managed-environment\nnote: … .* --break-system-packages\.\n/);
});

Deno.test("pip: versions for other Pythons are given as ranges", async () => {
  const list = Array.from({ length: 12 }, (_, n) => `1.${n} Requires-Python >=3.${n < 10 ? 9 : 10}`).join("; ");
  const { text } = await run([
    `ERROR: Ignored the following versions that require a different python version: ${list}`,
  ]);
  assert.match(text, /: 1\.0, … 8 more, 1\.9 Requires-Python >=3\.9; 1\.10, 1\.11 Requires-Python >=3\.10\n/);
});

Deno.test("pytest: the lines that plugins add to the header are counted, but for a seed", async () => {
  const { text } = await run([
    rule("test session starts"),
    "Numpy: 2.1.0",
    "Using --randomly-seed=7",
    "Scipy: not available",
    "base tempdir: /tmp/pytest-of-dev/pytest-3",
    "collected 1 item",
    "t.py .".padEnd(73) + "[100%]",
    rule("1 passed in 0.23s"),
  ]);
  assert.match(text, /^… 3 lines of plugins' headers\nUsing --randomly-seed=7\npytest: 1 passed\n/);
});

Deno.test("pytest: properties that crash alike share a row, each with its example", async () => {
  const failure = (name, line) => [
    rule(name, "_"),
    `t.py:${line}: in ${name}`,
    `    def ${name}(count):`,
    `t.py:${line + 1}: in ${name}`,
    "    total(count)",
    "cart.py:8: in total",
    "    return price(count)",
    "E   TypeError: 'NoneType' object is not callable",
    `E   Falsifying example: ${name}(`,
    `E       count=${line},`,
    "E   )",
  ];
  const { text } = await run([
    "FF".padEnd(73) + "[100%]",
    rule("FAILURES"),
    ...failure("test_pens", 3),
    ...failure("test_inks", 9),
    "2 failed in 0.23s",
  ]);
  assert.match(text, /"cart\.py:8",2 tests/);
  assert.match(text, /test_pens\(count=3\)[^]*test_inks\(count=9\)/);
  assert.doesNotMatch(text, /t\.py:3\b/);
});

Deno.test("pytest: a traceback that the short summary repeats under -vv is said once", async () => {
  const error = ["ImportError while importing test module '/app/t.py'.", "t.py:1: in <module>", "    import tax"];
  const { text } = await run([
    rule("ERRORS"),
    rule("ERROR collecting t.py", "_"),
    ...error,
    "E   ModuleNotFoundError: No module named 'tax'",
    rule("short test summary info"),
    `ERROR t.py - ${error[0]}`,
    ...error.slice(1),
    "E   ModuleNotFoundError: No module named 'tax'",
    rule("1 error in 0.01s"),
  ]);
  assert.equal(text.match(/No module named/g).length, 1);
});

Deno.test("pytest: a running test's name is without the file that it is inherited from", async () => {
  const { reports } = await run([
    rule("test session starts"),
    "collected 2 items",
    "t.py::TestTill::test_a PASSED".padEnd(73) + "[ 50%]",
    "t.py::TestTill::test_b <- base.py ",
  ]);
  assert.equal(reports[0].running, "t.py::TestTill::test_b");
});

Deno.test("pytest: a library's warnings that differ only in numbers are counted", async () => {
  const warning = (test, field, day) => [
    `t.py::${test}`,
    `  /venv/lib/python3.11/site-packages/orm/fields.py:9: RuntimeWarning: ${field} is naive (2024-01-${day})`,
    "",
  ];
  const { reports } = await run([
    rule("warnings summary"),
    ...warning("test_a", "start", 11),
    ...warning("test_b", "end", 12),
    ...warning("test_c", "start", 13),
    ...warning("test_d", "start", 14),
    "4 passed, 4 warnings in 0.01s",
  ]);
  assert.deepEqual(reports[0].diagnostics.map(({ message, details }) => [message, ...details]), [
    ["start is naive (2024-01-11)", "t.py::test_a", "… 2 more with other numbers"],
    ["end is naive (2024-01-12)", "t.py::test_b"],
  ]);
});

Deno.test("inline-snapshot: a box without hunks and an unknown problem stay", async () => {
  const { reports, text } = await run([
    ".".padEnd(73) + "[100%]",
    rule("inline-snapshot", "═"),
    rule("Create snapshots", "─"),
    "╭───── logo.png ─────╮",
    "│ binary, 12 bytes   │",
    "╰────────────────────╯",
    rule("Problems", "─"),
    "The format_command failed.",
    "1 passed in 0.01s",
  ]);
  assert.deepEqual(reports[0].diagnostics.map(({ file, details }) => [file, ...details]), [
    ["logo.png", "binary, 12 bytes"],
  ]);
  assert.match(text, /Problems\nThe format_command failed\./);
});

Deno.test("ty: concise findings keep their severity and rule", async () => {
  const { reports } = await run([
    "cart.py:4:7: error[invalid-argument-type] Argument is incorrect",
    "cart.py:7:8: warning[unused-ignore-comment] Unused directive",
    "Found 2 diagnostics",
  ], "ty check --output-format concise");
  assert.deepEqual(reports[0].diagnostics.map(({ severity, line, code }) => [severity, line, code]), [
    ["error", 4, "invalid-argument-type"],
    ["warning", 7, "unused-ignore-comment"],
  ]);
});

Deno.test("pytest: a logged traceback is dropped only where it repeats the failure", async () => {
  const logged = (line, message) => [
    "Traceback (most recent call last):",
    `  File "/project/t.py", line ${line}, in test_a`,
    "    check()",
    message,
  ];
  const others = [...logged(9, "KeyError: 'id'"), ...logged(3, "KeyError: 'name'")];
  const { reports } = await run([
    rule("FAILURES"),
    ...block("test_a", ["KeyError: 'id'"]),
    rule("Captured log call", "-"),
    "ERROR Internal Server Error: /cart/",
    ...logged(3, "KeyError: 'id'"),
    ...others,
    "1 failed in 0.01s",
  ]);
  assert.deepEqual(reports[0].failures[0].output, ["ERROR Internal Server Error: /cart/", ...others]);
});

Deno.test("pytest-pretty: a verbose failure is said once, and what follows the totals stays", async () => {
  const { text, reports } = await run([
    rule("test session starts"),
    "collected 1 item",
    "t.py::test_a FAILED".padEnd(73) + "[100%] [100%]",
    "t.py:1 test_a - ValueError: bad…    [100%]",
    rule("FAILURES"),
    ...block("test_a", ["ValueError: bad"]),
    "Results (0.01s):",
    "         1 failed",
    "uploading the report",
  ]);
  assert.deepEqual([reports[0].counts, reports[0].unfinished], [{ failed: 1 }, undefined]);
  assert.doesNotMatch(text, /100%|Results/);
  assert.match(text, /^uploading the report$/m);
});

Deno.test("pytest-pretty: totals that a test prints stay its output", async () => {
  const { text, reports } = await run([
    rule("test session starts"),
    "collected 1 item",
    "Results (0.50s):",
    "        99 passed",
    "F",
    rule("FAILURES"),
    ...block("test_a", ["ValueError: bad"]),
    "Results (0.01s):",
    "         1 failed",
  ]);
  assert.deepEqual(reports.map(({ counts }) => counts), [{ failed: 1 }]);
  assert.match(text, /Results \(0\.50s\):\n +99 passed/);
});

Deno.test("pytest-pretty: its table is not taken for a file that is shown next", async () => {
  const log = Deno.readTextFileSync(new URL("../../fixtures/pytest/pretty/output.log", import.meta.url));
  const { text } = await run([log + "import pytest"], "pytest; head -1 test_cart.py");
  assert.doesNotMatch(text, /Summary of Failures/);
  assert.match(text, /^import pytest$/m);
});

Deno.test("sympy: a long line of slashes is no test file", async () => {
  const { reports } = await run([
    rule("test process starts"),
    "/".repeat(1_000_000),
    "sympy/core/tests/test_add.py[2] .. [OK]",
    rule("tests finished: 2 passed, in 0.10 seconds"),
  ], "bin/test");
  assert.deepEqual([reports[0].tool, reports[0].counts.passed], ["sympy", 2]);
});

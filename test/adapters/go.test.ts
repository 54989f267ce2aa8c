import assert from "node:assert/strict";
import { reduce } from "../../src/mod.ts";

const read = (lines, command = "./check.sh") => reduce({ text: lines.join("\n") + "\n", command, exitCode: 1 });
const report = async (lines, command) => (await read(lines, command)).reports[0];
const passing = (count, ...body) =>
  Array.from({ length: count }, (_, n) => [`=== RUN   Test${n}`, ...body, `--- PASS: Test${n} (0.00s)`]).flat();
const OK = ["PASS", "ok  \texample.com/shop\t0.1s"];
const FAILED = ["FAIL", "FAIL\texample.com/shop\t0.1s"];

Deno.test("go test: a run that is cut off names its test, and keeps what that wrote", async () => {
  const { reports, text } = await read([...passing(30), "=== RUN   TestSync", "=== RUN   TestSync/eu", "dialling"]);
  assert.equal(reports[0].unfinished, true);
  assert.equal(reports[0].running, "TestSync/eu");
  assert.match(text, /^dialling$/m);
});

Deno.test("go test: a print without a newline does not hide the result after it", async () => {
  const { counts, failures } = await report([
    "=== RUN   TestA",
    "dots--- PASS: TestA (0.00s)",
    "=== RUN   TestB",
    "half a line--- FAIL: TestB (0.00s)",
    ...FAILED,
  ]);
  assert.deepEqual([counts.passed, counts.failed], [1, 1]);
  assert.deepEqual(failures[0].details, ["half a line"]);
});

Deno.test("go test: parallel tests keep their own lines", async () => {
  const { failures } = await report([
    ...["A", "B"].flatMap((name) => [`=== RUN   Test${name}`, `=== PAUSE Test${name}`]),
    "=== CONT  TestA",
    "=== CONT  TestB",
    "    a_test.go:9: got 2",
    "=== NAME  TestA",
    "    a_test.go:4: got 1",
    "--- FAIL: TestB (0.00s)",
    "--- FAIL: TestA (0.00s)",
    ...FAILED,
  ]);
  assert.deepEqual(failures.map(({ id, message }) => `${id} ${message}`), ["TestB got 2", "TestA got 1"]);
});

Deno.test("go test: a fatal check on a parent's t has its own place, and Go's notice of it has none", async () => {
  const notice = "test executed panic(nil) or runtime.Goexit: subtest may have called FailNow on a parent test";
  const { failures } = await report([
    "--- FAIL: TestCart (0.00s)",
    "    cart_test.go:12: the cart is empty",
    "    --- FAIL: TestCart/tax (0.00s)",
    "        cart_test.go:8: got 2",
    "    --- FAIL: TestCart/pay (0.00s)",
    `        testing.go:1913: ${notice}`,
    ...FAILED,
  ]);
  assert.deepEqual(failures.map(({ id, line, message }) => [id, line, message]), [
    ["TestCart", 12, "the cart is empty"],
    ["TestCart/tax", 8, "got 2"],
    ["TestCart/pay", undefined, notice],
  ]);
});

Deno.test("go test: a parent's own error stands beside its subtest's", async () => {
  const { failures } = await report([
    "--- FAIL: TestA (0.00s)",
    "    --- FAIL: TestA/one (0.00s)",
    "        a_test.go:5: got 1",
    "    a_test.go:8: got 2 open files, want 0",
    ...FAILED,
  ]);
  assert.deepEqual(failures.map(({ id, line }) => `${id}:${line}`), ["TestA:8", "TestA/one:5"]);
});

Deno.test("go test: a few prints of passing tests stay, and many are counted", async () => {
  assert.match((await read([...passing(15, "cache is cold"), ...OK])).text, /cache is cold/);
  const { text } = await reduce({ text: [...passing(30, "cache is cold"), ...OK].join("\n"), exitCode: 0 });
  assert.doesNotMatch(text, /cache is cold/);
  assert.match(text, /30 printed lines omitted/);
});

Deno.test("go test: a crash is found after more output than the pipeline holds", async () => {
  const { failures } = await report([
    "=== RUN   TestA",
    ...Array.from({ length: 12_000 }, (_, n) => `row ${n}`),
    "fatal error: concurrent map writes",
    "",
    "goroutine 7 [running]:",
    "example.com/shop.put(...)",
    "\tC:/shop/store.go:12 +0x1d",
    "FAIL\texample.com/shop\t0.1s",
  ]);
  assert.deepEqual(failures.map(({ id, file, line }) => [id, file, line]), [["TestA", "C:/shop/store.go", 12]]);
});

Deno.test("go test: the report of a framework inside a test is left as it is", async () => {
  const inner = Array.from({ length: 40 }, (_, n) => `spec ${n} says why`);
  const { text } = await read([...passing(30), "=== RUN   TestAll", ...inner, "--- FAIL: TestAll (0.00s)", ...FAILED]);
  assert.ok(text.includes(inner.join("\n")));
});

Deno.test("go test: a binary that exits after a failure is a failure of its own", async () => {
  const { failures, unfinished } = await report([
    "--- FAIL: TestA (0.00s)",
    "    a_test.go:5: got 1",
    "exit status 3",
    "FAIL\texample.com/shop\t0.1s",
  ]);
  assert.deepEqual(failures.map(({ message }) => message), ["got 1", "exit status 3"]);
  assert.equal(unfinished, true);
});

Deno.test("go: a program's own panic, race and log lines are not claimed", async () => {
  const { reports } = await read([
    "main.go:12: listening (tcp)",
    "==================",
    "WARNING: DATA RACE",
    "==================",
    "panic: boom",
    "goroutine 1 [running]:",
    "main.main()",
    "\t/app/main.go:5 +0x1d",
    "exit status 2",
  ], "go run .");
  assert.deepEqual(reports, []);
});

Deno.test("go build: Windows paths, and a message that ends like a linter's name", async () => {
  const { tool, diagnostics } = await report(["# example.com/shop", ".\\cart.go:3:8: cannot use n (int)"]);
  assert.equal(tool, "go");
  assert.deepEqual([diagnostics[0].file, diagnostics[0].message], ["cart.go", "cannot use n (int)"]);
});

Deno.test("go test: a printed result of another package changes no count", async () => {
  const printed = ["--- PASS: TestGhost (0.00s)", "PASS", "ok  \texample.com/ghost\t0.1s"];
  const failure = (name) => [`--- FAIL: ${name} (0.00s)`, "    a_test.go:4: got 1"];
  const shown = async (lines, command) => Object.entries((await report(lines, command)).counts).filter(([, n]) => n);
  assert.deepEqual(await shown([...printed, ...failure("TestA"), ...FAILED], "go test ./shop"), [["failed", 1]]);
  const between = [...failure("TestA"), printed[2], ...failure("TestB"), ...FAILED];
  assert.deepEqual(await shown(between, "go test ./..."), [["failed", 2]]);
  const verbose = ["=== RUN   TestA", "FAIL", "FAIL\texample.com/ghost\t0.1s", "--- PASS: TestA (0.00s)", ...OK];
  assert.deepEqual(await shown(verbose), [["passed", 1]]);
});

Deno.test("go test: without -v a long log goes with the failure after it", async () => {
  const log = Array.from({ length: 100 }, (_, n) => `2026/03/04 10:00:00 GET /items/${n} 200`);
  const { text, reports } = await read([
    ...log.with(40, "2026/03/04 10:00:00 cache is cold"),
    "a print",
    "--- FAIL: TestA (0.00s)",
    "    a_test.go:4: got 1",
    ...log,
    ...FAILED,
  ]);
  assert.match(text, /^a print\n.*100 printed lines omitted[^]*cache is cold/);
  assert.deepEqual(reports[0].failures[0].output.slice(1, 41), log.slice(0, 40));
});

Deno.test("go test: a later call does not come between a message and its diff", async () => {
  const { text } = await read([
    ...passing(9),
    "--- FAIL: TestA (0.00s)",
    "    a_test.go:4: mismatch (-want +got):",
    "        - 3",
    "        + 4",
    "    a_test.go:5: no owner",
    ...FAILED,
  ]);
  assert.match(text, /mismatch.*\n# - 3\n# \+ 4\n.*a_test.go:5.*no owner/);
});

Deno.test("go test: what a clean-up logs is not the failure, with either indentation", async () => {
  for (const indent of ["    ", "\t"]) {
    const log = ["a_test.go:4: balance is negative", "a_test.go:9: cleanup done"].map((text) => indent + text);
    const { failures } = await report(["--- FAIL: TestA (0.00s)", ...log, ...FAILED]);
    assert.deepEqual([failures[0].message, failures[0].details], ["balance is negative", [log[1].trim()]]);
  }
});

Deno.test("go test: a panic before any test is placed in the project, not in the standard library", async () => {
  const { failures: [{ file }] } = await report([
    "panic: regexp: Compile(`(`)",
    "goroutine 1 [running]:",
    "regexp.MustCompile({0x5, 0x2})",
    "\t/opt/go/src/regexp/regexp.go:313 +0xb4",
    "example.com/shop.init()",
    "\t/shop/sku.go:4 +0x1f",
    FAILED[1],
  ]);
  assert.equal(file, "/shop/sku.go");
});

Deno.test("go test: without -v, many prints after the last failure are counted, as those of passing tests", async () => {
  const prints = (count) => Array.from({ length: count }, (_, n) => `  --flag${n} string`);
  const after = async (lines, name = "TestA") =>
    (await read(["its own print", `--- FAIL: ${name}`, "    a_test.go:4: got 1", "Usage:", ...lines, ...FAILED])).text;
  assert.match(await after(prints(30)), /^its own print\ngo_test: "1 failed, 31 printed lines omitted"/);
  assert.match(await after(prints(5)), /--flag4 /);
  assert.match(await after(prints(30), "BenchmarkA"), /--flag29 /);
  const trace = ["panic serving: boom", "goroutine 7 [running]:", "example.com/shop.put()", "\t/src/shop.go:9 +0x1"];
  assert.match(await after([...prints(30), ...trace]), /panic serving: boom[^]*shop\.go:9/);
});

Deno.test("go test: a print without a newline hides no failure without -v either", async () => {
  const { failures, unfinished } = await report(
    ["loading--- FAIL: TestA (0.00s)", "    a_test.go:4: got 1", "doneFAIL", FAILED[1]],
    "go test .",
  );
  assert.deepEqual([failures.map(({ id, message }) => `${id} ${message}`), unfinished], [["TestA got 1"], false]);
});

Deno.test("go test: behind tail, a log whose test was announced earlier goes with its failure", async () => {
  const lines = ["    a_test.go:4: got 1", "--- FAIL: TestA (0.00s)", ...passing(12), ...FAILED];
  const { seen, partial, failures } = await report(lines, "go test -v . 2>&1 | tail -28");
  assert.deepEqual([seen.failed, seen.passed, partial, failures[0].message], [1, 12, true, "got 1"]);
});

Deno.test("go test: behind grep, a package that failed without a named test stays in sight", async () => {
  const lines = [...Array.from({ length: 9 }, (_, n) => `ok  \texample.com/shop/p${n}\t0.1s`), FAILED[1]];
  assert.match((await read(lines, "go test ./... | grep -E '^(ok|FAIL\\s)'")).text, /^FAIL\texample.com\/shop\t/m);
});

Deno.test("go test -json: packages that run at the same time keep their own failures", async () => {
  const event = (name, Output, Test) => JSON.stringify({ Action: "output", Package: `shop/${name}`, Test, Output });
  const both = (output, test) => ["a", "b"].map((name) => event(name, output.replaceAll("@", name), test));
  const { failures } = await report([
    ...both("=== RUN   TestSum\n", "TestSum"),
    ...both("    sum_test.go:4: got ", "TestSum"),
    ...both("@\n", "TestSum"),
    ...both("--- FAIL: TestSum (0.00s)\n", "TestSum"),
    ...both("FAIL\nFAIL\tshop/@\t0.1s\n"),
  ]);
  assert.deepEqual(failures.map(({ file, message }) => `${file} ${message}`), [
    "a/sum_test.go got a",
    "b/sum_test.go got b",
  ]);
});

Deno.test("go get: looking for modules is noise, and what changed is not", async () => {
  const search = [
    "go: finding module for package a.test/x",
    "go: downloading a.test/x v1.2.0",
    "go: found a.test/x in a.test/x v1.2.0",
  ];
  const { text } = await reduce({ text: [...search, "go: added a.test/x v1.2.0\n"].join("\n"), exitCode: 0 });
  assert.match(text, /^go: added a.test\/x v1.2.0\n/);
});

Deno.test("go test: a test with subtests is not counted beside them, in either order", async () => {
  const names = ["TestRoute", "TestRoute//users", "TestRoute//users/1", "TestRoute/deep", "TestRoute/deep/er"];
  const started = names.map((name) => `=== RUN   ${name}`);
  const nested = names.map((name, at) => `${"    ".repeat([0, 1, 1, 1, 2][at])}--- PASS: ${name} (0.00s)`);
  assert.equal((await report([...started, ...nested, ...OK])).counts.passed, 3);
  const fromJson = [4, 3, 1, 0].map((at) => nested[at].trim());
  assert.equal((await report([...started.toSpliced(2, 1), ...fromJson, ...OK])).counts.passed, 2);
});

Deno.test("go test: among many failures, the one that ended the binary comes first", async () => {
  const failing = [1, 2, 3, 4, 5, 6].flatMap((
    n,
  ) => [`--- FAIL: Test${n} (0.00s)`, `    a_test.go:${n}: got 1, want 2`]);
  const crash = ["panic: no till", "", "goroutine 7 [running]:", "shop.TestTill(0x1)", "\t/shop/a_test.go:30 +0x1"];
  assert.equal((await report([...failing, ...crash, FAILED[1]])).failures[0].id, "TestTill");
});

Deno.test("go test: a failure that a test of a green run prints is not counted", async () => {
  const printed = ["--- FAIL: TestInner (0.00s)", "    inner_test.go:5: got 1, want 2"];
  const { counts, failures } = await report([...printed, ...OK], "go test");
  assert.deepEqual([counts.failed ?? 0, counts["package ok"], counts["printed failures omitted"]], [0, 1, 1]);
  assert.deepEqual(failures, []);
  // Here the lines of a pass are the print, and the failure is real.
  assert.equal((await report([...printed, ...OK, ...FAILED], "go test")).failures[0].id, "TestInner");
  // So it is where `TestMain` drops the status.
  assert.equal((await report([...printed, "FAIL", OK[1]], "go test")).failures[0].id, "TestInner");
});

const quickCheck = (place, ...fields) => [
  "--- FAIL: TestTotal (0.00s)",
  `    ${place}: `,
  ...[...fields, "stack:", "  /shop/cart_test.go:9", "    c.Check(total, checker, want)", ""].map((text) =>
    `        ${text}`
  ),
];

Deno.test("quicktest: a check has its own place and message, also where Go names the library's file", async () => {
  for (const place of ["quicktest.go:311", "cart_test.go:9"]) {
    const fields = ["error:", "  values are not equal", "got:", "  int(3)", "want:", "  int(4)"];
    const [failure] = (await report([...quickCheck(place, ...fields), ...FAILED])).failures;
    assert.deepEqual([failure.file, failure.line, failure.message], ["/shop/cart_test.go", 9, "values are not equal"]);
    assert.deepEqual(failure.details, ["got: int(3)", "want: int(4)"]);
  }
});

Deno.test("quicktest: a diff stands in for long values, and a check without `got` is a failure too", async () => {
  const list = (item) => ["  []int{", `      ${item},`, "  }"];
  const diff = ["diff (-got +want):", "    []int{", "  - \t3,", "  + \t4,", "    }"];
  const unequal = ["error:", "  values are not deep equal", ...diff, "got:", ...list(3), "want:", ...list(4)];
  const calm = quickCheck("cart_test.go:9", "error:", "  function did not panic").slice(1);
  const { failures } = await report([...quickCheck("cart_test.go:9", ...unequal), ...calm, ...FAILED]);
  assert.deepEqual(failures.map(({ message }) => message), ["values are not deep equal", "function did not panic"]);
  assert.deepEqual(failures[0].details, ["diff (-got +want):"]);
  assert.deepEqual(failures[0].diff, ["  []int{", "- \t3,", "+ \t4,", "  }"]);
});

Deno.test("go test: a panic is read where it starts in the middle of a line", async () => {
  const stack = ["", "goroutine 7 [running]:", "testing.tRunner.func1()", "\t/go/src/testing/testing.go:1977 +0x1"];
  const crash = [...stack, "shop.TestTill.func1(0x1)", "\t/shop/a_test.go:30 +0x1", FAILED[1]];
  const failed = ["--- FAIL: TestTill (0.00s)", "    --- FAIL: TestTill/eu (0.00s)"];
  const glued = "    cleanup panicked with still openpanic: no till [recovered, repanicked]";
  const { failures } = await report([...failed, glued, ...crash]);
  assert.deepEqual(failures.map(({ id, message, output }) => [id, message, output]), [
    ["TestTill/eu", "panic: no till", ["cleanup panicked with still open"]],
  ]);
  const [printed] = (await report(["opening... panic: no till", ...crash.toSpliced(2, 2)], "go test")).failures;
  assert.deepEqual([printed.id, printed.message, printed.output], ["TestTill", "panic: no till", ["opening..."]]);
});

const notEqual = (expected, actual, diff) =>
  read([
    "--- FAIL: TestSum (0.00s)",
    "    sum_test.go:20: ",
    "        \tError Trace:\tsum_test.go:20",
    "        \tError:      \tNot equal: ",
    ...[`expected: ${expected}`, `actual  : ${actual}`, "", "Diff:", "--- Expected", "+++ Actual", ...diff]
      .map((text) => `        \t            \t${text}`),
    "        \tTest:       \tTestSum",
    ...FAILED,
  ], "go test");

Deno.test("testify: shows the diff where the values hold only addresses", async () => {
  const cart = (address) => `shop.Cart{Total:(*int)(${address})}`;
  const diff = ["- Total: (*int)(5)", "+ Total: (*int)(7)"];
  const { text } = await notEqual(cart("0xc000012340"), cart("0xc000012348"), diff);
  for (const line of diff) assert.ok(text.includes(line), text);
});

Deno.test("testify: shows long values where their diff's changes are longer still", async () => {
  const bins = Array.from({ length: 9 }, (_, index) => `bin${index}`);
  const stock = (names) => `map[string]int{${names.map((name) => `"${name}":10`).join(", ")}}`;
  const removed = (name) => `- (string) (len=4) "${name}": (int) 10,`;
  assert.ok((await notEqual(stock(bins), stock([]), bins.map(removed))).text.includes(`expected: ${stock(bins)}`));
  const { text } = await notEqual(stock(bins), stock(bins.slice(1)), [removed("bin0")]);
  assert.ok(text.includes(removed("bin0")) && !text.includes("expected: "), text);
});

Deno.test("testify: a trace through helpers keeps its order, and a bare number its label", async () => {
  const { text } = await read([
    "--- FAIL: TestSum (0.00s)",
    "    sum_test.go:20: ",
    "        \tError Trace:\tsum_test.go:9",
    "        \t            \t\t\t\tsum_test.go:20",
    "        \t            \t\t\t\tsum_test.go:31",
    "        \tError:      \tShould be true",
    "        \tTest:       \tTestSum",
    "        \tMessages:   \t0",
    ...FAILED,
  ], "go test");
  assert.match(text, /^# at sum_test.go:9 < sum_test.go:20 < sum_test.go:31$/m);
  assert.match(text, /^# Messages: 0$/m);
});

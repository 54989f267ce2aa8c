import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readJvmException } from "../../adapters/jvm/exception.ts";
import { reduce } from "../../src/mod.ts";

const recorded = (name) => readFileSync(new URL(`../../fixtures/${name}/output.log`, import.meta.url), "utf8");
const run = (text, exitCode = 1) => reduce({ text, command: "./build.sh", exitCode, root: "/project" });
const upTo = (text, marker) => text.slice(0, text.indexOf("\n", text.indexOf(marker)) + 1);

Deno.test("Maven cut off in a test class names it and invents no totals", async () => {
  const [report] = (await run(upTo(recorded("maven/one-cause"), "Running shop.StockTest"), 137)).reports;
  assert.deepEqual([report.unfinished, report.running, report.counts], [true, "shop.StockTest", undefined]);
  assert.equal(report.failures.length, 6);
});

Deno.test("the tail of a Maven log keeps the recap, which is then all there is", async () => {
  const log = recorded("maven/one-cause");
  const { text } = await run(log.slice(log.indexOf("[ERROR] shop.StockTest --")));
  assert.match(text, /OrderTest\.sums:19/);
  assert.match(text, /expected: <7> but was: <6>/);
  assert.match(text, /1 failed, 6 errors?, 80 passed/);
});

Deno.test("Surefire keeps the package only of namesakes, and a lone failure gets its class's output", async () => {
  const failing = (name) =>
    `[INFO] Running ${name}\nprinted by ${name}\n` +
    `[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0,1 s <<< FAILURE! -- in ${name}\n` +
    `[ERROR] ${name}.adds -- Time elapsed: 0,1 s <<< FAILURE!\njava.lang.AssertionError: no\n\tat ${name}.adds(A.java:3)\n\n`;
  const log = "[INFO] Scanning for projects...\n" + ["a.CartTest", "b.CartTest", "b.TaxTest"].map(failing).join("");
  const [{ failures }] = (await run(log)).reports;
  assert.deepEqual(failures.map(({ id }) => id), ["a.CartTest#adds", "b.CartTest#adds", "TaxTest#adds"]);
  assert.deepEqual(failures[2].output, ["printed by b.TaxTest"]);
});

Deno.test("two builds in one log give two reports", async () => {
  for (const tool of ["maven", "gradle"]) {
    const { reports } = await run(`${recorded(`${tool}/failures`)}\n${recorded(`${tool}/pass`)}`);
    assert.deepEqual(reports.map(({ failures }) => failures.length), [4, 0], tool);
  }
});

Deno.test("an application's log with levels is not Maven's", async () => {
  const log =
    "[INFO] Building index 2\n[INFO] Deleting old rows\n[INFO] Results:\n[ERROR] Errors: \n[INFO] BUILD STARTED\n";
  assert.equal((await run(log.repeat(3))).text, log.repeat(3));
});

Deno.test("Gradle says when the test task ran nothing", async () => {
  const [report] = (await run("> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s\n", 0)).reports;
  assert.equal(report.verdict, "BUILD SUCCESSFUL; test tasks NO-SOURCE: 1");
});

Deno.test("compilers' Windows paths", async () => {
  const log = "C:\\My Shop\\Cart.java:3: error: ';' expected\nint a\n     ^\n" +
    "[ERROR] /C:/shop/Tax.java:[4,9] missing return statement\ne: file:///C:/shop/Cart.kt:5:1 Expecting '}'\n";
  const diagnostics = (await run(log)).reports.flatMap(({ diagnostics }) => diagnostics);
  assert.deepEqual(diagnostics.map(({ file, line }) => `${file.split(/[\\/]/).at(-1)}:${line}`), [
    "Cart.java:3",
    "Tax.java:4",
    "Cart.kt:5",
  ]);
});

Deno.test("frames of other owners' packages are a library's", () => {
  const { frames } = readJvmException([
    "java.lang.Error: no",
    "\tat org.apache.commons.io.Files.read(Files.java:1)",
    "\tat app//com.acme.core.Cart.total(Cart.java:2)",
    "\tat com.acme.web.CartTest.adds the tax(CartTest.kt:3)",
    "\tat java.base@17/java.lang.Thread.run(Thread.java:4)",
  ], "com.acme.web.CartTest");
  assert.deepEqual(frames.filter(({ library }) => !library).map(({ line }) => line), [2, 3]);
});

Deno.test("compared texts of different lengths become a diff", () => {
  const { message, diff } = readJvmException(["receipt ==> expected: <a", "b", "z> but was: <a", "c", "d", "z>"], "");
  assert.deepEqual([message, diff], ["receipt ==> expected (-) but was (+)", [" a", "-b", "+c", "+d", " z"]]);
});

Deno.test("Gradle's last line on stdout may overtake its verdict on stderr", async () => {
  const [verdict, tasks] = recorded("gradle/failures").split(/(?<=\n)/).slice(-2);
  const { text, reports } = await run(recorded("gradle/failures").replace(verdict + tasks, tasks + verdict));
  assert.deepEqual([reports.length, text.includes("actionable")], [1, false]);
});

Deno.test("a crash of the compiler keeps its goal and the project's frame, under Maven and Gradle", async () => {
  const frames = Array.from(
    { length: 50 },
    (_, at) => `\tat jdk.compiler/com.sun.tools.javac.comp.Attr.visit(Attr.java:${at + 1})\n`,
  );
  const crash = `java.lang.StackOverflowError\n${frames.join("")}\tat shop.Processor.process(Processor.java:7)\n`;
  const maven = await run(
    `[INFO] Scanning for projects...\n[INFO] Installing Nexus Staging features:\n${crash}[INFO] BUILD FAILURE\n` +
      "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.11.0:testCompile (default-testCompile) on project shop: Compilation failure\n",
  );
  assert.match(maven.text, /Compilation failure\n# in maven-compiler-plugin:3\.11\.0:testCompile on project shop/);
  for (const { text } of [maven, await run(`> Task :compileJava\n${crash}BUILD FAILED in 2s\n`)]) {
    assert.match(text, /^java\.lang\.StackOverflowError\n.*Processor\.java:7 process\n.*50 library frames\n/);
  }
});

Deno.test("javac: a line between the source and its caret is kept", async () => {
  const { text } = await run(recorded("javac/errors").replace("lines.add(1, 2, 3);\n", "$&the mirror is stale\n"));
  assert.match(text, /the mirror is stale/);
});

Deno.test("failures in several modules or tasks name theirs", async () => {
  const module = (name) =>
    `[INFO] --- surefire:3.5.2:test (default-test) @ ${name} ---\n` +
    "[ERROR] a.CartTest.adds -- Time elapsed: 0.1 s <<< FAILURE!\njava.lang.AssertionError: no\n\tat a.CartTest.adds(CartTest.java:3)\n\n";
  const task = (name) => `> Task :${name}:test\nCartTest > adds() FAILED\n    java.lang.Error at CartTest.java:3\n\n`;
  const ids = async (text) => (await run(text)).reports[0].failures.map(({ id }) => id);
  assert.deepEqual(await ids(module("core") + module("web")), ["-pl :core CartTest#adds", "-pl :web CartTest#adds"]);
  assert.deepEqual(await ids(task("core") + task("web")), [
    ":core:test CartTest > adds()",
    ":web:test CartTest > adds()",
  ]);
});

Deno.test("a few log records of a passing class stay, and many are counted", async () => {
  const build = async (count) => {
    const log = Array.from({ length: count }, (_, n) => `10:00:0${n % 10}.000 [main] INFO shop.Cart -- item ${n}\n`);
    const warning = "10:00:09.000 [main] WARN shop.Cart -- stock is low\n";
    return (await run(recorded("maven/pass").replace(/Running .*\n/, `$&${log.join("")}${warning}`), 0)).text;
  };
  assert.match(await build(3), /item 2\n.*stock is low/);
  assert.match(await build(40), /^[^\n]*stock is low\n.*40 log lines omitted/);
});

Deno.test("Gradle says that a build passed although a test failed, and counts its shutdown logs", async () => {
  const log = "> Task :test\nCartTest > adds() FAILED\n    java.lang.Error at CartTest.java:3\n\n" +
    "2027-01-02T10:00:00.000Z  INFO 7 --- [ionShutdownHook] com.zaxxer.hikari.HikariDataSource : Shutdown completed.\n" +
    "3 tests completed, 1 failed\nBUILD SUCCESSFUL in 1s\n";
  const { text } = await run(log, 0);
  assert.match(text, /BUILD SUCCESSFUL, 1 retried or ignored, 2 passed, 1 log lines omitted/);
  assert.match(text, /^warnings.*\n.*CartTest.java:3.*FAILED.*adds\(\): java.lang.Error/m);
  const retried = await run(log.replace("3 tests", "CartTest > adds() PASSED\n3 tests"), 0);
  assert.match(retried.text, /BUILD SUCCESSFUL, 1 flaky, 1 passed/);
});

Deno.test("Surefire 2.22 names only the method, and a message may quote a stack trace", async () => {
  const quoted =
    'Expected: "none"\n     but: was "shop.Refusal\n\tat shop.Till.open(Till.java:4)\n\tat org.junit.A.b(A.java:1)\n"\n';
  const { text, reports: [{ failures: [{ id, file, line }] }] } = await run(
    "[INFO] Scanning for projects...\n[INFO] Running shop.TillTest\n" +
      "[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! - in shop.TillTest\n" +
      `[ERROR] opens  Time elapsed: 0.1 s  <<< FAILURE!\njava.lang.AssertionError: \n\n${quoted}` +
      `\tat shop.TillTest.opens(TillTest.java:9)\n\n[INFO] Results:\n[ERROR] Failures: \n[ERROR]   TillTest.opens:9 \n${quoted}` +
      "[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0\n[ERROR] There are test failures.\n\n" +
      "Please refer to /project/target/surefire-reports for the individual test results.\n[INFO] BUILD SUCCESS\n",
    0,
  );
  assert.deepEqual([id, file, line], ["TillTest#opens", "TillTest.java", 9]);
  assert.match(text, /^maven: [^]*Till\.java:4/);
});

Deno.test("Maven counts a plugin's lines once the build has gone on, unless the command names a goal", async () => {
  const step = (name) => `[INFO] --- ${name}:1.0:run (default) @ shop ---\n` + `[INFO] ${name} at work\n`.repeat(12);
  const text = `[INFO] Scanning for projects...\n${step("weave")}${step("bundle")}[INFO] BUILD FAILURE\n`;
  const shown = async (command) => (await reduce({ text, command, exitCode: 1 })).text;
  assert.match(await shown("mvn verify"), /^\[INFO\] bundle at work[^]*12 log lines omitted/);
  assert.match(await shown("mvn verify weave:run"), /weave at work/);
});

Deno.test("a start-up record takes its indented lines with it, and a warning keeps its own", async () => {
  const { text } = await run(
    `[INFO] Scanning for projects...
[INFO] Running shop.CartTest
10:00:00.100 [main] INFO shop.Pool -- Database info:
\tdriver: H2
\tpool size: 4
10:00:00.200 [main] WARN shop.Pool -- Slow settings:
\tfetch size: 1
10:00:00.300 [main] INFO shop.Pool -- Ready
\tmy own print
10:00:00.400 [main] INFO shop.CartTest -- Started CartTest in 1.2 seconds
[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in shop.CartTest
[INFO] BUILD SUCCESS
`,
    0,
  );
  assert.doesNotMatch(text, /driver|pool size/);
  assert.match(text, /Slow settings:\n\tfetch size: 1\n\tmy own print\n/);
  assert.match(text, /5 log lines omitted/);
});

Deno.test("AssertJ's note on the frames that it left out is no part of the message", () => {
  const { message, details, frames } = readJvmException([
    "java.lang.AssertionError: ",
    "Expecting actual throwable to be an instance of:",
    "  shop.NoSuchItem",
    "but was:",
    "  java.lang.IllegalArgumentException: no count",
    "\tat shop.Cart.add(Cart.java:36)",
    "\t...(87 remaining lines not displayed - this can be changed with Assertions.setMaxStackTraceElementsDisplayed)",
    "\tat shop.CartTest.adds(CartTest.java:82)",
  ], "shop.CartTest.adds");
  assert.match(message, /of: shop\.NoSuchItem but was: java\.lang\.IllegalArgumentException: no count$/);
  assert.deepEqual(details, []);
  assert.deepEqual(frames.map(({ line }) => line), [36, 82]);
});

Deno.test("Surefire's advice after ignored failures is noise without a level too", async () => {
  const advice = "See /project/target/surefire-reports for the individual test results.\n" +
    "See dump files (if any exist) [date].dump, [date]-jvmRun[N].dump and [date].dumpstream.\n";
  const { text } = await run(recorded("maven/one-cause").replace("[INFO] BUILD FAILURE", `${advice}$&`));
  assert.doesNotMatch(text, /See /);
});

const assertJ = (text) => {
  const printed = `java.lang.AssertionError: ${text}\n\tat shop.CartTest.adds(CartTest.java:8)`;
  const { message, details } = readJvmException(printed.split("\n"), "shop.CartTest.adds");
  return [message, ...details];
};

Deno.test("AssertJ's sentence is one message, with the values that it compared", () => {
  assert.deepEqual(assertJ("\n\nexpected: false\n but was: true"), ["expected: false but was: true"]);
  assert.deepEqual(assertJ("[total] \nexpected: 7\n but was: 6"), ["[total] expected: 7 but was: 6"]);
  assert.deepEqual(assertJ("\n\nExpecting actual:\n  3\nto be greater than:\n  5\n"), [
    "Expecting actual: 3 to be greater than: 5",
  ]);
  assert.deepEqual(assertJ('\nExpecting actual:\n  ["pen"]\nto be empty'), ['Expecting actual: ["pen"] to be empty']);
});

Deno.test("AssertJ's values of several lines, and long ones, keep their layout", () => {
  const texts = [
    'Expecting actual:\n  ["pen",\n    "ink"]\nto contain:\n  ["cap"]',
    'Expecting actual:\n  "pen\nink"\n  to be blank',
    `expected: ${"7".repeat(300)}\n but was: ${"6".repeat(300)}`,
  ];
  for (const text of texts) assert.deepEqual(assertJ(`\n${text}`), text.split("\n"));
});

Deno.test("javac's hint about simplified messages is noise under Maven", async () => {
  const hint = "[INFO] Some messages have been simplified; recompile with -Xdiags:verbose to get full output\n";
  const { text } = await run(recorded("maven/compile-error").replace("[INFO] BUILD FAILURE", `${hint}$&`));
  assert.doesNotMatch(text, /simplified/);
});

import assert from "node:assert/strict";
import { reduce } from "../../src/mod.ts";

const read = (text, command) => reduce({ text, command, exitCode: 2, root: "/project" });
const diagnosticsOf = async (text) => (await read(text)).reports[0].diagnostics;
const COMPILES = "cc -Wall -c -o part.o part.c\n".repeat(3) + "cc -Wall -O2 -g -c -o shelf.o shelf.c\n";

Deno.test("make: a compiler's paths start at the folder that make entered", async () => {
  const diagnostics = await diagnosticsOf(`make[1]: Entering directory '/project/lib'
a.c:1:2: error: one
make[1]: Leaving directory '/project/lib'
b.c:3:4: error: two
`);
  assert.deepEqual(diagnostics.map(({ file }) => file), ["lib/a.c", "b.c"]);
});

Deno.test("make: names a recipe that failed without a word", async () => {
  const failed = "make[1]: *** [Makefile:4: stamp] Error 1\nmake: *** [Makefile:2: all] Error 2\n";
  for (const before of ["test -f stamp\n", "", "a.c:1:2: warning: odd\n"]) {
    const { text } = await read(`echo start\n${COMPILES}${before}${failed}`);
    assert.match(text, /Makefile:4: stamp/);
  }
});

Deno.test("make: a dry run keeps its commands", async () => {
  assert.match((await reduce({ text: COMPILES, command: "make -n", exitCode: 0 })).text, /shelf\.c/);
});

Deno.test("gcc: reads Windows paths", async () => {
  const [{ file, line, code }] = await diagnosticsOf("C:\\shop\\a.cpp:7:3: warning: unused [-Wunused]\n");
  assert.deepEqual([file, line, code], ["C:/shop/a.cpp", 7, "-Wunused"]);
});

Deno.test("gcc: keeps a note from a system header that says what was expected", async () => {
  const [{ details }] = await diagnosticsOf(`a.c:3:8: warning: passing argument 1 of 'strlen' makes pointer
In file included from a.c:1:
/usr/include/string.h:407:35: note: expected 'const char *' but argument is of type 'int'
`);
  assert.match(details[0], /expected 'const char \*'/);
});

Deno.test("cc: leaves the lines of other tools and of ordinary logs", async () => {
  const text = "app.py:3: error: bad\nworld: hello\nbuild: done\nserver: In maintenance:\nmake: coffee\n";
  const { reports } = await read(text);
  assert.deepEqual(reports.filter(({ tool }) => tool === "cc"), []);
});

Deno.test("gtest: reads MSVC's assertions, and leaves what a passing test printed", async () => {
  const { reports: [{ counts, failures: [failure] }], text } = await read(
    `[==========] Running 2 tests from 1 test suite.
[----------] Global test environment set-up.
[----------] 2 tests from Cart
[ RUN      ] Cart.Adds
cache is warm
[       OK ] Cart.Adds (0 ms)
[ RUN      ] Cart.Sums
C:\\shop\\cart.cc(12): error: Value of: sum
  Actual: false
no newline[  FAILED  ] Cart.Sums (0 ms)
[==========] 2 tests from 1 test suite ran. (0 ms total)
[  PASSED  ] 1 test.
`,
  );
  assert.deepEqual([counts.failed, counts.passed], [1, 1]);
  assert.deepEqual([failure.file, failure.line, failure.message], ["C:/shop/cart.cc", 12, "Value of: sum"]);
  assert.match(text, /^cache is warm$/m);
});

Deno.test("make: names a recipe that failed without a word after tests that passed", async () => {
  const tests = "running 30 tests\n" + "test sums ... ok\n".repeat(30) +
    "test result: ok. 30 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n";
  assert.match((await read(`cargo test\n${tests}make: *** [Makefile:4: stamp] Error 1\n`)).text, /Makefile:4: stamp/);
});

Deno.test("make: a build with nothing to say still says that it ran", async () => {
  assert.match((await reduce({ text: COMPILES, command: "make", exitCode: 0 })).text, /^cc: 4 commands ran$/m);
});

Deno.test("g++: the reason against a library's overload is no error of the project's", async () => {
  const diagnostics = await diagnosticsOf(`a.cpp:9:12: error: no match for ‘operator<<’
/usr/include/c++/12/ostream:754:5: note: candidate: ‘template<class _Ostream> operator<<()’
/usr/include/c++/12/ostream: In substitution of ‘template<class _Ostream> operator<<()’:
a.cpp:9:18:   required from here
/usr/include/c++/12/ostream:754:5: error: no type named ‘type’ in ‘struct std::enable_if<false, void>’
`);
  assert.deepEqual(diagnostics.map(({ message }) => message), ["no match for ‘operator<<’"]);
});

Deno.test("a sanitizer's report is the failure of the test that it ends", async () => {
  const report = `==71==ERROR: AddressSanitizer: stack-buffer-overflow on address 0x7f at pc 0x56 bp 0x7f sp 0x7f
WRITE of size 1 at 0x7f thread T0
    #0 0x56 in Ring::put(char, int) /project/ring.cpp:12
    #1 0x57 in testing::Test::Run() (/project/t+0x10)

SUMMARY: AddressSanitizer: stack-buffer-overflow /project/ring.cpp:12 in Ring::put(char, int)
==71==ABORTING
`;
  for (const lead of ["[ RUN      ] Ring.Put\n", "1/1 Test #1: Ring.Put ....***Failed    0.01 sec\n"]) {
    const [{ id, file, line, details }] = (await read(lead + report)).reports[0].failures;
    assert.deepEqual([id, file, line], ["Ring.Put", "ring.cpp", 12]);
    assert.deepEqual(details, ["WRITE of size 1 at 0x7f thread T0", "at ring.cpp:12 Ring::put(char, int)"]);
  }
});

Deno.test("ctest: the search for a missing program goes without the line on stderr that follows it", async () => {
  const { text } = await read(`Test project /project/build
    Start 1: ring
Could not find executable ring_test
Looked in the following places:
Release/ring_test
Debug/ring_test
1/1 Test #1: ring ....***Not Run   0.00 sec
`);
  assert.match(text, /ring,Not Run/);
  assert.doesNotMatch(text, /Release/);
});

const ctestLog = (outputs) =>
  "Test project /project/build\n" +
  outputs.map((output, at) =>
    `    Start ${at + 1}: t${at}\n${at + 1}/${outputs.length} Test #${
      at + 1
    }: t${at} ...........***Failed    0.01 sec\n${output}\n\n`
  ).join("") + `0% tests passed, ${outputs.length} tests failed out of ${outputs.length}\n`;

Deno.test("ctest: each of Unity's failures has its place and message", async () => {
  const output = "/project/t.c:9:adds:PASS\nrate 19\n/project/t.c:4:rounds:FAIL: Expected 2 Was 3\n" +
    `/project/t.c:12:ships:IGNORE\n\n${"-".repeat(23)}\n3 Tests 1 Failures 1 Ignored \nFAIL`;
  const [{ failures }] = (await read(ctestLog([output]))).reports;
  assert.deepEqual(
    failures.map(({ id, file, line, message, output }) => [id, file, line, message, output.filter(Boolean)]),
    [["t0 rounds", "t.c", 4, "Expected 2 Was 3", ["rate 19"]]],
  );
});

Deno.test("ctest: programs that failed share a row only where they printed the same", async () => {
  const { text } = await read(ctestLog(["no tax", "no stock", "bad coupon", ...Array(4).fill("no database")]));
  assert.match(
    text,
    /t0,Failed\n# no tax\n.*t1,Failed\n# no stock\n.*t2,Failed\n# bad coupon\n.*4 tests,Failed\n# t3, t4, t5, t6\n# no database\n/,
  );
});

Deno.test("make: each target that failed to link is named", async () => {
  const link = (name) => `/usr/bin/ld: cannot find -l${name}\nmake: *** [Makefile:4: ${name}-app] Error 1\n`;
  const diagnostics = await diagnosticsOf(link("tax") + link("cart"));
  assert.deepEqual(diagnostics.map(({ details }) => details), [["linking tax-app"], ["linking cart-app"]]);
});

Deno.test("configure: the few checks that a filter picked stay", async () => {
  const text = "-- Looking for ssl.h\n-- Looking for ssl.h - found\n-- Looking for SSL_new - found\n";
  assert.equal((await reduce({ text, command: "cmake -B build | grep -i ssl", exitCode: 0 })).text, text);
});

Deno.test("meson test: an id leaves out the suites, in both spellings", async () => {
  for (const name of ["unit - shop:tax", "shop:unit / tax", "shop / tax"]) {
    const { reports: [{ failures }] } = await read(`1/1 ${name} FAIL            0.03s   exit status 1\n`);
    assert.equal(failures[0].id, "shop:tax");
  }
});

Deno.test("make: source that a recipe prints keeps its blank and repeated lines", async () => {
  const source = `def a():\n${"    stock.append(shelf.pop())\n".repeat(12)}\n\n\ndef b():\n    pass\n`;
  for (const before of ["", "cat shop.py\n", `make: Entering directory '/project'\n${COMPILES}cat shop.py\n`]) {
    const { text } = await reduce({ text: before + source, command: "make show", exitCode: 0 });
    assert.ok(text.includes(source), text);
  }
});

Deno.test("ctest: a test that passed when it was repeated is a warning, with what it printed", async () => {
  const text = "Test project /project/build\n    Start 1: seats\n1/1 Test #1: seats ........***Failed    0.01 sec\n" +
    "the last seat was sold twice\n\n    Start 1: seats\n    Test #1: seats ........   Passed    0.01 sec\n\n" +
    "100% tests passed, 0 tests failed out of 1\n";
  const [{ failures, diagnostics: [{ code, details }] }] = (await reduce({ text, exitCode: 0 })).reports;
  assert.deepEqual([failures, code, details], [[], "flaky", ["the last seat was sold twice"]]);
});

Deno.test("Catch2: a scenario's wrapped name is one name, and its steps are its section", async () => {
  const [dashes, dots] = ["-".repeat(79), ".".repeat(79)];
  const { reports } = await read(`${dashes}
Scenario: a cart that holds more items than the shelf does is refused at the
          checkout
      Given: a shelf
       Then: it fails
${dashes}
cart.cpp:9
${dots}

cart.cpp:12: FAILED:
  REQUIRE( refused )
with expansion:
  false
`);
  const [{ id, phase, line }] = reports[0].failures;
  assert.equal(id, "Scenario: a cart that holds more items than the shelf does is refused at the checkout");
  assert.deepEqual([phase, line, reports[0].unfinished], ["section Given: a shelf > Then: it fails", 12, true]);
});

Deno.test("Catch2: another program's lines that look like its banner are no run", async () => {
  const text = "Filters: none\nRandomness seeded to: 4\nloader.c:3: warning:\n  odd\n";
  assert.ok((await read(text)).text.includes(text.trim()));
});

const doctestHeading = (name, line) => `${"=".repeat(79)}\ncart.cpp(${line}):\nTEST CASE:  ${name}\n\n`;

Deno.test("doctest: a line that the code logs in the form of a result is no failure", async () => {
  const logged = "loading\nstore.cpp:4: ERROR: no cache\n";
  const { reports, text } = await read(
    `${doctestHeading("adds", 3)}cart.cpp(5): ERROR: CHECK( a ) is NOT correct!\n  values: CHECK( false )\n\n${logged}`,
  );
  assert.deepEqual(reports[0].failures.map(({ id, line }) => [id, line]), [["adds", 5]]);
  assert.ok(text.includes(logged));
});

Deno.test("doctest: a test that may fail does not excuse its namesake", async () => {
  const failed = (line) => `${doctestHeading("adds", line)}cart.cpp(${line + 1}): ERROR: not done\n\n`;
  const { reports } = await read(`${failed(3)}${failed(8)}Allowed to fail so marking it as not failed\n`);
  assert.deepEqual(reports[0].failures.map(({ line }) => line), [4]);
});

Deno.test("gtest: its last line is not taken for the start of a file that is shown next", async () => {
  const { text } = await read(
    `[==========] Running 1 test from 1 test suite.
[ RUN      ] Cart.Total
cart_test.cc:4: Failure
Value of: paid
[  FAILED  ] Cart.Total (0 ms)
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 0 tests.
[  FAILED  ] 1 test, listed below:
[  FAILED  ] Cart.Total

 1 FAILED TEST
  int total();
`,
    "./cart_test; cat cart.h",
  );
  assert.doesNotMatch(text, /FAILED TEST/);
  assert.match(text, /^ {2}int total\(\);$/m);
});

Deno.test("gcc: an interpreter's warning from a system folder is not a compiler's", async () => {
  for (const file of ["/usr/lib/ruby/3.1.0/set.rb", "/usr/local/lib/python3.11/ssl.py", "/usr/lib/awk/join.awk"]) {
    assert.deepEqual((await read(`${file}:85: warning: method redefined\n`)).reports, []);
  }
  const [{ file }] = await diagnosticsOf("/usr/include/c++/12/vector:85:3: error: static assertion failed\n");
  assert.equal(file, "/usr/include/c++/12/vector");
});

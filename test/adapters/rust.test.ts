import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { reduce } from "../../src/mod.ts";
import { ROOT, sandboxTest } from "../helpers/sandbox.ts";

const read = (text, exitCode = 101) => reduce({ text, command: "./build.sh", exitCode, root: "C:\\shop" });
const result = (passed, failed) =>
  `test result: ${
    failed ? "FAILED" : "ok"
  }. ${passed} passed; ${failed} failed; 0 ignored; 0 measured; 0 filtered out\n`;
const oneFailure = (body, progress = "test sums ... FAILED") =>
  `running 1 test\n${progress}\n\nfailures:\n\n---- sums stdout ----\n${body}\n\nfailures:\n    sums\n\n${
    result(0, 1)
  }`;
const failureOf = async (...args) => (await read(oneFailure(...args))).reports[0].failures[0];

Deno.test("cargo test: reads the quoted panics and unnamed quiet failures of older versions", async () => {
  const panic =
    "thread 'sums' panicked at 'assertion failed: `(left == right)`\n  left: `1`,\n right: `2`', src/lib.rs:4:5";
  const { id, file, line, message, details } = await failureOf(panic, "F");
  assert.deepEqual([id, file, line, message], ["sums", "src/lib.rs", 4, "assertion failed: `(left == right)`"]);
  assert.deepEqual(details, ["left: `1`,", "right: `2`"]);
});

Deno.test("cargo test: reads Windows paths", async () => {
  const { file, line } = await failureOf("thread 'sums' panicked at C:\\shop\\src\\lib.rs:4:5:\nno");
  assert.deepEqual([file, line], ["src/lib.rs", 4]);
});

Deno.test("cargo test: takes the diff of pretty_assertions", async () => {
  const body =
    "thread 'sums' panicked at src/lib.rs:4:5:\nassertion failed\n\nDiff < left / right > :\n P {\n<  1\n>  2\n }";
  assert.deepEqual((await failureOf(body)).diff, ["- left", "+ right", " P {", "-  1", "+  2", " }"]);
});

Deno.test("cargo test: takes the diff of snapbox out of its gutter", async () => {
  const { message, details, diff } = await failureOf([
    "thread 'sums' panicked at src/lib.rs:4:5:",
    "",
    "---- expected: tests/bill.txt",
    "++++ actual:   stdout",
    "          ⋮",
    "9998 9998 | - pens",
    "9999 9999 |",
    "10000      - | total | 5",
    "     10000 + | total | 7∅",
    "",
    "Update with SNAPSHOTS=overwrite",
  ].join("\n"));
  assert.equal(message, "---- expected: tests/bill.txt");
  assert.deepEqual(details, ["++++ actual:   stdout", "Update with SNAPSHOTS=overwrite"]);
  assert.deepEqual(diff, [" ⋮", " - pens", " ", "-| total | 5", "+| total | 7∅"]);
});

Deno.test("cargo test: keeps each of snapbox's diffs of a folder under its files' names", async () => {
  const heading = (name) => [`---- expected: want/${name}`, `++++ actual:   got/${name}`];
  const { details, diff } = await failureOf([
    "thread 'sums' panicked at src/lib.rs:4:5:",
    "want: is good",
    "",
    ...heading("pens"),
    "   1      - 5",
    "want/ink: Expected file, was missing",
    "",
    ...heading("pads"),
    "        1 + 7",
  ].join("\n"));
  assert.deepEqual(details, ["want/ink: Expected file, was missing"]);
  assert.deepEqual(diff, [...heading("pens"), "-5", ...heading("pads"), "+7"]);
});

Deno.test("cargo test: shows the element that a long list lacks, and leaves unlike lists whole", async () => {
  const list = (items) => `[${items.join(", ")}]`;
  const numbers = Array.from({ length: 80 }, (_, index) => index);
  const compare = (right) =>
    failureOf(
      `thread 'sums' panicked at src/lib.rs:4:5:\nassertion failed\n  left: ${list(numbers)}\n right: ${list(right)}`,
    );
  assert.deepEqual((await compare(numbers.toSpliced(40, 1))).diff.slice(2).filter((line) => line[0] !== " "), ["-40,"]);
  assert.equal((await compare(numbers.toReversed())).details[1], `right: ${list(numbers.toReversed())}`);
});

/** A lexer's tokens as `Debug` prints them, with spans that begin at `start`. */
const tokens = (values, start) =>
  `[${
    values.map((value, index) => `Token { value: ${value}, span: Span { start: ${start + 10 * index}, len: 4 } }`)
      .join(", ")
  }]`;
const WORDS = Array.from({ length: 40 }, (_, index) => index % 2 ? `Int(${index})` : `Word("w${index}")`);
const compareTokens = (right) =>
  `thread 'sums' panicked at src/lib.rs:4:5:\nassertion \`left == right\` failed\n` +
  `  left: ${tokens(WORDS, 0)}\n right: ${tokens(right, 3)}`;

Deno.test("cargo test: a field that differs throughout two long values does not hide their other change", async () => {
  const changesOf = async (right) =>
    (await failureOf(compareTokens(right))).diff.slice(2).filter((line) => line[0] !== " ");
  assert.deepEqual(await changesOf(WORDS.with(20, 'Word("w99")')), [
    '-Token { value: Word("w20"),',
    '+Token { value: Word("w99"),',
  ]);
  assert.deepEqual(await changesOf(WORDS.with(21, "Int(99)")), [
    "-Token { value: Int(21),",
    "+Token { value: Int(99),",
  ]);
  assert.ok((await changesOf(WORDS.toSpliced(20, 1))).includes('-Token { value: Word("w20"),'));

  const { text } = await read(oneFailure(compareTokens(WORDS.with(20, 'Word("w99")'))));
  assert.match(text, /also differs in 40 places, first as `span: Span { start: 0` and `span: Span { start: 3`/);
  assert.match(text, /\+Token { value: Word\("w99"\),\n# +span: Span { start: …,/);
});

Deno.test("cargo test: two long values stay where only one field differs throughout, or nearly all does", async () => {
  for (const right of [WORDS, WORDS.map((_, index) => `Mark("m${index}")`)]) {
    const { diff, details } = await failureOf(compareTokens(right));
    assert.deepEqual([diff, details], [undefined, [`left: ${tokens(WORDS, 0)}`, `right: ${tokens(right, 3)}`]]);
  }
});

Deno.test("cargo test: keeps the causes of a returned error, and the test's own prints apart", async () => {
  const { message, causes, output } = await failureOf("opening\nError: starting\n\nCaused by:\n    0: no file");
  assert.deepEqual([message, causes.map(({ message }) => message), output], ["Error: starting", ["no file"], [
    "opening",
  ]]);
});

Deno.test("cargo test: gives each call its own report", async () => {
  const run = (passed) =>
    `    Finished \`test\` profile [unoptimized] target(s) in 1s\n\nrunning ${passed} tests\n${result(passed, 0)}`;
  assert.deepEqual((await read(run(2) + run(3), 0)).reports.map(({ counts }) => counts.passed), [2, 3]);
});

Deno.test("cargo build: keeps the call of a macro whose body has the error", async () => {
  const { reports } = await read(`error[E0369]: cannot add
 --> src/lib.rs:2:37
  |
2 | macro_rules! next { ($x:expr) => { $x + 1 }; }
  |                                       ^
...
9 |     next!("a")
  |     ---------- in this macro invocation
`);
  assert.deepEqual(reports[0].diagnostics[0].details, ["9: in this macro invocation"]);
});

Deno.test("cargo build: a build that stops without an error is unfinished", async () => {
  const text = "   Compiling shop v0.1.0 (/project)\n";
  assert.equal((await reduce({ text, exitCode: 137, command: "cargo build" })).reports[0].unfinished, true);
});

Deno.test("cargo build: a script that only prints progress like cargo's is left alone", async () => {
  const text = ["site", "docs", "theme"].map((name) => `   Compiling ${name} v1.0\n`).join("") + "done\n";
  assert.equal((await reduce({ text, exitCode: 0, command: "./build.sh" })).text, text);
});

Deno.test("cargo run: gives no report, so the program's output is not cut", async () => {
  const text = "    Finished `dev` profile [unoptimized] target(s) in 1s\n     Running `target/debug/shop`\nhello\n";
  assert.deepEqual((await read(text, 0)).reports, []);
});

sandboxTest("cargo test: joins the panics on stderr to the outcomes on stdout", async (box) => {
  const lines = readFileSync(`${ROOT}/fixtures/cargo-test/nocapture/output.log`, "utf8").split(/(?<=\n)/);
  const onStderr = /^(?: {3,5}[A-Z]|error|Error|thread|the price|called|assertion| +(?:left|right):|note: run)/;
  box.write("out", lines.filter((line) => !onStderr.test(line)).join(""));
  box.write("err", lines.slice(2).filter((line) => onStderr.test(line)).join(""));
  for (const order of ["cat out; sleep 0.1; cat err >&2", "cat err >&2; sleep 0.1; cat out"]) {
    box.tool("cargo", `echo "    Finished test [unoptimized] target(s) in 1s" >&2; ${order}; exit 101`);
    const { stdout, stderr } = await box.cartoon(["cargo", "test"]);
    assert.match(stdout, /5 failed, 21 passed/);
    assert.match(stdout, /distinct.rs:4",rounds_up,.*\n# left: 5\n# right: 6\n/);
    assert.doesNotMatch(stdout + stderr, /panicked|to rerun/);
  }
});

const frame = (index, name, place) => `   ${index}: ${name}\n             at ${place}\n`;
const STD_FRAME = frame(0, "core::panicking::panic_fmt", "/rustc/5980/library/core/src/panicking.rs:80:14");

Deno.test("cargo test: a workspace member's frames start at the workspace, also in an interrupted trace", async () => {
  const { frames, details } = await failureOf(
    `thread 'sums' panicked at cart/src/lib.rs:4:5:\nno\nstack backtrace:\n${STD_FRAME}a print\n` +
      frame(1, "cart::add", "./src/lib.rs:4:5") + frame(2, "it::sums", "./tests/it.rs:9:5"),
  );
  assert.deepEqual([frames.map(({ file }) => file), details], [["cart/src/lib.rs", "cart/tests/it.rs"], ["a print"]]);
});

Deno.test("cargo test: a doctest is not placed by a line of its temporary file", async () => {
  const text = oneFailure("thread 'main' panicked at src/lib.rs:5:1:\nno").replaceAll(
    "sums",
    "src/lib.rs - add (line 40)",
  );
  assert.equal((await read(text)).reports[0].failures[0].line, 40);
});

Deno.test("cargo test: an exit in a parallel run is not blamed on the test being printed", async () => {
  const { failures: [{ id, output }] } = (await read(`running 4 tests
test b ... ok
test a ... ok
test c ... error: test failed, to rerun pass \`-p cart --lib\`

Caused by:
  process didn't exit successfully: \`target/debug/deps/cart-f0\` (exit status: 4)
`)).reports[0];
  assert.deepEqual([id, output], ["", ["to rerun pass `-p cart --lib`"]]);
});

Deno.test("cargo build: a build script's panic loses only its library frames and cargo's directives", async () => {
  const panic = "thread 'main' panicked at build.rs:1:5:\nno libfoo\nstack backtrace:\n" +
    frame(0, "build_script_build::main", "./build.rs:1:5") + STD_FRAME.repeat(3);
  const { text } = await read(`   Compiling cart v0.1.0
error: failed to run custom build command for \`cart v0.1.0\`
  cargo:rerun-if-env-changed=FOO
  libfoo not found
${panic.replace(/^(?=.)/gm, "  ")}`);
  assert.match(text, /cart v0.1.0`\n {2}libfoo not found\n.*no libfoo\n.*build.rs:1 .*\n.*3 library frames/);
});

Deno.test("cargo test: a workspace member's test file is said once", async () => {
  const target = "     Running tests/it.rs (target/debug/deps/it-f0)\n";
  const { text } = await read(target + oneFailure("thread 'sums' panicked at cart/tests/it.rs:4:5:\nno"));
  assert.match(text, /"cart\/tests\/it.rs:4",sums,no/);
});

Deno.test("rustc: a macro's invocation in the standard library is no note", async () => {
  const error = "error[E0308]: mismatched types\n --> src/a.rs:8:5\n  |\nnote: method defined here\n" +
    " --> /rustc/59807616/library/core/src/num/uint_macros.rs:2344:21\n  = note: in this macro invocation\n  = note: try `u32`\n\n";
  assert.deepEqual((await read(error)).reports[0].diagnostics[0].details, ["note: try `u32`"]);
});

Deno.test("cargo build: JSON messages keep the path of a program, and a failed build without an error", async () => {
  const artifact = (executable) => JSON.stringify({ reason: "compiler-artifact", fresh: true, executable }) + "\n";
  const failed = '{"reason":"build-finished","success":false}\n';
  const { text } = await read(artifact(null).repeat(20) + artifact("/out/shop") + failed);
  assert.match(text, /"success":false[^]*\/out\/shop|\/out\/shop[^]*success/);
  assert.doesNotMatch(text, /fresh/);
});

Deno.test("cargo test: behind a filter, results are counted as seen, and not as totals", async () => {
  const lines = Array.from({ length: 30 }, (_, n) => `test cart::case_${n} ... ok\n`).join("");
  const filtered = async (text, filter) => (await reduce({ text, command: `cargo test 2>&1 | ${filter}` })).text;
  assert.match(await filtered(lines + "\n" + result(400, 0), "tail -32"), /^cargo_test: "seen in part, 400 passed"/);
  assert.match(await filtered(`running 400 tests\n${lines}`, "head -31"), /^cargo_test: "seen in part, 30 passed"/);
  assert.match(
    await filtered(result(7, 0).repeat(3) + result(1, 2), "grep result"),
    /seen in part, 2 failed, 22 passed/,
  );
});

Deno.test("rustc: two labels on one line lose their underlines", async () => {
  const text = "error: lifetimes differ\n --> src/lib.rs:3:9\n  |\n3 | fn a(b: &B) -> Cart {}\n" +
    "  |         ^^ elided here  ^^^^ hidden here\n\nerror: could not compile `shop` (lib) due to 1 previous error\n";
  assert.deepEqual((await read(text)).reports[0].diagnostics[0].details, ["elided here; hidden here"]);
});

Deno.test("cargo test: a harness that gave each test's outcome is complete, whatever its summary looks like", async () => {
  const lines = (last) =>
    "     Running tests/golden.rs (target/debug/deps/golden-0123456789abcdef)\n\nrunning 2 tests\n" +
    `test a.txt ... ok\ntest b.txt ... ${last}\n\nall compared\n`;
  const death = "error: test failed, to rerun pass `--test golden`\n\nCaused by:\n" +
    "  process didn't exit successfully: `golden` (exit status: 1)\n";
  assert.match(
    (await read(lines("ok"), 0)).text,
    /^all compared\ncargo_test: 2 passed$|^cargo_test: 2 passed\nall compared$/m,
  );
  const [{ unfinished, failures }] = (await read(lines("FAILED") + death)).reports;
  assert.deepEqual([unfinished, failures.map(({ id }) => id)], [undefined, ["b.txt"]]);
  assert.ok((await read(lines("FAILED"), 137)).reports[0].unfinished);
});

Deno.test("rustc: a label that only points at a bound is dropped", async () => {
  const text = "error[E0277]: `Cart` is not `Send`\n --> src/lib.rs:3:9\n  |\n3 | ship(cart);\n  |      ^^^^\n  |\n" +
    "note: required by a bound in `ship`\n --> src/lib.rs:9:4\n  |\n9 | fn ship<T>(item: T)\n" +
    "  |    ---- required by a bound in this function\n\n" +
    "error: could not compile `shop` (lib) due to 1 previous error\n";
  assert.deepEqual((await read(text)).reports[0].diagnostics[0].details, ["9: note: required by a bound in `ship`"]);
});

Deno.test("cargo test: a parallel run that is cut short names the file that was running", async () => {
  const started = (name) => `     Running tests/${name}.rs (target/debug/deps/${name}-5069cc691b4ab08b)\n\n`;
  const text = `${started("cart")}${oneFailure("Error: no")}\n${started("laws")}running 10 tests\n`;
  assert.equal((await read(text, 124)).reports[0].running, "tests/laws.rs");
});

Deno.test("proptest: another input's panic at another place is kept once, and is not the place", async () => {
  const panic = (line, message) => `thread 'sums' (7) panicked at src/lib.rs:${line}:5:\n${message}\n`;
  const tries = panic(3, "too large").repeat(2) + panic(8, "odd").repeat(3);
  const { line, details } = await failureOf(tries + panic(20, "Test failed: odd.\nminimal failing input: n = 1"));
  assert.equal(line, 8);
  assert.deepEqual(details, ["minimal failing input: n = 1", "thread 'sums' panicked at src/lib.rs:3:5:", "too large"]);
});

const mismatch = (place) =>
  `\n\n\x1b[1m\x1b[91merror\x1b[97m: expect test failed\x1b[0m\n   \x1b[1m\x1b[34m-->\x1b[0m ${place}\n\n` +
  "Expect:\n----\nCart\n----\npaid: true\n----\n\nActual:\n----\nCart\n----\npaid: false\n----\n\n" +
  "Diff:\n----\nCart\n----\npaid: \x1b[4m\x1b[31mtru\x1b[0m\x1b[4m\x1b[32mfals\x1b[0me\n----\n";

Deno.test("expect-test: a mismatch has its place, and a diff that reads without colour", async () => {
  const { file, line, message, diff, output } = await failureOf(`opening${mismatch("src/lib.rs:7:9")}`);
  assert.deepEqual([file, line, message, output], ["src/lib.rs", 7, "error: expect test failed", ["opening"]]);
  assert.deepEqual(diff, ["- Expect", "+ Actual", " Cart", " ----", "-paid: true", "+paid: false"]);
  assert.equal((await failureOf(mismatch("tests/cart.txt"))).file, "tests/cart.txt");
});

Deno.test("expect-test: a panic after a mismatch is the failure", async () => {
  const panic = "thread 'sums' (7) panicked at src/lib.rs:20:5:\nno till";
  assert.equal((await failureOf(mismatch("src/lib.rs:7:9") + panic)).message, "no till");
});

Deno.test("expect-test: the command that updates is kept, and the advice for an editor is not", async () => {
  const update = ["You can update all `expect!` tests by running:", "    env UPDATE_EXPECT=1 cargo test"];
  const advice = [...update, "To update a single test, place the cursor on `expect` token."].join("\n\n");
  assert.deepEqual((await failureOf(mismatch(`src/lib.rs:7:9\n\n${advice}`))).details, update);
});

Deno.test("expect-test: an uncaptured mismatch is no error of the compiler", async () => {
  const { reports, text } = await read(oneFailure("", `${mismatch("src/lib.rs:7:9")}\ntest sums ... FAILED`));
  assert.deepEqual(reports.map(({ tool }) => tool), ["cargo_test"]);
  assert.match(text, /^error: expect test failed\n {3}--> src\/lib\.rs:7:9$/m);
});

const ASYNC_PANIC = "thread 'sums' panicked at src/lib.rs:2:7:\nno\nstack backtrace:\n";
const BLOCK_ON = "tokio::runtime::runtime::Runtime::block_on";

Deno.test("cargo test: an async test's trace ends where it awaited, not at its last statement", async () => {
  const trace = frame(0, "shop::price::{{closure}}", "./src/lib.rs:2:7") +
    frame(1, "shop::sums::{{closure}}", "./src/lib.rs:12:17") +
    frame(2, BLOCK_ON, "/cargo/registry/src/index/tokio-1.48.0/src/runtime/runtime.rs:340:18") +
    frame(3, "shop::sums", "./src/lib.rs:14:18") + frame(4, "shop::sums::{{closure}}", "./src/lib.rs:11:16");
  assert.match((await read(oneFailure(ASYNC_PANIC + trace))).text, /^# at .*src\/lib.rs:12$/m);
});

Deno.test("cargo test: without debug information, a trace keeps only the project's helpers", async () => {
  const symbols = ["shop::price", "shop::sums::{{closure}}", BLOCK_ON, "shop::sums", "shop::sums::{{closure}}"];
  const trace = symbols.map((name, index) => `   ${index}: ${name}\n`).join("");
  assert.match((await read(oneFailure(ASYNC_PANIC + trace))).text, /^# at +shop::price$/m);
});

import assert from "node:assert/strict";
import { createReader } from "../../adapters/crash.ts";
import { readError } from "../../adapters/js/error.ts";
import { readPythonTrace } from "../../src/formats/traces/python.ts";
import { reduce } from "../../src/mod.ts";

const OPENING = "Traceback (most recent call last):";
const frame = (file, name = "call") => [`  File "${file}", line 7, in ${name}`, `    ${name}(values)`];
const installed = Array.from({ length: 6 }, (_, n) => frame(`/venv/lib/python3.12/site-packages/rows/m${n}.py`)).flat();
const show = async (lines, exitCode = 1) =>
  (await reduce({ text: lines.join("\n") + "\n", command: "./job", exitCode, root: "/srv/shop", pointer: "log" })).text;

/** The files that count as the project's, outermost first. */
function ownFiles(files, root) {
  const { trace } = readPythonTrace([OPENING, ...files.flatMap((file) => frame(file)), "KeyError: 1"], 0, root);
  return trace.frames.filter(({ library }) => !library).map(({ file }) => file).reverse();
}

Deno.test("python: a checkout beside the project is a library, and the project's own folders are not", () => {
  const test = "/home/dev/shop/tests/test_cart.py";
  const own = [test, "/home/dev/shop/shop/cart.py"];
  for (const root of ["/home/dev/shop", "/home/dev/shop/tests", "/elsewhere", undefined]) {
    assert.deepEqual(ownFiles([...own, "/home/dev/src/flask/app.py", "/opt/click/core.py"], root), own, root);
  }
});

Deno.test("python: a script outside the project does not make the project a library", () => {
  for (const script of ["/tmp/repro.py", "/tmp/test_repro.py", "<string>"]) {
    for (const root of ["/code/shop", undefined]) {
      assert.deepEqual(ownFiles([script, "/code/shop/cart.py"], root), [script, "/code/shop/cart.py"]);
    }
  }
});

Deno.test("python: a compiled module is the project's only where its package is", () => {
  assert.deepEqual(ownFiles(["/p/shop/cart.py", "shop/fast.pyx", "numpy/random/mtrand.pyx"]), [
    "/p/shop/cart.py",
    "shop/fast.pyx",
  ]);
});

Deno.test("python: a syntax error has its place and its statement", () => {
  const lines = [
    '  File "cart.py", line 3',
    "    def total(:",
    "              ^",
    "SyntaxError: invalid syntax",
    "next",
  ];
  const { trace, end } = readPythonTrace(lines, 0);
  assert.deepEqual([trace.frames[0].line, trace.statement, end], [3, ["def total(:"], 4]);
});

Deno.test("crash: a short trace stays as it is", async () => {
  const lines = [OPENING, ...frame("/srv/shop/job.py"), "KeyError: 'id'"];
  assert.equal(await show(lines), lines.join("\n") + "\n");
});

Deno.test("crash: a logged trace neither fails the run nor cuts what the program prints", async () => {
  const rows = Array.from({ length: 3000 }, (_, n) => `row ${n} of the report`);
  const text = await show([OPENING, ...frame("/srv/shop/job.py"), ...installed, "KeyError: 'id'", ...rows], 0);
  const trace = ["Traceback:", "  job.py:7 call: call(values)", "  … 6 library frames", "KeyError: 'id'"];
  assert.equal(text, [...trace, ...rows, "raw_log: log\n"].join("\n"));
});

Deno.test("crash: a folder outside the working one is said once, and recursion is counted", async () => {
  const folder = "/home/dev/projects/warehouse-service/";
  const calls = ["main", "load", "parse", "walk", "step", "walk", "step"];
  const text = await show([OPENING, ...calls.flatMap((name) => frame(`${folder}${name}.py`, name)), "RecursionError"]);
  assert.equal(text.split(folder).length, 2, text);
  assert.match(text, /walk\.py:7 walk ×2/);
});

Deno.test("crash: a message of several lines stays together", async () => {
  const text = await show([OPENING, ...frame("job.py"), ...installed, "ValueError: two faults", "  price is text"]);
  assert.match(text, /ValueError: two faults\n {2}price is text\n/);
});

Deno.test("warnings: a library's is one line, and Ruby's and PHP's repeats are counted", async () => {
  const library = ["/venv/lib/python3.12/site-packages/rows/io.py:9: FutureWarning: old", "  warnings.warn(OLD)"];
  const ruby = "/srv/shop/cart.rb:3: warning: already initialized constant TAX";
  const php = "Deprecated: strlen(): Passing null is deprecated in /srv/shop/cart.php on line 8";
  assert.deepEqual((await show([...library, ruby, php, "a", ruby, php, "b"], 0)).split("\n").slice(0, 5), [
    "rows/io.py:9: FutureWarning: old",
    "a",
    "cart.rb:3: warning: already initialized constant TAX (×2)",
    "cart.php:8: Deprecated: strlen(): Passing null is deprecated (×2)",
    "b",
  ]);
});

Deno.test("crash: a trace whose first line has been printed already keeps its other lines", () => {
  const claimed = [];
  const message = { text: "java.lang.IllegalStateException: closed", stream: "stdout" };
  const reader = createReader({ before: () => [message], replace: () => false, claim: (line) => claimed.push(line) });
  for (let n = 0; n < 9; n++) reader.read({ text: "\tat java.util.ArrayList.get(ArrayList.java:7)", stream: "stdout" });
  reader.finish();
  assert.deepEqual(claimed, []);
});

Deno.test("rust: a backtrace without debug information keeps the project's functions and counts the others", async () => {
  const symbols = ["__rustc::rust_begin_unwind", "core::panicking::panic_fmt", "shop::total", "shop::main", "_start"];
  const text = await show([
    "thread 'main' panicked at src/main.rs:2:5:",
    "no rate",
    "stack backtrace:",
    ...symbols.map((name, at) => `   ${at}: ${name}`),
    "note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.",
  ]);
  assert.match(text, /src\/main.rs:2\n {2}shop::total\n {2}shop::main\n {2}… 3 library frames/);
});

const inLibrary = (count) =>
  Array.from({ length: count }, (_, n) => `    at run (/srv/shop/node_modules/http/m${n}.js:1:2)`);

Deno.test("node: of the connection in an HTTP client's error, what was asked and answered stays", async () => {
  const inner = Array.from({ length: 200 }, (_, n) => `    _field${n}: [Function: listener],`);
  const text = await show([
    "HttpError: Request failed",
    "    at load (/srv/shop/api.js:6:3) {",
    ...["  response: {", "    status: 502,", ...inner, "    data: 'no upstream'", "  }", "}"],
  ]);
  assert.match(
    text,
    /^HttpError: Request failed\nresponse: … 200 lines\n +status: 502,\n +data: 'no upstream'\n +api\.js:6 load\n/,
  );
});

Deno.test("node: library frames are counted where their message is missing, and under an error of any class", async () => {
  const own = "    at load (/srv/shop/api.js:6:3)";
  assert.ok((await show([...inLibrary(8), own])).startsWith(`    … 8 library frames\n${own}\n`));
  assert.match(
    await show(["OutOfStock: pens", own, ...inLibrary(8)]),
    /^OutOfStock: pens\n +api\.js:6 load\n +… 8 library/,
  );
});

Deno.test("python: a chain that repeats is shown once, and so is a warning that is logged", async () => {
  const link = ["", "The above exception was the direct cause of the following exception:", ""];
  const chain = [
    OPENING,
    ...installed,
    "KeyError: 1",
    ...link,
    OPENING,
    ...frame("/srv/shop/job.py"),
    "ValueError: no row",
  ];
  const warning = ["WARNING:py.warnings:/srv/shop/job.py:3: DeprecationWarning: old field", "  read(rows)"];
  const text = await show([...chain, "next", ...chain, ...warning, ...warning, ...warning]);
  assert.equal(text.split("KeyError: 1").length, 2, text);
  assert.equal(text.split("ValueError: no row").length, 3, text);
  assert.match(text, /^job\.py:3: DeprecationWarning: old field \(×3\)$/m);
});

Deno.test("warnings: a library's that differ only in numbers are counted, and the project's all stay", async () => {
  const warned = (file) =>
    [1, 2, 3].flatMap((day) => [`${file}:9: RuntimeWarning: naive date 2027-01-0${day}`, "  warnings.warn("]);
  const shown = await show(
    [...warned("/venv/lib/python3.12/site-packages/rows/io.py"), ...warned("/srv/shop/a.py")],
    0,
  );
  assert.match(shown, /^rows\/io\.py:9: RuntimeWarning: naive date 2027-01-03 \(×3, with other numbers\)\n/);
  assert.equal(shown.match(/a\.py:9/g).length, 3);
});

Deno.test("node: library frames where an error's properties should begin do not stop its reading", () => {
  const frame = "    at node:internal/per_context/primordials:482:9";
  const { message, details } = readError([
    "Error: no stock",
    "    at Array.map (<anonymous>) {",
    frame,
    "  sku: 'pen'",
    "}",
  ]);
  assert.deepEqual([message, details], ["Error: no stock", ["sku: 'pen'"]]);
});
